// A review in words, and its scores on the board.

import { h } from "./dom.js";
import { isOthello } from "./points.js";
import { isProven, scoreLabel, scoreText } from "./scores.js";

/** @import { Mark } from "./board.js" */
/** @import { Color, Review, ReviewedMove } from "./types.js" */
/** @import { SharedWords } from "./words.js" */

/** @param {ReviewedMove} move */
export function isFlagged(move) {
  return Boolean(move.mistake || move.missed_win || move.foul || move.remarks.includes("turning point"));
}

/**
 * The opening's decisions that were made just before one of the moves, or with one past the last, after them all.
 * @param {Review} review
 * @param {number} index
 */
export function decisionsBefore({ moves, decisions = [] }, index) {
  return decisions.filter(({ stones }) => moves.filter((move) => move.ply <= stones).length === index);
}

/**
 * The index of the first flagged move after `current`, going round at the end.
 * @param {Review} review
 * @param {number} current
 */
export function nextMistake(review, current) {
  const hasMistake = (/** @type {number} */ index) =>
    isFlagged(review.moves[index]) || decisionsBefore(review, index).some((decision) => decision.mistake);
  const flagged = [...review.moves.keys()].filter(hasMistake);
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
 * A move or an opening's decision, in the reader's language.
 * @param {string} move
 * @param {SharedWords} words
 */
export function moveName(move, words) {
  if (move === "pass") return words.pass;
  const [first, ...rest] = move.split(" ");
  return [words.decisions[first] ?? first, ...rest].join(" ");
}

/**
 * @param {{ remarks: string[], foul?: string | null }} choice
 * @param {SharedWords} words
 */
export function remarksOn({ remarks, foul }, words) {
  const inWords = (/** @type {string} */ remark) =>
    remark === "foul" && foul ? words.fouls[foul] : (words.remarks[remark] ?? remark);
  return remarks.map(inWords).join(", ");
}

/**
 * @param {Review} review
 * @param {ReviewedMove} move
 * @param {SharedWords} words
 */
export function sentenceOn(review, move, words) {
  const { threat, defences = [] } = move;
  const name = (/** @type {string} */ move) => moveName(move, words);
  const sentences = [];
  for (const decision of decisionsBefore(review, review.moves.indexOf(move))) {
    if (!decision.mistake) continue;
    sentences.push(
      `${name(decision.decision)} (${remarksOn(decision, words)}):`,
      words.isBetter(name(decision.best), decision.loss.toFixed(1)),
    );
  }
  sentences.push(words.played(move.number, words[move.color], name(move.move), remarksOn(move, words)));
  if (move.best !== move.move) sentences.push(words.isBetter(name(move.best), move.loss.toFixed(1)));
  if (threat) sentences.push(words.threatWas(words.threatKinds[threat.kind], threat.pv[0]));
  if (defences.length > 0) sentences.push(words.defencesWere(defences.map(name).join(", ")));
  return sentences.join(" ");
}

/**
 * The scored moves, and a tick on each other defence that holds.
 * @param {Review} review
 * @param {ReviewedMove} move
 * @returns {Mark[]}
 */
export function choiceMarks(review, move) {
  /** @type {Mark[]} */
  const marks = move.choices.map((choice) => ({
    move: choice.move,
    label: scoreLabel(scoreText(review, choice.score, choice.proof)),
    kind: choice.move === move.best ? "best" : choice.move === move.move ? "played" : "other",
    isProven: isProven(choice.proof),
  }));
  for (const defence of move.defences ?? []) {
    if (marks.every((mark) => mark.move !== defence)) marks.push({ move: defence, label: "✓", kind: "good" });
  }
  return marks;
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
