// Prints the elements that put the module and its worker inside a page, where browser.js finds them.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

// Browsers can unpack gzip themselves, but xz makes the module's code far smaller. Code has no alignment, so pb=0.
const path = fileURLToPath(new URL("../monoku.wasm", import.meta.url));
const options = ["--stdout", "--check=crc32", "--threads=1", "--lzma2=preset=9e,dict=4MiB,lc=4,pb=0"];
const module = execFileSync("xz", [...options, path], { maxBuffer: 64 << 20 });
const entryPoints = [fileURLToPath(new URL("worker.js", import.meta.url))];
const [worker] = buildSync({
  entryPoints,
  bundle: true,
  minify: true,
  format: "iife",
  write: false,
}).outputFiles;

console.log(`<script type="text/plain" id="monoku-module">${module.toString("base64")}</script>`);
console.log(`<script type="text/plain" id="monoku-worker">${worker?.text}</script>`);
