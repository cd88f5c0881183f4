// Saving the tree as a file, and copying a link to the position.

import { h } from "../../shared/dom.js";
import { isOthello } from "../../shared/points.js";
import { messageOf } from "../app.js";
import { linkTo } from "../link.js";
import { button, note, row } from "../panels/controls.js";
import { treeOfSheet } from "../records.js";

/** @import { App } from "../app.js" */
/** @import { Dialog } from "../types.js" */

/** Long enough for the browser to have begun the download. */
const DOWNLOAD_MS = 60_000;

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
function download(name, bytes) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
}

/** A page on disk gives only its file's name, since the folders are private and of no use to others. */
function pageAddress() {
  const { protocol, origin, pathname } = location;
  return protocol === "file:" ? pathname.slice(pathname.lastIndexOf("/") + 1) : origin + pathname;
}

/** @implements {Dialog} */
export class SaveDialog {
  /** @type {string[]} What came of the last button. */
  messages = [];
  hasFailed = false;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  title() {
    return this.app.words.saveAndShare;
  }

  /** @param {() => string[] | Promise<string[]>} task */
  async #report(task) {
    try {
      Object.assign(this, { messages: await task(), hasFailed: false });
    } catch (error) {
      Object.assign(this, { messages: [messageOf(error)], hasFailed: true });
    }
    this.app.redraw();
  }

  /** @param {string} format */
  #save(format) {
    const { monoku, sheet, words } = this.app;
    const { tree, dropsDecisions } = treeOfSheet(monoku, sheet);
    const { bytes, warnings } = monoku.ask({ do: "write", format, games: [tree] });
    const name = `${sheet.fileName?.replace(/\.\w+$/, "") ?? sheet.facts.game}.${format}`;
    download(name, bytes);
    return [words.savedAs(name), ...warnings, ...(dropsDecisions ? [words.dropsDecisions] : [])];
  }

  /** @param {string} text */
  async #copy(text) {
    // A page that is served without HTTPS has no clipboard. The field can still be copied by hand.
    if (!navigator.clipboard) throw new Error(this.app.words.cannotCopy);
    await navigator.clipboard.writeText(text);
    return [this.app.words.copied];
  }

  /**
   * @param {string} id
   * @param {string} label
   * @param {string} text
   */
  #copyable(id, label, text) {
    const onfocus = (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target).select();
    const field = h(
      "label",
      { class: "field grows" },
      h("span", {}, label),
      h("input", { id, readonly: true, value: text, onfocus }),
    );
    return row(
      field,
      button(this.app.words.copy, () => this.#report(() => this.#copy(text)), {
        "aria-label": `${this.app.words.copy}: ${label}`,
      }),
    );
  }

  content() {
    const { monoku, sheet, node, view, words } = this.app;
    const link = pageAddress() + linkTo(monoku, sheet, node);
    const moves = sheet.facts.start || view.line.length === 0 ? view.text : view.line.join(" ");
    return [
      row(
        button(words.saveAs("SGF"), () => this.#report(() => this.#save("sgf")), { class: "primary" }),
        !isOthello(view) && button(words.saveAs("RenLib"), () => this.#report(() => this.#save("lib"))),
      ),
      this.#copyable("link", words.link, link),
      this.#copyable("position", words.position, moves),
      h(
        "div",
        { id: "saved", role: "status", class: this.hasFailed ? "bad" : "" },
        this.messages.map((text) => h("p", {}, text)),
      ),
      note(words.keptInBrowser),
    ];
  }
}
