// The engine's scored moves, on the board and in a table. Scores are for the side to move.

import { classes, h } from "../shared/dom.js";
import { isOthello } from "../shared/points.js";
import { moveName } from "../shared/review.js";
import { isProven, scoreLabel, scoreText } from "../shared/scores.js";

/** @import { Mark } from "../shared/board.js" */
/** @import { Shape } from "../shared/types.js" */
/** @import { Analysis, Words } from "./types.js" */

/**
 * A move or a decision with its score, whether from a search, the book or an opening's advice.
 * @typedef {object} Scored
 * @property {string | null} move
 * @property {number | null} score
 * @property {string | null} [proof]
 * @property {number | null} [winrate]
 * @property {number | null} [plies_to_five]
 * @property {string[]} [pv]
 */

/** A move that is this close to the best is marked as good. */
const GOOD = { discs: 2, percent: 4 };

/** @param {Analysis | undefined} analysis */
export function linesOf(analysis) {
  return analysis?.move ? (analysis.moves ?? [analysis]) : [];
}

/**
 * In discs, or as a chance in percent.
 * @param {Shape} shape
 * @param {Scored} line
 */
export function worthOf(shape, line) {
  return isOthello(shape) ? (line.score ?? 0) : 100 * (line.winrate ?? 0.5);
}

/**
 * @param {Shape} shape
 * @param {Scored} line
 * @param {Words} words
 */
export function lineScore(shape, line, words) {
  const { score, proof = null, plies_to_five: plies } = line;
  if (score === null) return "";
  const isOutcome = isOthello(shape) ? proof === "outcome" && score !== 0 : plies || isProven(proof);
  if (!isOutcome || score === 0) return scoreText(shape, worthOf(shape, line), proof);
  return `${score > 0 ? words.winMark : words.lossMark}${plies || ""}${isProven(proof) ? "!" : ""}`;
}

/**
 * @param {Shape} shape
 * @param {Scored[]} lines The best first.
 * @param {Words} words
 * @returns {Mark[]}
 */
export function lineMarks(shape, lines, words) {
  const margin = isOthello(shape) ? GOOD.discs : GOOD.percent;
  return lines.map((line) => {
    const isGood = worthOf(shape, lines[0]) - worthOf(shape, line) <= margin;
    return {
      move: line.move ?? "",
      label: scoreLabel(lineScore(shape, line, words)),
      kind: line.score === lines[0].score ? "best" : isGood ? "good" : "other",
      isProven: isProven(line.proof ?? null),
    };
  });
}

/**
 * @param {Shape} shape
 * @param {Scored[]} lines
 * @param {(step: string) => void} onPick
 * @param {Words} words
 */
export function linesTable(shape, lines, onPick, words) {
  const rows = lines.map((line) => {
    const step = line.move ?? "";
    const rest = (line.pv ?? []).slice(1).map((move) => moveName(move, words));
    return h(
      "tr",
      { onclick: () => onPick(step) },
      h(
        "td",
        { class: classes("lead", step.includes(" ") && "decision-name") },
        h("button", { class: "plain" }, moveName(step, words)),
      ),
      h(
        "td",
        { class: classes("figure", isProven(line.proof ?? null) && "proven") },
        lineScore(shape, line, words),
      ),
      h("td", { class: "pv faint" }, rest.join(" ")),
    );
  });
  return h("div", { class: "lines-list" }, h("table", { class: "pickable" }, h("tbody", {}, rows)));
}

/**
 * How far a search has come.
 * @param {Analysis | undefined} analysis
 * @param {Words} words
 */
export function progressOf(analysis, words) {
  if (!analysis) return "";
  const nodes = new Intl.NumberFormat(words.locale, { notation: "compact" }).format(analysis.nodes);
  const sureness = analysis.confidence ? ` · ${words.confidence(analysis.confidence)}` : "";
  return `${words.progress(analysis.depth, nodes)}${sureness}`;
}
