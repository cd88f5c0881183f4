// What the index and a game's heading both say about a game.

import { dateText, endingText } from "../shared/facts.js";
import { sharedWords } from "../shared/words.js";

/** @import { PageGame } from "./types.js" */

/** @param {PageGame} game */
export function titleOf(game) {
  return `${game.black || "Black"} against ${game.white || "White"}`;
}

/** @param {PageGame} game */
export function dateOf(game) {
  return dateText(game.date, sharedWords);
}

/** @param {PageGame} game */
export function resultOf(game) {
  return game.written_result || (game.ending ? endingText(game.ending, game.count, sharedWords) : "");
}
