// Between objects and the protocol's lines. A file is `bytes` in an object, and `base64` in a line.

/** @import { Request } from "./protocol.js" */

/** The engine's refusal of a request. */
export class MonokuError extends Error {
  /** @param {{error: string, column?: number}} reply */
  constructor(reply) {
    super(reply.error);
    this.name = "MonokuError";
    /** Of a fault in the position's text, from 1. */
    this.column = reply.column;
  }
}

/** @param {string} text */
export function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  // A call can take only so many arguments.
  const chunk = 0x4000;
  let binary = "";
  for (let start = 0; start < bytes.length; start += chunk) {
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + chunk));
  }
  return btoa(binary);
}

/**
 * @param {Request} request
 * @param {boolean} wantsProgress
 */
export function lineOf(request, wantsProgress) {
  /** @type {Record<string, unknown>} */
  const fields = { ...request };
  if (fields.bytes instanceof Uint8Array) {
    fields.base64 = toBase64(fields.bytes);
    fields.bytes = undefined;
  }
  if (wantsProgress) fields.stream = true;
  // Half of a surrogate pair, as in a name that was cut short, is no text to the engine.
  return JSON.stringify(fields).replace(/\\\\|\\ud[89a-f]../g, (found) =>
    found === "\\\\" ? found : "\ufffd",
  );
}

/**
 * Throws if the line is a refusal.
 * @param {string} line
 */
export function replyOf(line) {
  const { base64, ...reply } = JSON.parse(line);
  if ("error" in reply) throw new MonokuError(reply);
  if (base64 !== undefined) reply.bytes = fromBase64(base64);
  return reply;
}
