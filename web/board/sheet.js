// A sheet's positions, for which the engine is asked.

import { addNode, childBy, movesOf, pathTo, stepOf } from "./tree.js";

/** @import { Facts, Monoku, Sheet, TreeNode, View, Where } from "./types.js" */

export function newId() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/**
 * @param {Facts} facts
 * @param {string} [rule]
 * @returns {Sheet}
 */
export function newSheet(facts, rule) {
  return { id: newId(), revision: 0, facts, rule, root: addNode(undefined, {}) };
}

/**
 * The board and the first position, without the players and the rest.
 * @param {Sheet} sheet
 * @returns {Facts}
 */
export function boardOf({ facts: { game, size, blocked, start } }) {
  return { game, size, blocked, start };
}

/**
 * A request's fields for the position after some moves.
 * @param {Sheet} sheet
 * @param {string[]} moves
 * @returns {Where}
 */
export function whereAfter({ facts }, moves) {
  return { game: facts.game, size: facts.size, blocked: facts.blocked, position: facts.start, moves };
}

/**
 * Likewise after moves and decisions, which the sheet's opening rule judges.
 * @param {Sheet} sheet
 * @param {string[]} steps
 */
export function whereByRule(sheet, steps) {
  return { ...whereAfter(sheet, steps), opening_rule: sheet.rule };
}

/**
 * A request's fields for the position at a node, under the opening rule if its line keeps to it.
 * A file's variations need not: they have stones, but no decisions.
 * @param {Monoku} monoku
 * @param {Sheet} sheet
 * @param {TreeNode} node
 * @returns {Where & { moves: string[], opening_rule?: string }}
 */
export function whereAt(monoku, sheet, node) {
  const path = pathTo(node);
  const stones = { ...whereAfter(sheet, []), moves: movesOf(path) };
  if (!sheet.rule) return stones;
  const ruled = { ...stones, moves: path.map(stepOf), opening_rule: sheet.rule };
  try {
    monoku.ask({ do: "board", ...ruled });
    return ruled;
  } catch {
    return stones;
  }
}

/**
 * @param {Monoku} monoku
 * @param {Sheet} sheet
 * @param {TreeNode} node
 * @returns {View}
 */
export function viewAt(monoku, sheet, node) {
  return monoku.ask({ do: "board", ...whereAt(monoku, sheet, node) });
}

/**
 * The node that a move or a decision leads to, which is added if it is new. Throws if the step is illegal.
 * @param {Monoku} monoku
 * @param {Sheet} sheet
 * @param {TreeNode} node
 * @param {string} step
 */
export function nodeAfter(monoku, sheet, node, step) {
  const known = childBy(node, step);
  if (known) return known;
  const where = whereAt(monoku, sheet, node);
  const before = monoku.ask({ do: "board", ...where });
  const after = monoku.ask({ do: "board", ...where, moves: [...where.moves, step] });
  const moves = after.line.slice(before.line.length);
  if (before.due && step !== moves[0]) return addNode(node, { decision: step, move: moves[0] });
  // The engine writes the move in its usual way, and puts in a forced pass before it.
  let last = node;
  for (const move of moves) last = childBy(last, move) ?? addNode(last, { move });
  return last;
}

/** @param {View} view */
export function mustPass({ legal }) {
  return legal.length === 1 && legal[0] === "pass";
}
