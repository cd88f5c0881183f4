// One running copy of the module, which takes and gives lines of JSON. src/lib.rs is the other side.

/**
 * @typedef {object} Listener
 * @property {(line: string) => void} progress Takes each reply before the last.
 * @property {unknown} shouldStop A function that returns a boolean, or a `WebAssembly.Suspending`.
 */

export class Instance {
  /** @type {Uint8Array} */
  #request = new Uint8Array();
  /** @type {string | undefined} */
  #reply;

  /**
   * @param {WebAssembly.Module} module
   * @param {Listener} listener
   */
  constructor(module, listener) {
    /** @type {(start: number, length: number) => Uint8Array} */
    const bytes = (start, length) => new Uint8Array(memory.buffer, start >>> 0, length >>> 0);
    /** @type {(start: number, length: number) => string} */
    const text = (start, length) => new TextDecoder().decode(bytes(start, length));
    /** @type {Record<string, (start: number, length: number) => unknown>} */
    const host = {
      milliseconds: () => performance.now(),
      should_stop: /** @type {() => boolean} */ (listener.shouldStop),
      read_request: (start) => bytes(start, this.#request.length).set(this.#request),
      progress: (start, length) => listener.progress(text(start, length)),
      reply: (start, length) => {
        this.#reply = text(start, length);
      },
      panicked: (start, length) => {
        throw new Error(`monoku ${text(start, length)}`);
      },
    };
    const { exports } = new WebAssembly.Instance(module, { host });
    const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    /** Answers the request that was put last. If it throws, this instance is of no more use. */
    this.answer = /** @type {(length: number) => void} */ (exports.answer);
  }

  /**
   * Returns the length that `answer` takes.
   * @param {string} line
   */
  putRequest(line) {
    this.#request = new TextEncoder().encode(line);
    this.#reply = undefined;
    return this.#request.length;
  }

  /** The last reply to the request. A `stop` has none, and gets an empty one. */
  takeReply() {
    return this.#reply ?? "{}";
  }
}
