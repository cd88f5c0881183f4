// A review's table of moves and decisions.

import { classes, h } from "./dom.js";
import { decisionsBefore, isFlagged, moveName, remarksOn, stoneIcon } from "./review.js";
import { isProven, scoreText } from "./scores.js";

/** @import { Color, Review, ReviewedDecision, ReviewedMove } from "./types.js" */
/** @import { SharedWords } from "./words.js" */

/**
 * @typedef {object} Entry
 * @property {number} [number]
 * @property {Color | null} color
 * @property {{ move: string, score: number, proof: string }} played
 * @property {{ move: string, score: number, proof: string }} best
 * @property {ReviewedMove | ReviewedDecision} source
 * @property {boolean} isBad
 */

/**
 * The scores come from the move's choices, as those on the board do, so that the two agree.
 * @param {ReviewedMove} move
 * @returns {Entry}
 */
function entryOfMove(move) {
  const choiceOf = (/** @type {string} */ wanted) => move.choices.find((choice) => choice.move === wanted);
  const played = choiceOf(move.move) ?? move;
  const best = choiceOf(move.best) ?? { move: move.best, score: move.best_score, proof: move.best_proof };
  return { number: move.number, color: move.color, played, best, source: move, isBad: isFlagged(move) };
}

/**
 * @param {ReviewedDecision} decision
 * @returns {Entry}
 */
function entryOfDecision(decision) {
  const played = { move: decision.decision, score: decision.score, proof: "estimate" };
  const best = { move: decision.best, score: decision.best_score, proof: "estimate" };
  return { color: decision.player, played, best, source: decision, isBad: decision.mistake };
}

/**
 * @param {Review} review
 * @param {Entry} entry
 * @param {SharedWords} words
 */
function cellsOf(review, { number, color, played, best, source, isBad }, words) {
  const differs = best.move !== played.move;
  const scoreCell = (/** @type {Entry["best"]} */ { score, proof }) =>
    h("td", { class: classes("figure", isProven(proof) && "proven") }, scoreText(review, score, proof));
  return [
    h("td", { class: "figure faint" }, number),
    h("td", { class: "name" }, color && stoneIcon(color, words), moveName(played.move, words)),
    scoreCell(played),
    h("td", { class: "name" }, differs && moveName(best.move, words)),
    differs ? scoreCell(best) : h("td"),
    h("td", { class: "figure" }, differs && source.loss.toFixed(1)),
    h("td", { class: isBad ? "remark bad" : "remark faint" }, remarksOn(source, words)),
  ];
}

/**
 * @param {Review} review
 * @param {number} current The index of a move.
 * @param {(index: number) => void} onPick
 * @param {SharedWords} words
 */
export function reviewTable(review, current, onPick, words) {
  const { moves } = review;
  /** @type {(entry: Entry, index: number, look: string) => import("./dom.js").Tag} */
  const rowOf = (entry, index, look) =>
    h("tr", { class: look, onclick: () => onPick(index) }, cellsOf(review, entry, words));
  const decisionRows = (/** @type {number} */ index) =>
    decisionsBefore(review, index).map((decision) => rowOf(entryOfDecision(decision), index, "decision"));
  const rows = moves.flatMap((move, index) => [
    ...decisionRows(index),
    rowOf(entryOfMove(move), index, classes("move", index === current && "current")),
  ]);

  const figure = (/** @type {string} */ text) => h("th", { class: "figure" }, text);
  const name = (/** @type {string} */ text) => h("th", { class: "name" }, text);
  const heads = [figure("#"), name(words.move), figure(words.score), name(words.best), figure(words.score)];
  const head = h("thead", {}, h("tr", {}, heads, figure(words.loss), h("th")));
  return h(
    "table",
    { class: "pickable" },
    head,
    h("tbody", { id: "moves" }, rows, decisionRows(moves.length)),
  );
}
