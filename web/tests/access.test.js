// The board: links, the keyboard, phones, dark mode and languages.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";

import { BOARD, chooseOption, lineOf, openBoard } from "./board.js";
import { clickPoints, PHONE, positionOf } from "./browser.js";
import {
  assertBoardIsInView,
  assertFitsWidth,
  press,
  pressKeys,
  sees,
  seesPieces,
  visit,
} from "./helpers.js";

const file = readFileSync(new URL(BOARD));

test("it works from a static host", async (t) => {
  const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(file));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const page = await visit(t, `http://127.0.0.1:${port}/monoku.html`);
  await page.waitForSelector("#board .mark");
  await clickPoints(page, "h8");
  await page.locator("#board .mark").nth(2).waitFor();
});

test("a link gives another browser the same board and position", async (t) => {
  const page = await openBoard(t, { game: "othello", size: "6", blocked: "a1.f3" });
  await clickPoints(page, "c2 b2");
  await press(page, "Save");
  const link = await page.inputValue("#link");
  await page.close();
  assert.match(link, /^monoku\.html#/);
  const other = await visit(t, new URL(link, BOARD).href);
  await sees(other, "#about", "Othello 6×6");
  assert.equal(await lineOf(other), "c2 b2");
  assert.equal(await other.locator("#board .blocked").count(), 2);
});

test("the keyboard alone can play and step", async (t) => {
  const page = await openBoard(t);
  while ((await page.locator("#board:focus").count()) === 0) await pressKeys(page, "Tab");
  await pressKeys(page, "Enter ArrowUp Space Escape / J 1 0 Enter");
  assert.equal(await lineOf(page), "h8 h9 j10");
  await pressKeys(page, "h 8 Enter");
  await sees(page, ".notice.error", "occupied");
  await pressKeys(page, "Escape Home");
  await seesPieces(page, 0);
  await pressKeys(page, "End ArrowLeft");
  await seesPieces(page, 2);
  await pressKeys(page, "4");
  await sees(page, "#tabs [aria-pressed=true]", "Review");
  await pressKeys(page, "?");
  await sees(page, "dialog[open]", "translated by a language model");
  await pressKeys(page, "Escape");
  await page.waitForSelector("dialog", { state: "hidden" });
});

const TURNS = { "en-US": "Black to move", "ja-JP": "黒番", "zh-CN": "轮到黑方", "ko-KR": "흑 차례" };
for (const [locale, turn] of Object.entries(TURNS)) {
  test(`every tab and dialog fits a phone, in ${locale}`, async (t) => {
    const page = await openBoard(t, { game: "renju" }, { ...PHONE, locale });
    await sees(page, "#turn", turn);
    await page.tap("#board", { position: await positionOf(page, "h8") });
    await seesPieces(page, 1);
    for (const tab of await page.locator("#tabs button").all()) {
      await tab.tap();
      await assertFitsWidth(page);
    }
    for (const button of await page.locator("#header button").all()) {
      await button.tap();
      assert.ok(await page.locator("dialog").evaluate((dialog) => dialog.scrollWidth <= dialog.clientWidth));
      await page.tap("dialog .close");
    }
    await page.locator("#label").scrollIntoViewIfNeeded();
    await page.tap("#line button");
    await assertBoardIsInView(page);
  });
}

test("colours follow the system, and a chosen language and colours last", async (t) => {
  const page = await openBoard(t, { game: "renju", moves: "h8.h9.i9" }, { colorScheme: "dark" });
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const dark = await paper();
  await press(page, "Language and display");
  await chooseOption(page, "Colours", "Light");
  await chooseOption(page, "Language", "日本語");
  await page.reload();
  await sees(page, "#tabs", "検討");
  await sees(page, "#about", "D4 花月");
  assert.notEqual(await paper(), dark);
  assert.equal(await page.getAttribute("html", "lang"), "ja");
});
