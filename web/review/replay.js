// The cells after some moves. This page has no engine, and the moves are known to be legal.

import { cellIndex, isOthello, isPoint, placeOf } from "../shared/points.js";

/** @import { Move } from "../shared/types.js" */
/** @import { PageGame } from "./types.js" */

/**
 * @param {PageGame} game
 * @param {string[]} cells
 * @param {Move} move
 * @param {string} own
 */
function flipDiscs(game, cells, move, own) {
  const [x, y] = placeOf(game, move);
  const opposing = own === "X" ? "O" : "X";
  for (const dx of [-1, 0, 1]) {
    for (const dy of [-1, 0, 1]) {
      const indexAt = (/** @type {number} */ steps) => {
        const column = x + steps * dx;
        return column >= 0 && column < game.size ? (y + steps * dy) * game.size + column : -1;
      };
      let steps = 1;
      while (cells[indexAt(steps)] === opposing) steps++;
      if (cells[indexAt(steps)] !== own) continue;
      for (let step = 1; step < steps; step++) cells[indexAt(step)] = own;
    }
  }
}

/**
 * @param {PageGame} game
 * @param {Move[]} moves
 */
export function cellsAfter(game, moves) {
  const cells = [...game.start.cells];
  const symbols = game.start.turn === "black" ? "XO" : "OX";
  moves.forEach((move, ply) => {
    if (!isPoint(move)) return;
    cells[cellIndex(game, move)] = symbols[ply % 2];
    if (isOthello(game)) flipDiscs(game, cells, move, symbols[ply % 2]);
  });
  return cells.join("");
}
