// The tree: the current line, its variations, and the comments and facts that go with it.

import { revealBoard } from "../../shared/board.js";
import { byId, classes, h } from "../../shared/dom.js";
import { dateText, joinFacts } from "../../shared/facts.js";
import { isOthello } from "../../shared/points.js";
import { moveName } from "../../shared/review.js";
import { resultOf } from "../titles.js";
import { detach, isOnMainLine, lineThrough, makeMainLine, stepOf } from "../tree.js";
import { button, row, textField, textOf } from "./controls.js";

/** @import { App } from "../app.js" */
/** @import { TreeNode } from "../types.js" */

const FACTS = /** @type {const} */ (["black", "white", "event", "date", "result"]);
/** @type {Record<string, object>} What the engine made of a fact no longer holds once the fact is edited. */
const OUTDATED = { date: { iso_date: null }, result: { ending: null } };

/**
 * @param {App} app
 * @param {TreeNode} node
 */
function visit(app, node) {
  void app.attempt(() => app.goTo(node));
  revealBoard(byId("board"));
}

/** @param {App} app */
function lineOfMoves(app) {
  let number = 0;
  const moves = lineThrough(app.node).map((node) => {
    const { move, comment } = node.data;
    const isNumbered = move !== undefined && !(move === "pass" && isOthello(app.view));
    if (isNumbered) number++;
    const isFork = (node.parent?.children.length ?? 0) > 1;
    const look = classes("plain", node === app.node && "current", isFork && "fork", comment && "noted");
    const content = [isNumbered && h("small", {}, number), moveName(stepOf(node), app.words)];
    return button(content, () => visit(app, node), { class: look, tabindex: -1 });
  });
  return h(
    "div",
    { id: "line", class: "scrolls" },
    moves.length > 0 ? moves : h("p", { class: "faint" }, app.words.noMoves),
  );
}

/** @param {App} app */
function nextMoves(app) {
  const { node, words } = app;
  const choices = node.children.map((child) =>
    button(joinFacts(moveName(stepOf(child), words), child.data.label), () => visit(app, child)),
  );
  return (
    choices.length > 1 &&
    h("div", { id: "branches", class: "row" }, h("span", { class: "faint small" }, words.variations), choices)
  );
}

/** @param {App} app */
function deleteFromHere(app) {
  const { node, sheet } = app;
  if (!node.parent) return;
  const putBack = detach(node.parent, node);
  app.save();
  app.goTo(node.parent);
  const undo = () => {
    putBack();
    app.store.save(sheet);
    app.goTo(node);
  };
  app.notify({ text: app.words.deleted(moveName(stepOf(node), app.words)), undo });
}

/** @param {App} app */
export function treePanel(app) {
  const { node, words } = app;
  const { facts } = app.sheet;
  /** @param {() => unknown} change */
  const edit = (change) => {
    change();
    app.save();
    app.drawNow();
  };
  /** @type {(field: "comment" | "label", text: string) => void} */
  const setNote = (field, text) => edit(() => Object.assign(node.data, { [field]: text || undefined }));
  const factFields = FACTS.map((name) =>
    textField(words[name], facts[name], (text) =>
      edit(() => Object.assign(facts, { [name]: text || undefined }, OUTDATED[name])),
    ),
  );
  const players =
    (facts.black || facts.white) && `${facts.black || words.black} – ${facts.white || words.white}`;
  const heading = joinFacts(
    players,
    facts.event,
    dateText(facts.iso_date ?? facts.date ?? "", words),
    resultOf(facts, words),
  );
  return [
    h(
      "details",
      {},
      h("summary", { id: "facts" }, heading || app.sheet.fileName || words.gameFacts),
      h("div", { class: "fields" }, factFields),
    ),
    lineOfMoves(app),
    nextMoves(app),
    h("textarea", {
      id: "comment",
      rows: 2,
      placeholder: words.comment,
      "aria-label": words.comment,
      value: node.data.comment,
      oninput: (/** @type {Event} */ event) => setNote("comment", textOf(event)),
    }),
    row(
      h("input", {
        id: "label",
        placeholder: words.label,
        "aria-label": words.label,
        disabled: !node.data.move,
        value: node.data.label,
        oninput: (/** @type {Event} */ event) => setNote("label", textOf(event)),
      }),
      button(words.makeMainLine, () => edit(() => makeMainLine(node)), { disabled: isOnMainLine(node) }),
      button(words.deleteFromHere, () => deleteFromHere(app), { disabled: !node.parent }),
    ),
  ];
}
