// The board: records, variations, and keeping the user's work.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BOARD, chooseOption, give, lineOf, openBoard, saveAs, waitUntilStored } from "./board.js";
import { clickPoints, projectFile } from "./browser.js";
import { MARKUP, pointsWith, press, pressKeys, sees, seesPieces } from "./helpers.js";
import { librarySgf } from "./library.js";

const TREE = `(;GM[4]PB[${MARKUP}]PW[Bob]XY[kept];B[hh]C[${MARKUP}](;W[hg];B[jf])(;W[ig]C[indirect];B[jf]))`;

test("a tree can be walked and edited, and its text stays text", async (t) => {
  const page = await openBoard(t);
  await give(page, TREE);
  await sees(page, "#facts", MARKUP);
  await pressKeys(page, "ArrowRight");
  assert.equal(await page.inputValue("#comment"), MARKUP);
  assert.equal(await page.locator("img, i").count(), 0);
  assert.deepEqual(await pointsWith(page, ".branch"), ["h9", "i9"]);
  await pressKeys(page, "ArrowRight ArrowDown");
  assert.equal(await page.inputValue("#comment"), "indirect");

  await page.fill("#comment", "疎星 ] \\");
  await press(page, "Make main line");
  await clickPoints(page, "g7");
  await press(page, "Delete from here");
  assert.equal(await lineOf(page), "h8 i9 j10");
  await press(page, "Undo");
  assert.equal(await lineOf(page), "h8 i9 g7");
  const sgf = (await saveAs(page, "SGF")).bytes.toString().replaceAll("\n", "");
  assert.ok(sgf.includes("XY[kept]"));
  assert.ok(sgf.includes("(;W[ig]C[疎星 \\] \\\\](;B[jf])(;B[gi]))(;W[hg];B[jf])"), sgf);
});

test("a tree comes back from RenLib with its variations, comments and labels", async (t) => {
  const page = await openBoard(t);
  await give(page, TREE);
  await sees(page, "#facts", "Bob");
  await pressKeys(page, "ArrowRight ArrowRight ArrowDown");
  await page.fill("#label", "A");
  await give(page, await saveAs(page, "RenLib"));
  await sees(page, "#facts", "renju.lib");
  await pressKeys(page, "Home ArrowRight");
  await press(page, "i9 · A");
  assert.equal(await page.inputValue("#comment"), "indirect");
});

test("a record's rule is guessed as in the shell, unless the user names it", async (t) => {
  const page = await openBoard(t, { game: "caro" });
  await give(page, "h8 h9");
  await sees(page, "#about", "Renju");
  await press(page, "Open");
  await page.fill("#pasted", "h8 h9");
  await chooseOption(page, "Game", "Gomoku, standard");
  await press(page, "Open the text");
  await sees(page, "#about", "Gomoku, standard");
});

test("a bad file gets its error, and leaves the work as it was", async (t) => {
  const page = await openBoard(t);
  await clickPoints(page, "h8 h9");
  await give(page, "(;GM[4];B[hh];W[hh])");
  await sees(page, ".notice.error", /Cannot open.*h8/);
  for (const bytes of [new Uint8Array(), Uint8Array.from({ length: 999 }, (_, index) => index * index)]) {
    await give(page, { name: `${bytes.length}.lib`, bytes });
    await sees(page, ".notice.error", `Cannot open ${bytes.length}.lib`);
  }
  await page.goto(`${BOARD}#game=renju&moves=h8.h8`);
  await sees(page, ".notice.error", /link.*h8/);
  assert.equal(await lineOf(page), "h8 h9");
});

test("a file of several games lists them, with its faults", async (t) => {
  const page = await openBoard(t);
  const text = `${readFileSync(projectFile("tests/data/club-games.pgn"), "utf8")}\n[Black "Eve"]\n1. f5 f5\n`;
  await press(page, "Open");
  await page.setInputFiles("#file", { name: "club.pgn", mimeType: "text/plain", buffer: Buffer.from(text) });
  await sees(page, "#collection li:nth-child(3)", /game 3.*f5/);
  await page.click("#collection li:nth-child(2) button");
  await sees(page, "#turn", "wins");
  await press(page, "Open");
  await press(page, "club.pgn · 3 games");
  await page.waitForSelector("#collection");
});

test("work survives a reload, and a link or a new game replaces none of it", async (t) => {
  const page = await openBoard(t);
  await clickPoints(page, "h8 h9 j10");
  await pressKeys(page, "ArrowLeft");
  await page.fill("#comment", "mine");
  await waitUntilStored(page);
  await page.waitForURL(/moves=h8.h9$/);
  await page.reload();
  await seesPieces(page, 2);
  assert.equal(await page.inputValue("#comment"), "mine");
  assert.equal(await lineOf(page), "h8 h9 j10");

  await give(page, "monoku.html#game=othello&moves=f5");
  await sees(page, "#about", "Othello");
  await clickPoints(page, "d6");
  await press(page, "New");
  await press(page, "Analyse");
  await press(page, "Open");
  await sees(page, "#stored li:nth-child(1)", "f5 d6");
  await page.locator("#stored .entry").nth(1).click();
  await seesPieces(page, 3);
  await pressKeys(page, "ArrowLeft");
  assert.equal(await page.inputValue("#comment"), "mine");

  await press(page, "Open");
  await press(page, "Delete: Othello 8×8");
  await page.locator("#stored li").nth(1).waitFor({ state: "detached" });
});

test("two tabs that change one game keep both versions", async (t) => {
  const page = await openBoard(t);
  await press(page, "Pause");
  await clickPoints(page, "h8");
  await press(page, "Open");
  await sees(page, "#stored", "h8");
  await press(page, "Close");
  const other = await page.context().newPage();
  await other.goto(BOARD);
  await seesPieces(other, 1);
  await clickPoints(other, "h9");
  await press(other, "Open");
  await sees(other, "#stored", "h8 h9");
  await other.close();

  await clickPoints(page, "i9");
  await sees(page, ".notice", "another tab");
  await press(page, "Open");
  await sees(page, "#stored", /h8 i9.*h8 h9/);
});

test("a browser with no storage says so, asks before it is left, and can still save a file", async (t) => {
  const refuse = () => {
    IDBFactory.prototype.open = () => {
      throw new Error("refused");
    };
  };
  const page = await openBoard(t, undefined, {}, refuse);
  await clickPoints(page, "h8");
  await sees(page, ".notice.error", "save it as a file");
  const mayLeave = await page.evaluate(() =>
    window.dispatchEvent(new Event("beforeunload", { cancelable: true })),
  );
  assert.equal(mayLeave, false);
  assert.match((await saveAs(page, "SGF")).bytes.toString(), /B\[hh\]/);
});

test("a library of 100,000 nodes opens, and is saved whole after an edit and a reload", async (t) => {
  const page = await openBoard(t);
  await press(page, "Pause");
  await press(page, "Open");
  await page.setInputFiles("#file", {
    name: "large.sgf",
    mimeType: "text/plain",
    buffer: librarySgf(100_000),
  });
  await sees(page, "#facts", "large.sgf");
  await page.fill("#comment", "edited");
  await press(page, "Open");
  await sees(page, "#stored", "100,000 moves");
  await page.reload();
  await sees(page, "#facts", "large.sgf");
  await press(page, "Pause");
  const sgf = (await saveAs(page, "SGF")).bytes.toString();
  assert.equal(sgf.match(/;[BW]\[/g)?.length, 100_000);
  assert.ok(sgf.includes("C[edited]"));
});
