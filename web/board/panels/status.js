// Whose turn it is, the opening's name, and the decision that an opening rule asks for.

import { h } from "../../shared/dom.js";
import { endingText, joinFacts, openingText } from "../../shared/facts.js";
import { isOthello } from "../../shared/points.js";
import { moveName, stoneIcon } from "../../shared/review.js";
import { mustPass } from "../sheet.js";
import { boardName, ruleName } from "../titles.js";
import { button, row } from "./controls.js";

/** @import { App } from "../app.js" */
/** @import { View, Words } from "../types.js" */

/**
 * @param {View} view
 * @param {Words} words
 */
export function outcomeText({ ending }, words) {
  return ending ? endingText(ending, null, words) : "";
}

/**
 * @param {View} view
 * @param {Words} words
 */
function turnText(view, words) {
  if (view.outcome) return [outcomeText(view, words)];
  if (view.due)
    return [
      stoneIcon(view.due.color, words),
      words.seatAs(words.seats[view.due.player], words[view.due.color]),
    ];
  return [stoneIcon(view.turn, words), (mustPass(view) ? words.mustPass : words.toMove)(words[view.turn])];
}

/**
 * @param {View} view
 * @param {Words} words
 */
function openingName({ opening }, words) {
  if (!opening?.id) return openingText(opening);
  const [kind, number] = [opening.id[0], Number(opening.id.slice(1))];
  return openingText({ ...opening, name: words.renjuOpenings[kind]?.split(" ")[number - 1] ?? opening.name });
}

/**
 * @param {App} app
 * @param {NonNullable<View["due"]>} due
 */
function decision(app, due) {
  const { words } = app;
  const picked = app.offers.length > 0 && words.picked(app.offers.length, due.count ?? 0);
  const buttons = due.words.map((word) => button(moveName(word, words), () => app.choose(word)));
  return h(
    "div",
    { id: "due", class: "card" },
    h("p", {}, words.tasks[due.task](due.width ?? due.count ?? 0), " ", picked),
    buttons.length > 0 && row(buttons),
  );
}

/** @param {App} app */
export function status(app) {
  const { words, sheet, shownView: view } = app;
  const rule = view === app.view && sheet.rule && ruleName(sheet.rule);
  const discs = (/** @type {"black" | "white"} */ color) =>
    h("span", {}, stoneIcon(color, words), view.count[color]);
  return [
    h(
      "div",
      { class: "turn" },
      h("h2", { id: "turn", "aria-live": "polite" }, turnText(view, words)),
      isOthello(view) && h("span", { id: "count" }, discs("black"), discs("white")),
    ),
    h(
      "p",
      { id: "about", class: "faint" },
      joinFacts(boardName(view, words), rule, openingName(view, words)),
    ),
    view.due && decision(app, view.due),
  ];
}
