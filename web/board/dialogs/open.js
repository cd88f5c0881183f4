// Opening a file, a pasted record, or one of the games that the browser has kept.

import { h } from "../../shared/dom.js";
import { joinFacts } from "../../shared/facts.js";
import { messageOf } from "../app.js";
import { openFile, openText } from "../files.js";
import { button, note, row, select, textOf } from "../panels/controls.js";
import { openStored } from "../resume.js";
import { boardOf, newSheet } from "../sheet.js";
import { titleOf } from "../titles.js";

/** @import { App } from "../app.js" */
/** @import { Summary } from "../store.js" */
/** @import { Dialog, Game } from "../types.js" */

/** @implements {Dialog} */
export class OpenDialog {
  text = "";
  /** @type {Game | undefined} */
  game;
  /** @type {string | undefined} */
  error;
  /** @type {Summary[]} */
  stored = [];

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    void this.#run(() => this.#list());
  }

  title() {
    return this.app.words.open;
  }

  /** @param {() => Promise<unknown>} task It may return an error's text. */
  async #run(task) {
    const outcome = await task().catch(messageOf);
    this.error = typeof outcome === "string" ? outcome : undefined;
    this.app.redraw();
  }

  async #list() {
    this.stored = await this.app.store.list();
  }

  /** @param {Summary} summary */
  async #remove(summary) {
    const { app } = this;
    if (!confirm(app.words.confirmDelete(titleOf(summary, app.words)))) return;
    if (summary.id === app.sheet.id) {
      app.open(newSheet(boardOf(app.sheet)));
      app.showDialog(this);
    }
    await app.store.remove(summary.id);
    await this.#list();
  }

  /** @param {Summary} summary */
  #storedRow(summary) {
    const { app } = this;
    const { words } = app;
    const title = titleOf(summary, words);
    const changed = new Date(summary.changed).toLocaleString(words.locale, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const facts = joinFacts(summary.firstMoves.join(" "), words.moveCount(summary.moves), changed);
    return h(
      "li",
      { class: summary.id === app.sheet.id ? "current" : "" },
      button([h("b", {}, title), note(facts)], () => this.#run(() => openStored(app, summary.id)), {
        class: "plain entry",
      }),
      button(words.delete, () => this.#run(() => this.#remove(summary)), {
        "aria-label": `${words.delete}: ${title}`,
      }),
    );
  }

  content() {
    const { app } = this;
    const { words } = app;
    const onFile = (/** @type {Event} */ event) => {
      const input = /** @type {HTMLInputElement} */ (event.target);
      const file = input.files?.[0];
      if (file) void this.#run(() => openFile(app, file, this.game));
      // The same file may be chosen again once it has been mended.
      input.value = "";
    };
    const oninput = (/** @type {Event} */ event) => {
      this.text = textOf(event);
      app.drawNow();
    };
    const setGame = (/** @type {Game | undefined} */ game) => {
      this.game = game;
      app.drawNow();
    };
    /** @type {[Game, string][]} */
    const games = app.about.games.map(({ name }) => [name, words.games[name]]);
    return [
      h("textarea", {
        id: "pasted",
        rows: 3,
        placeholder: words.pasteHere,
        "aria-label": words.pasteHere,
        value: this.text,
        oninput,
      }),
      row(
        button(words.openText, () => this.#run(() => openText(app, this.text, this.game)), {
          class: "primary",
          disabled: !this.text.trim(),
        }),
        button(words.chooseFile, () => document.getElementById("file")?.click()),
        app.collection && button(app.collection.title(), () => app.showDialog(app.collection)),
        h("input", { id: "file", type: "file", hidden: true, onchange: onFile }),
      ),
      row(select(words.game, [[undefined, words.automatic], ...games], this.game, setGame)),
      this.error && h("p", { class: "bad", role: "alert" }, this.error),
      note(words.formats),
      this.stored.length > 0 && h("h3", {}, words.yourGames),
      h(
        "ul",
        { id: "stored", class: "entries" },
        this.stored.map((summary) => this.#storedRow(summary)),
      ),
    ];
  }
}
