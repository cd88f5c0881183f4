// Measures both pages in Chromium, from disk: npm run bench. Run it on a quiet machine, after scripts/build-web.sh.
// Each time is taken inside the page, and ends at the first frame that shows the result.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { clickPoints, launch, MONOKU, projectFile, WIDE } from "./browser.js";
import { librarySgf } from "./library.js";

/** @import { Page } from "playwright-core" */

const FILE = projectFile("target/web/monoku.html");
const RUNS = 5;
/** How long the engine has been searching when the next click comes. */
const SEARCH_MS = 700;
const GAMES = {
  renju: "h8 h9 j10 g7 i9 g9 g8 i8 f8 e8 h7 j9 f9 e10 i6 j5",
  othello: "f5 d6 c3 d3 c4 f4 f6 f3 e6 e7 d7 g6 d8 c5 c6 c7",
};

/**
 * Runs in the page. After the start and after each click or chosen file, it notes how long the next score took.
 * A click has cleared the old scores by the time that it reaches the window.
 */
function timeFirstScores() {
  /** @type {number[]} */
  const times = [];
  Object.assign(window, { times });
  /** @type {(since: number, selector: string) => void} */
  const waitFor = (since, selector) => {
    requestAnimationFrame(() => {
      if (document.querySelector(selector)) times.push(performance.now() - since);
      else waitFor(since, selector);
    });
  };
  waitFor(0, "#board .mark, #games tr");
  addEventListener("click", ({ target, timeStamp }) => {
    if (target instanceof SVGElement) waitFor(timeStamp, "#board .mark");
  });
  addEventListener("change", ({ timeStamp }) => waitFor(timeStamp, "#branches"));
}

/**
 * @param {Page} page
 * @returns {Promise<number>}
 */
async function nextTime(page) {
  return (
    await page.waitForFunction(() => Reflect.get(window, "times").shift(), null, { polling: 100 })
  ).jsonValue();
}

/**
 * Opens the page in a new browser, so that nothing is cached.
 * @template T
 * @param {string} address
 * @param {(page: Page, firstScore: number) => Promise<T>} measure
 */
async function withPage(address, measure) {
  const browser = await launch();
  try {
    const page = await browser.newPage({ ...WIDE, locale: "en" });
    await page.addInitScript(timeFirstScores);
    await page.goto(address);
    return await measure(page, await nextTime(page));
  } finally {
    await browser.close();
  }
}

/**
 * @param {string} name
 * @param {number[]} times
 */
function report(name, times) {
  const sorted = times.toSorted((one, other) => one - other);
  const [median, worst] = [sorted[Math.floor(sorted.length / 2)], sorted[sorted.length - 1]];
  console.log(`${name}: median ${median.toFixed(0)} ms, worst ${worst.toFixed(0)} ms of ${times.length}`);
}

/**
 * @param {string} name
 * @param {() => Promise<number>} measure
 */
async function repeat(name, measure) {
  const times = [];
  for (let run = 0; run < RUNS; run++) times.push(await measure());
  report(name, times);
}

/**
 * @param {Page} page
 * @param {string} moves
 */
async function timeClicks(page, moves) {
  const times = [];
  for (const move of moves.split(" ")) {
    await page.waitForTimeout(SEARCH_MS);
    await clickPoints(page, move);
    times.push(await nextTime(page));
  }
  const played = await page.locator("#line button").count();
  if (played !== times.length) throw new Error(`${times.length} clicks played ${played} moves`);
  return times;
}

/**
 * @param {Page} page
 * @param {string} name
 * @param {Buffer} buffer
 */
async function timeFile(page, name, buffer) {
  await page.keyboard.press("o");
  await page.setInputFiles("#file", { name, mimeType: "application/octet-stream", buffer });
  return nextTime(page);
}

/** @param {Page} page */
async function savedAsRenLib(page) {
  await page.keyboard.press("s");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("text=Save as RenLib")]);
  return readFileSync(await download.path());
}

/** @param {string} game */
function boardFor(game) {
  return `${pathToFileURL(FILE)}#game=${game}`;
}

function reviewOfHundredGames() {
  const page = projectFile("target/web/hundred-games.html");
  const input = readFileSync(projectFile("tests/data/club-games.pgn"), "utf8").repeat(50);
  execFileSync(MONOKU, ["review", "--nodes=1000", "--exact=6", "--out", page], { input });
  return pathToFileURL(page).href;
}

console.log(`the file, gzipped: ${gzipSync(readFileSync(FILE)).length} bytes`);
for (const [game, moves] of Object.entries(GAMES)) {
  await repeat(`${game}, opening to the first score`, () =>
    withPage(boardFor(game), async (_, firstScore) => firstScore),
  );
  report(
    `${game}, click to the first score`,
    await withPage(boardFor(game), (page) => timeClicks(page, moves)),
  );
}
const sgf = librarySgf(100_000);
const lib = await withPage(boardFor("renju"), (page) =>
  timeFile(page, "large.sgf", sgf).then(() => savedAsRenLib(page)),
);
for (const [name, buffer] of Object.entries({ "large.sgf": sgf, "large.lib": lib })) {
  await repeat(`opening 100,000 nodes in ${name}`, () =>
    withPage(boardFor("renju"), (page) => timeFile(page, name, buffer)),
  );
}
const review = reviewOfHundredGames();
await repeat("opening a review of 100 games", () => withPage(review, async (_, time) => time));
