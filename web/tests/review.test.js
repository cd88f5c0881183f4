// The page that `monoku review` writes.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { clickPoints, MONOKU, PHONE, projectFile } from "./browser.js";
import {
  assertBoardIsInView,
  assertFitsWidth,
  MARKUP,
  pointsWith,
  press,
  pressKeys,
  sees,
  seesPieces,
  visit,
} from "./helpers.js";

/** @import { Page } from "playwright-core" */

const folder = mkdtempSync(join(tmpdir(), "monoku-"));
after(() => rmSync(folder, { recursive: true }));

/**
 * @param {string[]} words
 * @param {string} [input]
 */
function monoku(words, input = "") {
  const { stdout, error } = spawnSync(MONOKU, words, { input, encoding: "utf8" });
  if (error) throw error;
  return stdout;
}

/**
 * The address of a review of these games.
 * @param {string} name
 * @param {string} games
 * @param {string[]} options
 */
function reviewOf(name, games, ...options) {
  const [input, page] = [join(folder, `${name}.sgf`), join(folder, `${name}.html`)];
  writeFileSync(input, games);
  monoku(["review", input, "--out", page, ...options]);
  return pathToFileURL(page).href;
}

const CLUB_GAMES = readFileSync(projectFile("tests/data/club-games.pgn"), "utf8");
const NAMED = `(;GM[4]PB[${MARKUP}]PW[Zoë Ito]EV[Spring Cup]DT[2023.04.09]RE[0];B[hh];W[hg]C[${MARKUP}];B[jf])`;
const UNREADABLE = "(;GM[4];B[hh];W[hh])";
/** Black has a four-three at h8, and a double three at m5. */
const MISSED_WIN = "(;GM[4]AB[eh][fh][gh][hg][hf][kk][lk][mj][mi]AW[dh][bn][bm][bl]PL[B];B[oa];W[bk])";
const OTHELLO = monoku(["convert", "--to=sgf"], CLUB_GAMES);
const SHORT_GAME = "(;GM[2]PB[Cy]PW[Di Lee]RE[W+R];B[fe];W[df])";
const collection = reviewOf(
  "club",
  NAMED + UNREADABLE + MISSED_WIN + OTHELLO + SHORT_GAME.repeat(40),
  "--nodes=5000",
  "--exact=8",
);

/**
 * @param {Page} page
 * @returns {Promise<import("../review/types.js").Collection>}
 */
async function dataOf(page) {
  return JSON.parse((await page.textContent("#data")) ?? "");
}

test("names and comments stay text", async (t) => {
  const page = await visit(t, collection);
  await sees(page, "#games tr:first-child", MARKUP);
  await page.click("#games a");
  await page.click("#moves tr:nth-child(2)");
  assert.equal(await page.innerText("#comment"), MARKUP);
  assert.equal(await page.locator("img, i").count(), 0);
});

test("a collection names its faults, keeps its games' numbers, and hides the file's folder", async (t) => {
  const page = await visit(t, collection);
  await sees(page, "#index-gaps", /could not be read.*club\.sgf: game 2/);
  assert.deepEqual((await page.locator("#games td:first-child").allTextContents()).slice(0, 3), [
    "1",
    "3",
    "4",
  ]);
  assert.ok(!(await page.content()).includes(folder));
});

test("an interrupted collection says how many games it lacks", async (t) => {
  const [input, out] = [join(folder, "long.sgf"), join(folder, "long.html")];
  // The first game takes no time. To solve the others from their first move would never end.
  writeFileSync(input, `(;GM[4];B[hh])${SHORT_GAME.repeat(3)}`);
  const child = spawn(MONOKU, ["review", input, "--out", out, "--nodes=100", "--exact=60", "--threads=1"]);
  const hasFirstGame = () =>
    existsSync(`${out}.resume`) && readFileSync(`${out}.resume`, "utf8").includes("h8");
  while (child.exitCode === null && !hasFirstGame()) await setTimeout(50);
  child.kill("SIGINT");
  await once(child, "exit");
  const page = await visit(t, pathToFileURL(out).href);
  await sees(page, "#game-gaps", "The review was interrupted. It left out 3 games.");
});

test("dates, draws and final counts are written as people write them", async (t) => {
  const page = await visit(t, collection);
  await sees(page, "#games tr:nth-child(1)", /9 April 2023.*Draw/);
  await sees(page, "#games tr:last-child", "White wins by resignation");
  const cells = monoku(["convert", "--to=obf", "--pick=1"], CLUB_GAMES).slice(0, 64);
  const [black, white] = ["X", "O"].map((symbol) => cells.split(symbol).length - 1);
  await sees(page, "#games tr:nth-child(3)", `White wins ${white}–${black}`);
  await page.click("#games tr:nth-child(3)");
  await sees(page, "#remark", "Move");
  await pressKeys(page, "End");
  assert.equal(await page.locator("#board .piece.black").count(), black);
  assert.equal(await page.locator("#board .piece.white").count(), white);
});

test("the filter matches words in any order", async (t) => {
  const page = await visit(t, collection);
  for (const [words, count] of Object.entries({ "cup 2023 zoe": 1, "lee cy": 40, "lee cup": 0 })) {
    await page.fill("#filter", words);
    assert.equal(await page.locator("#games tr:visible").count(), count);
  }
});

test("a reload opens the same move and line, and an address with no move the turning point", async (t) => {
  const page = await visit(t, `${collection}#game-4`);
  const game = (await dataOf(page)).games[2];
  await sees(page, "#remark", `Move ${game.turning_point ?? 1}:`);
  await pressKeys(page, "Home ArrowRight ArrowRight b ArrowRight");
  const remark = await page.innerText("#remark");
  assert.match(remark, /^Line for move 3: \w+, \w+\./);
  await page.waitForURL(/#game-4\/3\/\w+\/\w+$/);
  await page.reload();
  await sees(page, "#remark", remark);
});

test("going back to the index keeps the place", async (t) => {
  const page = await visit(t, collection);
  for (const goBack of [
    () => page.goBack(),
    () => page.click("#to-index"),
    () => pressKeys(page, "Escape"),
  ]) {
    const link = page.locator("#games a").nth(30);
    await link.scrollIntoViewIfNeeded();
    const scrolled = await page.evaluate(() => window.scrollY);
    await link.click();
    await sees(page, "#players", "Cy against Di Lee");
    await goBack();
    await page.waitForSelector("#games a:focus");
    assert.ok(scrolled > 0);
    assert.equal(await page.evaluate(() => window.scrollY), scrolled);
  }
});

test("Home and End stay within a line", async (t) => {
  const page = await visit(t, `${collection}#game-4/10`);
  await pressKeys(page, "b End");
  await sees(page, "#remark", /^Line for move 10: .*The line ends here/);
  await pressKeys(page, "Home");
  await sees(page, "#remark", /^Line for move 10: \w+\.$/);
  await pressKeys(page, "Escape");
  await sees(page, "#remark", "Move 10:");
});

test("fouls show in every line, and are drawn over the scores", async (t) => {
  const page = await visit(t, `${collection}#game-3/1`);
  await sees(page, "#remark", "missed win");
  assert.ok((await pointsWith(page, ".foul")).includes("m5"));
  assert.equal(
    await page.locator("#board g:has(.mark) ~ g .foul").count(),
    await page.locator(".foul").count(),
  );
  const points = await pointsWith(page, ".mark");
  assert.ok(points.length >= 3);
  for (const point of points) {
    await clickPoints(page, point);
    await seesPieces(page, 14);
    await pressKeys(page, "ArrowRight");
    const moves = /: (.*?)\./.exec(await page.innerText("#remark"))?.[1].replace("any other", "pass");
    const position = `black: e8 f8 g8 h9 h10 k5 l5 m6 m7; white: d8 b2 b3 b4; turn: black; moves: ${moves}`;
    const fouls = monoku(["forbid", position]).match(/\b[a-o]\d+/g) ?? [];
    assert.deepEqual(await pointsWith(page, ".foul"), fouls.toSorted());
    await pressKeys(page, "Escape");
  }
});

test("every line of a proof ends on the winner's move", async (t) => {
  const game = monoku(["convert", "--to=sgf", "h8 i7 i6 k6 g8 i8 j7 k8 j5 h7 j4 j8 k9 a1"]);
  const page = await visit(t, `${reviewOf("proof", game, "--nodes=1000000", "--skip=13")}#game-1/14`);
  const { steps = [] } = (await dataOf(page)).games[0].moves[0];
  assert.ok(steps.length > 0, "the review found no proof");
  /** @type {(place: number, plies: number) => number[]} */
  const lengths = (place, plies) =>
    steps[place].next.length > 0 ? steps[place].next.flatMap((next) => lengths(next, plies + 1)) : [plies];
  assert.ok(lengths(0, 1).every((plies) => plies % 2 === 1));
  const followers = steps.flatMap((step) => step.next);
  assert.ok(new Set(followers).size < followers.length, "no two lines of this proof meet");
  await pressKeys(page, "b End");
  await sees(page, "#remark", /^Proof for move 14: .* That wins\./);
});

test("a losing move shows its threat, and an opening's decisions have rows", async (t) => {
  const openThree = "(;GM[4];B[hh];W[hg];B[gh];W[gg];B[ih];W[ao])";
  const offers = "(;GM[4]OPENING[rif h8 h9 i9 stay g7 offer i8 a1 keep i8];B[hh];W[hg];B[ig];W[gi];B[ih])";
  const address = reviewOf("threat", openThree + offers, "--nodes=3000");
  const page = await visit(t, `${address}#game-1/6`);
  await sees(page, "#remark", "The threat was a VCF");
  await press(page, "The threat");
  await sees(page, "#remark", /^Line for move 6: pass, [fj]8/);
  await page.goto(`${address}#game-2`);
  await sees(page, "#moves", /i9.*stay.*g7.*offer.*keep i8.*i8/);
});

test("the table and the board agree on each score and on what is proven", async (t) => {
  const page = await visit(t, `${collection}#game-4/40`);
  await sees(page, "#remark", "Move 40:");
  const proven = [];
  for (let number = 40; number < 58; number++) {
    const [, played, score, best, bestScore] = await page.locator("#moves .current td").allTextContents();
    const markOf = (/** @type {string} */ move) =>
      page.locator(`#board .mark[data-move=${move}]`).textContent();
    assert.equal(await markOf(played), score);
    if (best) assert.equal(await markOf(best), bestScore);
    proven.push(score.endsWith("="));
    await pressKeys(page, "ArrowRight");
  }
  assert.ok(proven.includes(true) && proven.includes(false));
});

test("it fits a phone, where a tapped move brings the board into view", async (t) => {
  const page = await visit(t, collection, { ...PHONE, colorScheme: "dark" });
  await assertFitsWidth(page);
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(22, 25, 27)");
  await page.tap("#games tr:nth-child(3)");
  await page.locator("#legend").scrollIntoViewIfNeeded();
  await page.tap("#moves tr:nth-child(20)");
  await sees(page, "#remark", "Move 20:");
  await assertBoardIsInView(page);
  await assertFitsWidth(page);
});
