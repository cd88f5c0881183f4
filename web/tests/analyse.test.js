// The board: analysis, new games, set-ups and opening rules.

import assert from "node:assert/strict";
import { test } from "node:test";
import { chooseOption, FOUR_THREE, give, lineOf, openBoard, saveAs } from "./board.js";
import { clickPoints, positionOf } from "./browser.js";
import { pointsWith, press, pressKeys, sees, seesPieces } from "./helpers.js";

test("clicks play, and scores appear with the opening's name and the book", async (t) => {
  const page = await openBoard(t);
  await clickPoints(page, "h8 h9 i9");
  await sees(page, "#about", "Kagetsu");
  await sees(page, "#turn", "White to move");
  await page.waitForSelector("#book button");
  await page.locator("#board .mark").nth(4).waitFor();
  await sees(page, "#progress", /Depth (\d\d|[6-9])/);
  await press(page, "Pause");
  await press(page, "Best line");
  assert.ok((await page.locator("#board .number").count()) > 1);
});

test("every legal move of Othello has a score, and a forced pass is played", async (t) => {
  const page = await openBoard(t, { game: "othello" });
  await page.locator("#board .mark").nth(3).waitFor();
  assert.deepEqual(await pointsWith(page, ".mark"), ["c4", "d3", "e6", "f5"]);
  await clickPoints(page, "a1 d3 c3 b3 b2 f5 a3 a1 c1");
  assert.equal(await lineOf(page), "d3 c3 b3 b2 f5 a3 a1 c1 pass");
  await sees(page, "#turn", "White to move");
});

for (const canSuspend of [true, false]) {
  test(`no click is lost during a search, ${canSuspend ? "with" : "without"} suspension in WebAssembly`, async (t) => {
    // Playwright runs this in no worker, but it is the page that chooses how to stop one.
    const forget = () => void Reflect.deleteProperty(WebAssembly, "Suspending");
    const page = await openBoard(t, { game: "freestyle" }, {}, canSuspend ? undefined : forget);
    const moves = "h8 a1 c3 o15 m13 a15 c13 o1 m3 h1 h3 a8";
    const corner = (await page.locator("#board").boundingBox()) ?? { x: 0, y: 0 };
    const places = await Promise.all(moves.split(" ").map((point) => positionOf(page, point)));
    await page.waitForSelector("#board .mark");
    for (const { x, y } of places) await page.mouse.click(corner.x + x, corner.y + y, { delay: 15 });
    assert.equal(await lineOf(page), moves);
    await page.waitForSelector("#board .mark");
  });
}

test("a foul is marked, and loses if it is played", async (t) => {
  const page = await openBoard(t, { game: "renju", moves: "g8.a1.i8.a3.h7.a5.h9.a7" });
  assert.deepEqual(await pointsWith(page, ".foul"), ["h8"]);
  await clickPoints(page, "h8");
  await sees(page, "#turn", "White wins");
});

test("every game can be started and analysed, on its smallest board and its largest", async (t) => {
  const page = await openBoard(t);
  await press(page, "New");
  const games = await page.locator("dialog select").first().locator("option").allTextContents();
  assert.equal(games.length, 6);
  for (const game of games) {
    for (const size of game === "Othello" ? [4, 10] : [5, 22]) {
      await chooseOption(page, "Game", game);
      await chooseOption(page, "Board", `${size}×${size}`);
      await press(page, "Analyse");
      await sees(page, "#about", `${game} ${size}×${size}`);
      await page.waitForSelector("#board .mark");
      await pressKeys(page, "n");
    }
  }
});

test("a position can be set up, with blocked squares in Othello", async (t) => {
  const page = await openBoard(t);
  await press(page, "New");
  await press(page, "Set up a position");
  await clickPoints(page, "e8 f8 g8 h9 h10 a1 a1");
  await press(page, "White White");
  await clickPoints(page, "d8");
  await press(page, "Done");
  await sees(page, "#board .mark.best[data-move=h8]", "W5");
  await press(page, "Save");
  assert.equal(await page.inputValue("#position"), FOUR_THREE);
  await press(page, "Close");

  await give(page, "f5");
  await sees(page, "#about", "Othello");
  await press(page, "New");
  await press(page, "Edit the position on the board");
  await press(page, "Block");
  await clickPoints(page, "f6");
  await press(page, "Done");
  assert.deepEqual(await pointsWith(page, ".dot"), ["d6", "f4"]);
});

test("an opening rule shows each decision that is due, and a saved game keeps them", async (t) => {
  const page = await openBoard(t, { game: "renju", rule: "rif" });
  await clickPoints(page, "h8");
  await sees(page, "#due", "central 3×3");
  await clickPoints(page, "a1 h9 j10");
  await sees(page, "#turn", "Second player, as White");
  await sees(page, ".lines-list", /swap/);
  await page.locator("#due").getByRole("button", { name: "swap" }).click();
  await clickPoints(page, "g7 i11");
  await sees(page, "#due", "1 of 2 picked");
  await clickPoints(page, "k9");
  await sees(page, "#due", "stays");
  assert.deepEqual(await pointsWith(page, ".offer"), ["i11", "k9"]);
  await clickPoints(page, "k9");
  await seesPieces(page, 5);
  const line = "h8 h9 j10 swap g7 offer i11 k9 keep k9";
  assert.equal(await lineOf(page), line);

  const file = await saveAs(page, "SGF");
  await give(page, "f5");
  await sees(page, "#about", "Othello");
  await give(page, file);
  await sees(page, "#about", "RIF");
  assert.equal(await lineOf(page), line);
});
