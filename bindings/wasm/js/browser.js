// The entry point for a page that holds the elements which embed.js makes.

import { XzReadableStream } from "xz-decompress";
import { Searcher } from "./searcher.js";
import { Session } from "./session.js";
import { fromBase64 } from "./wire.js";

export { MonokuError } from "./wire.js";

/**
 * @typedef {object} Monoku
 * @property {Session["ask"]} ask Answers at once, on the page's thread. It is for requests that need no search.
 * @property {Searcher["search"]} search Answers in a worker, one request at a time and in order.
 */

/** @param {string} id */
function takeText(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no element ${id}`);
  element.remove();
  return element.textContent ?? "";
}

/** @returns {Promise<Monoku>} */
export async function start() {
  const packed = new Blob([fromBase64(takeText("monoku-module"))]);
  const bytes = new XzReadableStream(packed.stream());
  const module = await WebAssembly.compile(await new Response(bytes).arrayBuffer());
  const workerUrl = URL.createObjectURL(new Blob([takeText("monoku-worker")], { type: "text/javascript" }));
  const searcher = new Searcher(module, workerUrl);
  const session = new Session(module);
  return { ask: session.ask.bind(session), search: searcher.search.bind(searcher) };
}
