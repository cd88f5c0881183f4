// Driving a page in Chromium, for the tests and the benchmark.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @import { Page } from "playwright-core" */

export const WIDE = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

/** @param {string} path From the project's root. */
export function projectFile(path) {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

/** The program that `MONOKU` names, or else the debug build. */
export const MONOKU = process.env.MONOKU ?? projectFile("target/debug/monoku");

/** The browser that `CHROMIUM` names, or else one on the path. */
export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const programs = ["chromium", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? programs.find((program) => existsSync(program));
  if (!executablePath) throw new Error("install Chromium, or set CHROMIUM to its path");
  return chromium.launch({ executablePath });
}

/**
 * Where a point of the board is, from the board's top left corner. The drawn coordinates tell.
 * @param {Page} page
 * @param {string} point
 */
export function positionOf(page, point) {
  return page.locator("#board").evaluate((board, point) => {
    const labels = [...board.querySelectorAll(".coordinates text")];
    const [column, row] = [point[0], point.slice(1)].map((name) => {
      const label = labels.find((label) => label.textContent === name);
      if (!label) throw new Error(`the board has no ${point}`);
      return label.getBoundingClientRect();
    });
    const { x, y } = board.getBoundingClientRect();
    return { x: column.x + column.width / 2 - x, y: row.y + row.height / 2 - y };
  }, point);
}

/**
 * @param {Page} page
 * @param {string} points Such as "h8 h9".
 */
export async function clickPoints(page, points) {
  for (const point of points.split(" "))
    await page.click("#board", { position: await positionOf(page, point) });
}
