// Choosing a game, a board and an opening rule.

import { h } from "../../shared/dom.js";
import { isOthello } from "../../shared/points.js";
import { messageOf } from "../app.js";
import { randomSeed } from "../modes/play.js";
import { button, note, row, select } from "../panels/controls.js";
import { newSheet } from "../sheet.js";
import { ruleName } from "../titles.js";

/** @import { App } from "../app.js" */
/** @import { Dialog, Game, ModeName } from "../types.js" */

/** @implements {Dialog} */
export class NewDialog {
  hasBlocks = false;
  error = "";

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.game = app.sheet.facts.game;
    this.size = app.sheet.facts.size;
    this.rule = app.sheet.rule;
  }

  title() {
    return this.app.words.newGame;
  }

  /** @param {Partial<Pick<NewDialog, "game" | "size" | "rule" | "hasBlocks">>} changes */
  #change(changes) {
    Object.assign(this, changes, { error: "" });
    this.app.drawNow();
  }

  /** The opening rules that the engine allows on the chosen board. */
  #rules() {
    if (isOthello(this)) return [];
    return this.app.about.opening_rules
      .filter((rule) => rule.sizes.includes(this.size))
      .map((rule) => rule.name);
  }

  /** @param {ModeName} mode */
  #begin(mode) {
    const { app, game, size } = this;
    const rule = this.#rules().find((name) => name === this.rule);
    try {
      const blocks = this.hasBlocks ? { blocked: /** @type {const} */ ("random"), seed: randomSeed() } : {};
      const { blocked } = app.monoku.ask({ do: "board", game, size, ...blocks });
      app.open({ ...newSheet({ game, size, blocked }, rule), isPlayed: mode === "play" }, undefined, mode);
    } catch (error) {
      this.error = messageOf(error);
      app.drawNow();
    }
  }

  content() {
    const { app } = this;
    const { words, about } = app;
    const kindOf = (/** @type {Game} */ game) =>
      about.games.find(({ name }) => name === game) ?? about.games[0];
    const setGame = (/** @type {Game} */ game) =>
      this.#change({ game, size: kindOf(game).usual_size, hasBlocks: false });
    const setUpThis = () => {
      app.showDialog(undefined);
      app.setMode("setup");
    };
    /** @type {[Game, string][]} */
    const games = about.games.map(({ name }) => [name, words.games[name]]);
    /** @type {[number, string][]} */
    const sizes = kindOf(this.game).sizes.map((size) => [size, `${size}×${size}`]);
    /** @type {[string | undefined, string][]} */
    const rules = this.#rules().map((rule) => [rule, ruleName(rule)]);
    const rule = rules.find(([name]) => name === this.rule)?.[0];
    /** @type {[boolean, string][]} */
    const blocks = [
      [false, words.none],
      [true, words.random],
    ];
    return [
      h(
        "div",
        { class: "fields" },
        select(words.game, games, this.game, setGame),
        select(words.size, sizes, this.size, (size) => this.#change({ size })),
        isOthello(this)
          ? select(words.blockedSquares, blocks, this.hasBlocks, (hasBlocks) => this.#change({ hasBlocks }))
          : select(words.openingRule, [[undefined, words.none], ...rules], rule, (rule) =>
              this.#change({ rule }),
            ),
      ),
      this.error && h("p", { class: "bad", role: "alert" }, this.error),
      row(
        button(words.tabs.analyse, () => this.#begin("analyse"), { class: "primary" }),
        button(words.playEngine, () => this.#begin("play")),
        button(words.setUp, () => this.#begin("setup")),
      ),
      row(button(words.editPosition, setUpThis)),
      note(words.oldGameIsKept),
    ];
  }
}
