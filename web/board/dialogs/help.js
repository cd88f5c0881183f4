// What the marks mean, and the keys.

import { h } from "../../shared/dom.js";
import { note } from "../panels/controls.js";

/** @import { App } from "../app.js" */
/** @import { Dialog } from "../types.js" */

const KEYS = /** @type {const} */ ([
  ["← → Home End", "step"],
  ["↑ ↓", "variation"],
  ["1 2 3 4 5", "tabs"],
  ["/", "type"],
  ["Tab", "cursor"],
  ["Space", "pause"],
  ["Enter", "best"],
  ["B", "line"],
  ["M", "mistake"],
  ["N O S", "files"],
]);

/** @implements {Dialog} */
export class HelpDialog {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  title() {
    return this.app.words.help;
  }

  content() {
    const { words, about } = this.app;
    const keys = KEYS.map(([keys, action]) =>
      h("tr", {}, h("td", { class: "lead" }, keys), h("td", {}, words.keys[action])),
    );
    return [
      ...words.helpText.map((text) => h("p", {}, text)),
      h("table", { class: "keys" }, h("tbody", {}, keys)),
      note(words.translationNote),
      note(`monoku ${about.version}`),
    ];
  }
}
