// The page's side of the worker: a queue of requests, and stopping them.

import { suspension } from "./suspension.js";
import { lineOf, replyOf } from "./wire.js";

/** @import { Reply, Request, SearchOptions } from "./protocol.js" */
/** @import { Order, Report } from "./worker.js" */

/**
 * @typedef {object} Job
 * @property {string} line
 * @property {SearchOptions<Request>} options
 * @property {(line: string) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {boolean} [isStopped] It was stopped before it started.
 * @property {string} [answerSoFar]
 */

export class Searcher {
  #module;
  #workerUrl;
  #worker;
  /**
   * The first is in the worker.
   * @type {Job[]}
   */
  #jobs = [];

  /**
   * @param {WebAssembly.Module} module
   * @param {string} workerUrl
   */
  constructor(module, workerUrl) {
    this.#module = module;
    this.#workerUrl = workerUrl;
    this.#worker = this.#newWorker();
  }

  /**
   * @template {Request} R
   * @param {R} request
   * @param {SearchOptions<R>} [options]
   * @returns {Promise<Reply<R>>}
   */
  async search(request, options = {}) {
    const line = lineOf(request, options.onProgress !== undefined);
    /** @type {Promise<string>} */
    const reply = new Promise((resolve, reject) => {
      this.#jobs.push({ line, options: /** @type {SearchOptions<Request>} */ (options), resolve, reject });
    });
    const job = this.#jobs.at(-1);
    // A job that is still waiting is told of the stop when it starts.
    const stop = () => {
      if (job && job === this.#jobs[0] && !job.isStopped) this.#stop(job);
    };
    options.signal?.addEventListener("abort", stop);
    if (this.#jobs.length === 1) this.#startFirst();
    return replyOf(await reply.finally(() => options.signal?.removeEventListener("abort", stop)));
  }

  #newWorker() {
    const worker = new Worker(this.#workerUrl);
    worker.onmessage = (event) => this.#hear(event.data);
    worker.onerror = (event) => this.#hear({ failure: event.message || "the worker did not start" });
    worker.postMessage({ module: this.#module });
    return worker;
  }

  #replaceWorker() {
    this.#worker.onmessage = null;
    this.#worker.onerror = null;
    this.#worker.terminate();
    this.#worker = this.#newWorker();
  }

  /** @param {Order} order */
  #send(order) {
    this.#worker.postMessage(order);
  }

  #startFirst() {
    const job = this.#jobs[0];
    if (!job) return;
    job.isStopped = job.options.signal?.aborted ?? false;
    this.#send({ request: job.line, isStopped: job.isStopped });
  }

  /** @param {Job} job The one in the worker. */
  #stop(job) {
    if (suspension) {
      this.#send({ stop: true });
    } else {
      // This browser's worker cannot hear a stop, so it is ended, and its tables are lost.
      this.#replaceWorker();
      if (job.answerSoFar) job.resolve(job.answerSoFar);
      else job.reject(job.options.signal?.reason);
      this.#finishFirst();
    }
  }

  #finishFirst() {
    this.#jobs.shift();
    this.#startFirst();
  }

  /** @param {Report} report */
  #hear(report) {
    const job = this.#jobs[0];
    if (!job) return;
    if ("step" in report) {
      const step = replyOf(report.step);
      if ("score" in step) job.answerSoFar = report.step;
      if (!job.options.signal?.aborted) job.options.onProgress?.(step);
      return;
    }
    if ("reply" in report) {
      job.resolve(report.reply);
    } else {
      this.#replaceWorker();
      job.reject(new Error(report.failure));
    }
    this.#finishFirst();
  }
}
