// Drawing the whole page from the app's state.

import { drawBoard } from "../shared/board.js";
import { byId, classes, h, render, revealCurrentRow } from "../shared/dom.js";
import { drawGraph, moveAtClick } from "../shared/graph.js";
import { button } from "./panels/controls.js";
import { header, tabs } from "./panels/header.js";
import { status } from "./panels/status.js";
import { stepButtons } from "./panels/steps.js";
import { treePanel } from "./panels/variations.js";
import { pictureOf } from "./picture.js";
import { titleOf } from "./titles.js";

/** @import { App } from "./app.js" */

/** @type {import("./types.js").TreeNode | undefined} The lists follow the position only when it changes. */
let revealedNode;

/** @param {App} app */
function drawModeGraph(app) {
  const [svg, graph] = [byId("graph"), app.mode.graph?.()];
  svg.toggleAttribute("hidden", !graph);
  if (!graph) return;
  svg.setAttribute("aria-label", app.words.graph);
  svg.onclick = (event) => graph.onPick(moveAtClick(svg, graph.report, event));
  drawGraph(svg, graph.report, graph.current);
}

/** @param {App} app */
function drawNotice(app) {
  const { notice, words } = app;
  const close = () => app.notify(undefined);
  const undo = () => {
    close();
    notice?.undo?.();
  };
  render(byId("notice"), [
    notice &&
      h(
        "div",
        { class: classes("notice", notice.isError && "error") },
        h("p", { class: "comment" }, notice.text),
        notice.undo && button(words.undo, undo),
        button("×", close, { "aria-label": words.close }),
      ),
  ]);
}

/** @param {App} app */
function drawDialog(app) {
  const element = /** @type {HTMLDialogElement} */ (byId("dialog"));
  const { dialog, words } = app;
  if (!dialog) {
    element.close();
    render(element, []);
    return;
  }
  const closer = button("×", () => app.showDialog(undefined), { class: "close", "aria-label": words.close });
  render(element, [
    h("div", { class: "card" }, h("h2", { id: "dialog-title" }, dialog.title()), dialog.content(), closer),
  ]);
  if (!element.open) element.showModal();
}

/** @param {App} app */
export function drawPage(app) {
  const { words, mode } = app;
  const showsTree = !mode.ownView?.();
  document.documentElement.lang = words.locale;
  document.documentElement.style.colorScheme = app.settings.scheme;
  document.title = `${titleOf(app.sheet, words)} – monoku`;

  byId("board").setAttribute("aria-label", words.boardHelp);
  drawBoard(byId("board"), pictureOf(app));
  render(byId("cursor"), [app.cursor]);
  render(byId("header"), header(app));
  render(byId("steps"), stepButtons(app));
  render(byId("status"), status(app));
  render(byId("tabs"), tabs(app));
  render(byId("panel"), [h("div", { id: app.modeName, class: "stack" }, mode.panel())]);
  drawModeGraph(app);
  byId("tree").hidden = !showsTree;
  render(byId("tree"), showsTree ? treePanel(app) : []);
  drawNotice(app);
  drawDialog(app);

  if (revealedNode !== app.node) document.querySelectorAll("#side .scrolls").forEach(revealCurrentRow);
  revealedNode = app.node;
}
