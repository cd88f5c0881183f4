// What a collection lacks: games that could not be read, and those that an interrupt left out.

import { h } from "../shared/dom.js";
import { countOfGames } from "./games.js";

/** @import { Collection } from "./types.js" */

/** A longer list of faults starts folded. */
const MAX_OPEN_FAULTS = 3;

/** @param {Collection} collection */
export function gapsIn({ games, faults, unreviewed }) {
  const gaps = [];
  const unfinished = games.filter((game) => game.interrupted).length;
  if (unreviewed > 0 || unfinished > 0) {
    const sentences = ["The review was interrupted."];
    if (unreviewed > 0) sentences.push(`It left out ${countOfGames(unreviewed)}.`);
    if (unfinished > 0) sentences.push(`It has only the last moves of ${countOfGames(unfinished)}.`);
    gaps.push(h("p", {}, sentences.join(" ")));
  }
  if (faults.length > 0) {
    const summary = `Part of the input could not be read (${faults.length})`;
    const lines = faults.map((fault) => h("p", { class: "small" }, fault));
    gaps.push(h("details", { open: faults.length <= MAX_OPEN_FAULTS }, h("summary", {}, summary), lines));
  }
  return gaps;
}
