// The graph of a reviewed game's scores.

import { classes, h, render } from "./dom.js";
import { isOthello } from "./points.js";
import { isFlagged } from "./review.js";
import { isProven } from "./scores.js";

/** @import { Review } from "./types.js" */

const GRAPH = { width: 500, height: 130, left: 42, right: 490, middle: 65, reach: 54 };
/** A level game of Othello should not look dramatic. */
const LEAST_DISCS = 8;

/**
 * @param {Element} svg
 * @param {Review} review
 * @param {number} current The index of a move, or one past the last.
 */
export function drawGraph(svg, review, current) {
  const { moves } = review;
  const even = isOthello(review) ? 0 : 50;
  const largest = Math.max(LEAST_DISCS, ...moves.map((move) => Math.abs(move.score)));
  const reach = isOthello(review) ? Math.ceil(largest) : 50;
  const ends = isOthello(review) ? [`+${reach}`, "0", `−${reach}`] : ["100%", "50%", "0%"];
  const step = (GRAPH.right - GRAPH.left) / Math.max(1, moves.length - 1);
  const xOf = (/** @type {number} */ index) => GRAPH.left + step * index;
  const yOf = (/** @type {number} */ score) => GRAPH.middle - (GRAPH.reach * (score - even)) / reach;
  const points = moves.map((move, index) => `${xOf(index)},${yOf(move.score)}`).join(" ");
  const area = `${GRAPH.left},${GRAPH.middle} ${points} ${xOf(Math.max(0, moves.length - 1))},${GRAPH.middle}`;
  const axis = ends.flatMap((text, index) => {
    const y = GRAPH.middle + (index - 1) * GRAPH.reach;
    return [
      h("path", { class: "axis", d: `M${GRAPH.left} ${y}H${GRAPH.right}` }),
      h("text", { x: 19, y }, text),
    ];
  });
  const dots = moves.map((move, index) => {
    const look = classes(isFlagged(move) && "flagged", isProven(move.proof) && "proven");
    return h("circle", { class: look, cx: xOf(index), cy: yOf(move.score), r: isFlagged(move) ? 4 : 2.2 });
  });

  svg.setAttribute("viewBox", `0 0 ${GRAPH.width} ${GRAPH.height}`);
  render(svg, [
    ...axis,
    h("polygon", { points: area }),
    current >= 0 &&
      h("path", { class: "now", d: `M${xOf(Math.min(current, moves.length - 1))} 0v${GRAPH.height}` }),
    h("polyline", { points }),
    ...dots,
  ]);
}

/**
 * The index of the move that is nearest to a click.
 * @param {Element} svg
 * @param {Review} review
 * @param {MouseEvent} event
 */
export function moveAtClick(svg, review, event) {
  const box = svg.getBoundingClientRect();
  const x = ((event.clientX - box.left) * GRAPH.width) / box.width;
  const share = (x - GRAPH.left) / (GRAPH.right - GRAPH.left);
  return Math.round(Math.min(1, Math.max(0, share)) * (review.moves.length - 1));
}
