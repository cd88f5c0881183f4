// What the tests of both pages share.

import assert from "node:assert/strict";
import { after, before } from "node:test";
import { launch, WIDE } from "./browser.js";

/** @import { TestContext } from "node:test" */
/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

export const MARKUP = "</script><img src=x onerror=alert(1)><i>GAMES_AS_JSON&amp;";
/** Only a failing test waits this long. */
const PATIENCE_MS = 40_000;

/** @type {Browser} */
let browser;
before(async () => {
  browser = await launch();
});
after(() => browser.close());

/**
 * Opens a page with empty storage, and closes it after the test. The test fails if the page throws an error,
 * opens an alert or asks the network for anything.
 * @param {TestContext} test
 * @param {string} address
 * @param {BrowserContextOptions} [options]
 * @param {() => void} [prepare] Runs in the page before its own scripts.
 */
export async function visit(test, address, options = {}, prepare = undefined) {
  const context = await browser.newContext({ ...WIDE, locale: "en-GB", ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  /** @type {string[]} */
  const surprises = [];
  context.on("weberror", (error) => surprises.push(String(error.error())));
  context.on("request", (request) => {
    const isOwn = /^(blob|data):/.test(request.url()) || request.isNavigationRequest();
    if (!isOwn) surprises.push(request.url());
  });
  context.on("dialog", (dialog) => {
    if (dialog.type() === "alert") surprises.push(dialog.message());
    void dialog.accept();
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(surprises, []);
  });
  if (prepare) await context.addInitScript(prepare);
  const page = await context.newPage();
  await page.goto(address);
  return page;
}

/**
 * Waits until an element has the text.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} text
 */
export async function sees(page, selector, text) {
  try {
    await page.locator(selector).filter({ hasText: text }).first().waitFor();
  } catch {
    assert.fail(
      `${selector} has ${JSON.stringify(await page.locator(selector).allTextContents())}, not ${text}`,
    );
  }
}

/**
 * Waits until the board has so many stones or discs.
 * @param {Page} page
 * @param {number} count
 */
export async function seesPieces(page, count) {
  await page.waitForFunction((count) => document.querySelectorAll("#board .piece").length === count, count);
}

/**
 * The points of the board that have a mark of some kind, in order.
 * @param {Page} page
 * @param {string} selector Such as ".foul".
 */
export async function pointsWith(page, selector) {
  const marks = page.locator(`#board ${selector}`);
  return (
    await marks.evaluateAll((marks) => marks.map((mark) => mark.getAttribute("data-move") ?? ""))
  ).sort();
}

/**
 * @param {Page} page
 * @param {string} name
 */
export function press(page, name) {
  const dialog = page.locator("dialog[open]");
  const place = dialog.or(page.locator("body:not(:has(dialog[open]))"));
  return place.getByRole("button", { name, exact: true }).last().click();
}

/**
 * @param {Page} page
 * @param {string} keys Such as "End ArrowLeft".
 */
export async function pressKeys(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

/** @param {Page} page */
export async function assertFitsWidth(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= (page.viewportSize()?.width ?? 0), `the page is ${width} pixels wide`);
}

/** @param {Page} page */
export async function assertBoardIsInView(page) {
  const box = await page.locator("#board").boundingBox();
  assert.ok(box && box.y >= -1 && box.y + box.height <= (page.viewportSize()?.height ?? 0) + 1);
}
