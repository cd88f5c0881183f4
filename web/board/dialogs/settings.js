// The language, the colours and the move numbers.

import { h } from "../../shared/dom.js";
import { note, select } from "../panels/controls.js";
import { LANGUAGES } from "../words/index.js";

/** @import { App } from "../app.js" */
/** @import { Dialog } from "../types.js" */

/** @implements {Dialog} */
export class SettingsDialog {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  title() {
    return this.app.words.settings;
  }

  content() {
    const { app } = this;
    const { words, settings } = app;
    /** @type {[string, string][]} */
    const languages = Object.entries(LANGUAGES).map(([code, { languageName }]) => [code, languageName]);
    /** @type {[string, string][]} */
    const schemes = [
      ["light dark", words.automatic],
      ["light", words.light],
      ["dark", words.dark],
    ];
    /** @type {[boolean, string][]} */
    const numbers = [
      [false, words.hidden],
      [true, words.shown],
    ];
    return [
      h(
        "div",
        { class: "fields" },
        select(words.language, [["", words.automatic], ...languages], settings.language, (language) =>
          app.changeSettings({ language }),
        ),
        select(words.colours, schemes, settings.scheme, (scheme) => app.changeSettings({ scheme })),
        select(words.moveNumbers, numbers, settings.numbers, (numbers) => app.changeSettings({ numbers })),
      ),
      note(words.translationNote),
    ];
  }
}
