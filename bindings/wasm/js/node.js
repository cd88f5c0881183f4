// The entry point for Node. node.d.ts has its types.

import { readFile } from "node:fs/promises";
import { Session } from "./session.js";

export { MonokuError } from "./wire.js";

export async function start() {
  return new Session(await WebAssembly.compile(await readFile(new URL("../monoku.wasm", import.meta.url))));
}
