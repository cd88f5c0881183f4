// A review's table, its remarks, and its scores on the board.

import { classes, h } from "./dom.js";
import { isOthello } from "./points.js";
import { isProven, scoreLabel, scoreText } from "./scores.js";

/** @import { Mark } from "./board.js" */
/** @import { Color, Review, ReviewedMove } from "./types.js" */
/** @import { SharedWords } from "./words.js" */

/** @param {ReviewedMove} move */
export function isFlagged(move) {
  return Boolean(move.mistake || move.missed_win || move.foul);
}

/**
 * The index of the first flagged move after `current`, going round at the end.
 * @param {Review} review
 * @param {number} current
 */
export function nextMistake(review, current) {
  const flagged = [...review.moves.keys()].filter((index) => isFlagged(review.moves[index]));
  return flagged.find((index) => index > current) ?? flagged.at(0);
}

/**
 * @param {Color} color
 * @param {SharedWords} words
 */
export function stoneIcon(color, words) {
  return h("span", { class: `stone ${color}`, role: "img", "aria-label": words[color] });
}

/**
 * @param {string} move
 * @param {SharedWords} words
 */
export function moveName(move, words) {
  return move === "pass" ? words.pass : move;
}

/**
 * @param {Review} review
 * @param {ReviewedMove} move
 * @param {SharedWords} words
 */
function remarksOn(review, move, words) {
  const remarks = [];
  if (move.number === review.turning_point) remarks.push(words.turningPoint);
  if (move.missed_win) remarks.push(words.missedWin);
  if (move.foul) remarks.push(words.fouls[move.foul]);
  if (move.mistake && remarks.length === 0) remarks.push(words.mistake);
  if (move.leaves_book) remarks.push(words.leavesBook);
  return remarks.join(", ");
}

/**
 * @param {Review} review
 * @param {ReviewedMove} move
 * @param {SharedWords} words
 */
export function sentenceOn(review, move, words) {
  const remarks = remarksOn(review, move, words);
  const sentences = [words.played(move.number, words[move.color], moveName(move.move, words), remarks)];
  if (move.best !== move.move)
    sentences.push(words.isBetter(moveName(move.best, words), move.loss.toFixed(1)));
  return sentences.join(" ");
}

/**
 * @param {Review} review
 * @param {ReviewedMove} move
 * @returns {Mark[]}
 */
export function choiceMarks(review, move) {
  return move.choices.map((choice) => ({
    move: choice.move,
    label: scoreLabel(scoreText(review, choice.score, choice.proof)),
    kind: choice.move === move.best ? "best" : choice.move === move.move ? "played" : "other",
    isProven: isProven(choice.proof),
  }));
}

/**
 * @param {Review} review
 * @param {number} current
 * @param {(index: number) => void} onPick
 * @param {SharedWords} words
 */
export function reviewTable(review, current, onPick, words) {
  /** @type {(score: number, proof: string) => import("./dom.js").Tag} */
  const scoreCell = (score, proof) =>
    h("td", { class: classes("figure", isProven(proof) && "proven") }, scoreText(review, score, proof));
  const rows = review.moves.map((move, index) => {
    const differs = move.best !== move.move;
    return h(
      "tr",
      { class: classes(index === current && "current"), onclick: () => onPick(index) },
      h("td", { class: "figure faint" }, move.number),
      h("td", { class: "name" }, stoneIcon(move.color, words), moveName(move.move, words)),
      scoreCell(move.score, move.proof),
      h("td", { class: "name" }, differs && moveName(move.best, words)),
      differs ? scoreCell(move.best_score, move.best_proof) : h("td"),
      h("td", { class: "figure" }, differs && move.loss.toFixed(1)),
      h("td", { class: isFlagged(move) ? "remark bad" : "remark faint" }, remarksOn(review, move, words)),
    );
  });
  const figure = (/** @type {string} */ text) => h("th", { class: "figure" }, text);
  const name = (/** @type {string} */ text) => h("th", { class: "name" }, text);
  const heads = [figure("#"), name(words.move), figure(words.score), name(words.best), figure(words.score)];
  const head = h("thead", {}, h("tr", {}, heads, figure(words.loss), h("th")));
  return h("table", { class: "pickable" }, head, h("tbody", { id: "moves" }, rows));
}

/**
 * @param {Review} review
 * @param {SharedWords} words
 */
export function verdictOn(review, words) {
  const { black, white } = review.total_loss;
  const sentences = [
    words.turningPointAt(review.turning_point),
    words.totalLoss(black.toFixed(1), white.toFixed(1)),
  ];
  if (review.interrupted) sentences.push(words.interrupted);
  return sentences.join(" ");
}

/**
 * @param {Review} review
 * @param {SharedWords} words
 */
export function legendOf(review, words) {
  const scale = isOthello(review) ? words.scoresAreDiscs : words.scoresAreChances;
  return [scale(words[review.view]), words.provenLegend, words.markLegend].join(" ");
}
