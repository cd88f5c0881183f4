// Choosing one of a file's games.

import { h } from "../../shared/dom.js";
import { dateText, joinFacts, matcherFor } from "../../shared/facts.js";
import { button, note, textOf } from "../panels/controls.js";
import { sheetOfTree } from "../records.js";
import { resultOf, titleOf } from "../titles.js";
import { lineThrough } from "../tree.js";

/** @import { App } from "../app.js" */
/** @import { Dialog, Tree } from "../types.js" */

const MAX_ROWS = 100;

/**
 * Shows a tree as a new sheet: a game at its end, and a library at its root.
 * @param {App} app
 * @param {Tree} tree
 * @param {string} [fileName]
 */
export function openTree(app, tree, fileName) {
  const sheet = sheetOfTree(app.monoku, tree, fileName);
  const hasVariations = tree.nodes.some((node, index) => node.parent !== index - 1);
  app.open(sheet, hasVariations ? sheet.root : lineThrough(sheet.root).at(-1));
  app.save();
}

/** @implements {Dialog} */
export class CollectionDialog {
  filter = "";

  /**
   * @param {App} app
   * @param {(Tree | { error: string })[]} games
   * @param {string[]} warnings
   * @param {string} [fileName]
   */
  constructor(app, games, warnings, fileName) {
    this.warnings = warnings;
    this.app = app;
    this.fileName = fileName;
    this.entries = games.map((game, index) => {
      const text =
        "error" in game ? game.error : joinFacts(game.black, game.white, game.event, game.date, game.result);
      return { number: index + 1, game, text };
    });
    this.faults = games.flatMap((game) => ("error" in game ? [game.error] : []));
    this.matches = this.entries;
  }

  title() {
    return joinFacts(this.fileName, this.app.words.gameCount(this.entries.length));
  }

  /** @param {CollectionDialog["entries"][number]} entry */
  #row({ number, game }) {
    const { app } = this;
    const { words } = app;
    if ("error" in game) return h("li", {}, h("p", { class: "bad entry" }, game.error));
    const facts = joinFacts(
      game.event,
      dateText(game.iso_date ?? game.date ?? "", words),
      resultOf(game, words),
      words.moveCount(game.nodes.length - 1),
    );
    const content = [h("b", {}, `${number}. ${titleOf({ facts: game }, words)}`), note(facts)];
    const open = () => {
      app.showDialog(undefined);
      openTree(app, game, this.fileName);
    };
    return h(
      "li",
      {},
      button(content, () => app.attempt(open), { class: "plain entry" }),
    );
  }

  content() {
    const { app, matches, faults } = this;
    const { words } = app;
    const oninput = (/** @type {Event} */ event) => {
      this.filter = textOf(event);
      const isMatch = matcherFor(this.filter);
      this.matches = this.entries.filter(({ number, text }) => isMatch(`${number} ${text}`));
      app.drawNow();
    };
    return [
      h("input", {
        type: "search",
        placeholder: words.filterGames,
        "aria-label": words.filterGames,
        value: this.filter,
        oninput,
      }),
      ...this.warnings.map((text) => h("p", { class: "bad" }, text)),
      faults.length > 0 && h("p", { class: "bad", role: "alert" }, words.unreadable(faults.length)),
      h(
        "ul",
        { id: "collection", class: "entries" },
        matches.slice(0, MAX_ROWS).map((entry) => this.#row(entry)),
      ),
      matches.length > MAX_ROWS && note(words.moreGames(matches.length - MAX_ROWS)),
    ];
  }
}
