// Prints the elements that put the module and its worker inside a page, where browser.js finds them.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const module = gzipSync(readFileSync(new URL("../monoku.wasm", import.meta.url)), { level: 9 });
const entryPoints = [fileURLToPath(new URL("worker.js", import.meta.url))];
const [worker] = buildSync({ entryPoints, bundle: true, minify: true, format: "iife", write: false }).outputFiles;

console.log(`<script type="text/plain" id="monoku-module">${module.toString("base64")}</script>`);
console.log(`<script type="text/plain" id="monoku-worker">${worker?.text}</script>`);
