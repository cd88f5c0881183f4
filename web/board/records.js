// Between a sheet and the engine's trees. A sheet has a node for each opening decision, and a tree lists the
// main line's decisions beside its stones.

import { newSheet, whereByRule } from "./sheet.js";
import { addNode, flatten, stepOf, unflatten } from "./tree.js";

/** @import { FlatNode, Monoku, Sheet, Tree, TreeNode } from "./types.js" */

/**
 * Puts the decisions among the stones of the main line.
 * @param {Monoku} monoku
 * @param {Sheet} sheet
 * @param {string[]} decisions
 */
function insertDecisions(monoku, sheet, decisions) {
  let [node, stones] = [sheet.root, 0];
  for (const [index, decision] of decisions.entries()) {
    const { line } = monoku.ask({ do: "board", ...whereByRule(sheet, decisions.slice(0, index + 1)) });
    const [move, next] = [line.at(stones), node.children.at(0)];
    stones = line.length;
    if (move === undefined) {
      const inserted = addNode(undefined, { decision });
      for (const child of node.children) child.parent = inserted;
      Object.assign(inserted, { parent: node, children: node.children });
      node.children = [inserted];
      node = inserted;
    } else if (next?.data.move === move) {
      if (decision !== move) next.data.decision = decision;
      node = next;
    } else {
      return;
    }
  }
}

/**
 * @param {Monoku} monoku
 * @param {Tree} tree
 * @param {string} [fileName]
 */
export function sheetOfTree(monoku, { nodes, opening, ...facts }, fileName) {
  const sheet = { ...newSheet(facts, opening?.rule), root: unflatten(nodes), fileName };
  if (opening) insertDecisions(monoku, sheet, opening.decisions);
  return sheet;
}

/**
 * The main line's steps, for as long as the opening rule asks for them.
 * @param {Monoku} monoku
 * @param {Sheet} sheet
 */
function openingSteps(monoku, sheet) {
  /** @type {TreeNode[]} */
  const nodes = [];
  const viewAfter = (/** @type {TreeNode[]} */ path) =>
    monoku.ask({ do: "board", ...whereByRule(sheet, path.map(stepOf)) });
  let isDue = true;
  for (let next = sheet.root.children.at(0); next && isDue; next = next.children.at(0)) {
    try {
      isDue = viewAfter([...nodes, next]).due !== null;
    } catch {
      // The line leaves the rule here.
      break;
    }
    nodes.push(next);
  }
  return nodes;
}

/**
 * Drops the decisions. The comment on one that leaves no stone goes to the stone before it.
 * @param {FlatNode[]} flat
 */
function onlyStones(flat) {
  /** @type {FlatNode[]} */
  const stones = [];
  /** @type {number[]} Where each node, or the stone before it, is in `stones`. */
  const places = [];
  for (const { decision, ...node } of flat) {
    const parent = places[node.parent] ?? -1;
    if (decision && !node.move) {
      const notes = [stones[parent].comment, node.label, node.comment].filter(Boolean);
      stones[parent].comment = notes.join("\n") || undefined;
      places.push(parent);
    } else {
      places.push(stones.length);
      stones.push({ ...node, parent });
    }
  }
  return stones;
}

/**
 * @param {Monoku} monoku
 * @param {Sheet} sheet
 * @returns {{ tree: Tree, dropsDecisions: boolean }} A record keeps no decisions but those of its main line.
 */
export function treeOfSheet(monoku, sheet) {
  const flat = flatten(sheet.root);
  const steps = sheet.rule ? openingSteps(monoku, sheet) : [];
  const opening = sheet.rule ? { rule: sheet.rule, decisions: steps.map(stepOf) } : undefined;
  const kept = steps.filter((node) => node.data.decision).length;
  return {
    tree: { ...sheet.facts, opening, nodes: onlyStones(flat) },
    dropsDecisions: flat.filter((node) => node.decision).length > kept,
  };
}
