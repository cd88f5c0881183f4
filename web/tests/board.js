// What the tests of the board share. scripts/build-web.sh must have made the page.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { projectFile } from "./browser.js";
import { press, visit } from "./helpers.js";

/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */

export const BOARD = pathToFileURL(projectFile("target/web/monoku.html")).href;
/** Black wins by 2 with b3. */
export const ENDGAME = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X";
/** Black has a four-three at h8. */
export const FOUR_THREE = "black: e8 f8 g8 h9 h10; white: d8; turn: black";

/**
 * @param {TestContext} test
 * @param {Record<string, string>} [fields] Of a link.
 * @param {BrowserContextOptions} [options]
 * @param {() => void} [prepare]
 */
export async function openBoard(test, fields, options, prepare) {
  const page = await visit(
    test,
    fields ? `${BOARD}#${new URLSearchParams(fields)}` : BOARD,
    options,
    prepare,
  );
  await page.waitForSelector("#turn");
  return page;
}

/**
 * @param {Page} page
 * @param {string} name
 */
export function chooseTab(page, name) {
  return page.locator("#tabs").getByRole("button", { name }).click();
}

/**
 * @param {Page} page
 * @param {string} label
 * @param {string} option
 */
export async function chooseOption(page, label, option) {
  await page.locator(`label:has(> span:text-is("${label}")) select`).selectOption({ label: option });
}

/**
 * Pastes text or drops a file on the page.
 * @param {Page} page
 * @param {string | { name: string, bytes: Uint8Array }} what
 */
export function give(page, what) {
  const given = typeof what === "string" ? what : { name: what.name, bytes: [...what.bytes] };
  return page.evaluate((given) => {
    const data = new DataTransfer();
    if (typeof given === "string") {
      data.setData("text/plain", given);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData: data, bubbles: true }));
    } else {
      data.items.add(new File([new Uint8Array(given.bytes)], given.name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer: data, bubbles: true }));
    }
  }, given);
}

/**
 * @param {Page} page
 * @param {"SGF" | "RenLib"} format
 */
export async function saveAs(page, format) {
  await press(page, "Save");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, `Save as ${format}`)]);
  await press(page, "Close");
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/**
 * The moves of the current line, with their numbers left out.
 * @param {Page} page
 */
export async function lineOf(page) {
  const moves = await page.locator("#line button").allTextContents();
  return moves.map((move) => move.replace(/^\d+/, "")).join(" ");
}

/**
 * Until then the page asks before it is left, and the tests always answer that it may be.
 * @param {Page} page
 */
export function waitUntilStored(page) {
  return page.waitForFunction(() => window.dispatchEvent(new Event("beforeunload", { cancelable: true })));
}
