// Where puzzles come from.

import { randomSeed } from "./play.js";

/** @import { App } from "../app.js" */
/** @import { Where } from "../types.js" */

/** Weak players leave many chances, and take little time. */
const LEVEL = 2;
const MAX_GAMES = 30;
/** A game of five in a row that lasts longer is heading for a draw. */
const MAX_MOVES = 110;

/**
 * @param {App} app
 * @param {Where} game
 * @param {AbortSignal} signal
 */
export async function puzzlesIn(app, game, signal) {
  return (await app.search({ do: "puzzles", ...game }, { signal })).puzzles;
}

/**
 * The moves of a quick game that the engine plays against itself.
 * @param {App} app
 * @param {Where} board
 * @param {AbortSignal} signal
 */
async function playGame(app, board, signal) {
  /** @type {string[]} */
  const moves = [];
  while (moves.length < MAX_MOVES && !app.monoku.ask({ do: "board", ...board, moves }).outcome) {
    const { move } = await app.search(
      { do: "play", ...board, moves, level: LEVEL, seed: randomSeed() },
      { signal },
    );
    if (!move) break;
    moves.push(move);
  }
  return moves;
}

/**
 * A puzzle from a new game on the page's board. Those of one game are much alike, so it gives only its first.
 * @param {App} app
 * @param {AbortSignal} signal
 */
export async function newPuzzles(app, signal) {
  const { game, size, blocked } = app.sheet.facts;
  const board = { game, size, blocked };
  for (let games = 0; games < MAX_GAMES; games++) {
    const puzzles = await puzzlesIn(app, { ...board, moves: await playGame(app, board, signal) }, signal);
    if (puzzles.length > 0) return puzzles.slice(0, 1);
  }
  return [];
}
