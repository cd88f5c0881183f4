// A page with nothing but the module in it, opened from disk in Chromium. Its engine is `window.monoku`.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { launch } from "../../../web/tests/browser.js";

const scripts = fileURLToPath(new URL("../js/", import.meta.url));

/** Hides JSPI from the page and from its worker, as in a browser that lacks it. */
const WITHOUT_SUSPENSION = "delete WebAssembly.Suspending;";

/** @param {{canSuspend: boolean}} options */
export async function openEngine({ canSuspend }) {
  const prelude = canSuspend ? "" : WITHOUT_SUSPENSION;
  const elements = execFileSync(process.execPath, [join(scripts, "embed.js")], {
    encoding: "utf8",
    maxBuffer: 1e8,
  });
  const stdin = {
    contents: 'import { start } from "./browser.js"; window.monoku = await start();',
    resolveDir: scripts,
  };
  const [script] = buildSync({ stdin, bundle: true, format: "esm", write: false }).outputFiles;
  const folder = mkdtempSync(join(tmpdir(), "monoku-"));
  const path = join(folder, "engine.html");
  writeFileSync(
    path,
    `<!doctype html><meta charset="utf-8">${elements.replace('id="monoku-worker">', `$&${prelude}`)}
    <script type="module">${prelude}${script?.text}</script>`,
  );

  const browser = await launch();
  const page = await browser.newPage();
  await page.goto(pathToFileURL(path).href);
  await page.waitForFunction(() => "monoku" in window);
  const close = async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
  };
  return { page, close };
}
