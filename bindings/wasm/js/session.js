// The engine on the caller's own thread.

import { Instance } from "./instance.js";
import { lineOf, replyOf } from "./wire.js";

/** @import { AskOptions, Reply, Request } from "./protocol.js" */

export class Session {
  #module;
  /**
   * It is taken out during a call, so that one which fails or is busy is never used.
   * @type {Instance | undefined}
   */
  #instance;
  /** @type {AskOptions<Request>} */
  #options = {};

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
  }

  /**
   * Answers a request, or throws a `MonokuError`.
   * @template {Request} R
   * @param {R} request
   * @param {AskOptions<R>} [options]
   * @returns {Reply<R>}
   */
  ask(request, options = {}) {
    const line = lineOf(request, options.onProgress !== undefined);
    const instance =
      this.#instance ??
      new Instance(this.#module, {
        progress: (step) => this.#options.onProgress?.(replyOf(step)),
        shouldStop: () => Boolean(this.#options.shouldStop?.()),
      });
    const outerOptions = this.#options;
    this.#instance = undefined;
    this.#options = /** @type {AskOptions<Request>} */ (options);
    try {
      instance.answer(instance.putRequest(line));
    } finally {
      this.#options = outerOptions;
    }
    this.#instance = instance;
    return replyOf(instance.takeReply());
  }
}
