// Where puzzles come from.

import { isOthello } from "../../shared/points.js";
import { randomSeed } from "./play.js";

/** @import { App } from "../app.js" */
/** @import { Where } from "../types.js" */

/** Weak players leave many chances, and take little time. */
const LEVEL = 2;
const MAX_GAMES = 100;
/** A game of five in a row that lasts longer is heading for a draw. */
const MAX_MOVES = 110;
/** How far a new puzzle is looked for, and in five in a row the most plies that its solution may have. */
const DIFFICULTIES = {
  easy: { empties: 7, nodes: 5000, plies: 7 },
  medium: { empties: 10, nodes: 20_000, plies: 13 },
  hard: { empties: 14, nodes: 100_000, plies: Infinity },
};

/**
 * @param {App} app
 * @param {Where & { empties?: number, nodes?: number }} game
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
  const { empties, nodes, plies } = DIFFICULTIES[app.settings.difficulty];
  const reach = isOthello(board) ? { empties } : { nodes };
  for (let games = 0; games < MAX_GAMES; games++) {
    const moves = await playGame(app, board, signal);
    const puzzles = await puzzlesIn(app, { ...board, ...reach, moves }, signal);
    const puzzle = puzzles.find(({ pv }) => isOthello(board) || pv.length <= plies);
    if (puzzle) return [puzzle];
  }
  return [];
}
