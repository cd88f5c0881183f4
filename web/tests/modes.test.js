// The board: solving, playing, reviewing and puzzles.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  chooseOption,
  chooseTab,
  ENDGAME,
  FOUR_THREE,
  lineOf,
  openBoard,
  saveAs,
  waitUntilStored,
} from "./board.js";
import { clickPoints } from "./browser.js";
import { pointsWith, press, pressKeys, sees, seesPieces } from "./helpers.js";

test("Othello is solved exactly, and a long solve can be stopped", async (t) => {
  const page = await openBoard(t, { game: "othello", start: ENDGAME });
  await chooseTab(page, "Solve");
  await sees(page, "#verdict", "Black wins by 2");
  assert.deepEqual(await page.locator("#board .mark").allTextContents(), ["+2=", "+0=", "−2=", "−4=", "−6="]);
  await press(page, "New");
  await press(page, "Analyse");
  await chooseTab(page, "Solve");
  await press(page, "Stop");
  await sees(page, "#verdict", "Stopped");
});

test("a proof answers any defence, up to the five", async (t) => {
  const page = await openBoard(t, { game: "renju", start: FOUR_THREE });
  await chooseTab(page, "Solve");
  await sees(page, "#verdict", "Black wins with h8");
  await press(page, "Try to defend");
  assert.deepEqual(await pointsWith(page, ".mark"), ["i8"]);
  await clickPoints(page, "a1");
  await sees(page, "#turn", "Black wins");
  await seesPieces(page, 9);
  await pressKeys(page, "ArrowLeft");
  await clickPoints(page, "i8");
  await sees(page, "#verdict", "Your defence");
  await pressKeys(page, "End");
  await sees(page, "#turn", "Black wins");
  await press(page, "Keep this line");
  assert.match(await lineOf(page), /^h8 i8 \w+ \w+ \w+$/);

  await pressKeys(page, "Home ArrowRight 2");
  await chooseOption(page, "Attack by", "Fours (VCF)");
  await sees(page, "#verdict", "White has no win by fours");
});

test("a whole game can be played, taken back, saved and reviewed", async (t) => {
  const page = await openBoard(t, { game: "othello", size: "4" });
  await chooseTab(page, "Play");
  await press(page, "New game");
  await chooseOption(page, "Level", "10");
  await clickPoints(page, "b1");
  await seesPieces(page, 6);
  await press(page, "Take back");
  await seesPieces(page, 4);
  await press(page, "Hint");
  await sees(page, "#verdict", "The engine would play");
  while (!(await page.innerText("#verdict")).includes("wins")) {
    await clickPoints(page, (await pointsWith(page, ".dot"))[0]);
    await sees(page, "#verdict", /Your turn|wins/);
  }
  // White wins this board with perfect play.
  await sees(page, "#turn", "White wins");
  assert.match((await saveAs(page, "SGF")).bytes.toString(), /PB\[You\].*PW\[monoku level 10\].*RE\[W\+/s);
  await press(page, "Review the game");
  await page.waitForSelector("#moves tr");
});

test("the engine takes its decisions under an opening rule", async (t) => {
  const page = await openBoard(t, { game: "renju", rule: "rif" });
  await chooseTab(page, "Play");
  await chooseOption(page, "Time a move", "0.5 s");
  await chooseOption(page, "You play", "Second player");
  await sees(page, "#due", "Swap colours");
  await seesPieces(page, 3);
  await press(page, "swap");
  await sees(page, "#due", "Pick 2 fifth moves");
  await sees(page, "#verdict", "Your turn");
});

test("a review shows the mistake and the better line, and survives a reload", async (t) => {
  const page = await openBoard(t, { game: "othello", start: ENDGAME, moves: "b2.a1" });
  await chooseTab(page, "Review");
  await press(page, "Review the game");
  await sees(page, "#verdict", /Move 1: Black played b2 \(turning point.*b3 is 8.0 better/);
  assert.deepEqual(await pointsWith(page, ".played"), ["b2"]);
  assert.equal(await page.locator("#graph circle").count(), 2);
  await clickPoints(page, "b3");
  await pressKeys(page, "End");
  await sees(page, "#turn", "Black wins by 2");
  await press(page, "Back to the game");
  await page.click("#moves tr:nth-child(2)");
  await sees(page, "#verdict", "Move 2:");
  await waitUntilStored(page);
  await page.waitForURL(/moves=b2$/);
  await page.reload();
  await sees(page, "#verdict", "Move 2:");
});

test("a puzzle refutes a wrong answer, and defends against a right one", async (t) => {
  const page = await openBoard(t, { game: "othello", start: ENDGAME, moves: "a3" });
  await chooseTab(page, "Puzzles");
  await press(page, "From this game");
  await sees(page, "#verdict", "Black to play and win");
  assert.deepEqual(await pointsWith(page, ".mark"), []);
  await clickPoints(page, "b2");
  await sees(page, "#verdict", "b2 fails to");
  await press(page, "Try again");
  await clickPoints(page, "b3");
  await sees(page, "#verdict", /Right|Solved/);
  await press(page, "Back to the game");
  assert.equal(await lineOf(page), "a3");
});

test("a new puzzle accepts its own solution", async (t) => {
  const page = await openBoard(t, { game: "othello" });
  await chooseTab(page, "Puzzles");
  await press(page, "New puzzle");
  await sees(page, "#verdict", /to play and (win|draw)/);
  await press(page, "Solution");
  const [, first] = (await page.innerText("#verdict")).split(" ");
  await press(page, "First move");
  await clickPoints(page, first);
  await sees(page, "#verdict", /Right|Solved/);
});

test("a win in five in a row is played out against the engine's defence", async (t) => {
  const page = await openBoard(t, { game: "renju", start: FOUR_THREE });
  await chooseTab(page, "Puzzles");
  await press(page, "This position");
  await sees(page, "#verdict", "Black to play and win");
  await clickPoints(page, "h8");
  await seesPieces(page, 8);
  for (const point of ["h11", "h12"]) {
    if ((await page.innerText("#verdict")).includes("Solved")) break;
    await clickPoints(page, point);
    await sees(page, "#verdict", /Right|Solved/);
  }
  await sees(page, "#panel", "1 of 1 solved");
});
