// A place in a game, the steps that lead on from it, and its form in the page's address.

/** @import { Move } from "../shared/types.js" */
/** @import { PageGame, PageMove, Step } from "./types.js" */

/**
 * @typedef {object} Place
 * @property {PageGame} game
 * @property {number} index The board is as it was before this reviewed move. One past the last is the end.
 * @property {Move[]} line The moves of a line that is being followed from there.
 */

/**
 * The steps of the line or the proof that starts with `first`.
 * @param {PageMove} move
 * @param {Move} first
 * @returns {Step[]}
 */
function stepsFrom(move, first) {
  if (move.steps && move.steps[0].move === first) return move.steps;
  const { pv = [], fouls = [] } = move.lines.find(({ pv }) => pv[0] === first) ?? {};
  return pv.map((move, index) => ({
    move,
    fouls: fouls[index],
    next: index + 1 < pv.length ? [index + 1] : [],
  }));
}

/**
 * Follows a place's line for as long as the review has its moves.
 * @param {Place} place
 */
export function followLine({ game, index, line }) {
  const move = game.moves.at(index);
  const steps = move ? stepsFrom(move, line[0]) : [];
  const taken = [];
  let next = steps.slice(0, 1);
  for (const wanted of line) {
    const step = next.find((step) => step.move === wanted);
    if (!step) break;
    taken.push(step);
    next = step.next.map((place) => steps[place]);
  }
  return { taken, next, isProof: steps === move?.steps };
}

/** @param {PageGame} game */
export function gameAddress(game) {
  return game.file > 1 ? `#file-${game.file}-game-${game.number}` : `#game-${game.number}`;
}

/**
 * Such as `#game-3/14/h5/j9`: the game, the move's number or `end`, and the line.
 * @param {Place} place
 */
export function addressOf({ game, index, line }) {
  return [gameAddress(game), game.moves.at(index)?.number ?? "end", ...line].join("/");
}

/**
 * An address with no move means the game's turning point.
 * @param {string} address
 * @param {PageGame[]} games
 * @returns {Place | undefined}
 */
export function placeAt(address, games) {
  const [name, number, ...line] = address.split("/");
  const game = games.length === 1 ? games[0] : games.find((game) => gameAddress(game) === name);
  if (!game) return undefined;
  if (number === "end") return { game, index: game.moves.length, line: [] };
  const wanted = number ? Number(number) : game.turning_point;
  const found = game.moves.findIndex((move) => move.number === wanted);
  const index = Math.max(0, found);
  return { game, index, line: followLine({ game, index, line }).taken.map((step) => step.move) };
}
