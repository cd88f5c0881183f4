// Makes the board's one file: node web/build.mjs MODULE_FOLDER OUT.html
// scripts/build-web.sh runs this, once it has put the engine into MODULE_FOLDER/module.html.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

/** @param {string} name */
function boardFile(name) {
  return fileURLToPath(new URL(`board/${name}`, import.meta.url));
}

/** @param {string} name */
function bundle(name) {
  const options = { bundle: true, minify: true, charset: /** @type {const} */ ("utf8") };
  const { outputFiles } = buildSync({
    ...options,
    entryPoints: [boardFile(name)],
    format: "esm",
    write: false,
  });
  return outputFiles[0].text;
}

const [moduleFolder, out] = process.argv.slice(2);
/** @type {Record<string, string>} */
const parts = {
  THE_STYLE: bundle("style.css"),
  THE_MODULE: readFileSync(join(moduleFolder, "module.html"), "utf8"),
  THE_SCRIPT: bundle("main.js"),
};
const template = readFileSync(boardFile("index.html"), "utf8");
writeFileSync(
  out,
  template.replace(/THE_[A-Z]+/g, (name) => parts[name]),
);
