// A position in the page's address, such as #game=renju&size=15&moves=h8.h9.j10

import { newSheet, nodeAfter, whereAt } from "./sheet.js";

/** @import { Game, Monoku, Sheet, TreeNode } from "./types.js" */

/**
 * @param {Monoku} monoku
 * @param {Sheet} sheet
 * @param {TreeNode} node
 */
export function linkTo(monoku, sheet, node) {
  const { game, size, blocked, start } = sheet.facts;
  const { moves, opening_rule: rule } = whereAt(monoku, sheet, node);
  const fields = {
    game,
    size: String(size),
    blocked: blocked?.join("."),
    start,
    rule,
    moves: moves.join("."),
  };
  const given = Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `#${new URLSearchParams(given)}`;
}

/**
 * A new sheet with the link's moves. Throws the engine's error if they are not legal.
 * @param {Monoku} monoku
 * @param {string} link From its `#` on.
 */
export function followLink(monoku, link) {
  const fields = new URLSearchParams(link.slice(1));
  const text = (/** @type {string} */ name) => fields.get(name) || undefined;
  const list = (/** @type {string} */ name) => text(name)?.split(".").filter(Boolean);
  const [rule, size, steps = []] = [text("rule"), text("size"), list("moves")];
  const where = {
    game: /** @type {Game | undefined} */ (text("game")),
    size: size === undefined ? undefined : Number(size) || 0,
    blocked: list("blocked"),
    position: text("start"),
    opening_rule: rule,
  };
  const view = monoku.ask({ do: "board", ...where, moves: steps });
  const sheet = newSheet(
    { game: view.game, size: view.size, blocked: view.blocked, start: where.position },
    rule,
  );
  let node = sheet.root;
  for (const step of steps) node = nodeAfter(monoku, sheet, node, step);
  return { sheet, node };
}
