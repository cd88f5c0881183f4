// The bar at the top, and the tabs.

import { h } from "../../shared/dom.js";
import { HelpDialog } from "../dialogs/help.js";
import { NewDialog } from "../dialogs/new.js";
import { OpenDialog } from "../dialogs/open.js";
import { SaveDialog } from "../dialogs/save.js";
import { SettingsDialog } from "../dialogs/settings.js";
import { button, toggle } from "./controls.js";

/** @import { App } from "../app.js" */

export const TABS = /** @type {const} */ (["analyse", "solve", "play", "review", "puzzles"]);

/** @param {App} app */
export function header(app) {
  const { words } = app;
  return [
    h(
      "h1",
      {},
      h("span", { class: "stone black" }),
      h("span", { class: "stone white" }),
      h("span", {}, "monoku"),
    ),
    button(words.new, () => app.showDialog(new NewDialog(app))),
    button(words.open, () => app.showDialog(new OpenDialog(app))),
    button(words.save, () => app.showDialog(new SaveDialog(app))),
    button("文A", () => app.showDialog(new SettingsDialog(app)), {
      "aria-label": words.settings,
      title: words.settings,
    }),
    button("?", () => app.showDialog(new HelpDialog(app)), { "aria-label": words.help, title: words.help }),
  ];
}

/** @param {App} app */
export function tabs(app) {
  return TABS.map((name) => toggle(app.words.tabs[name], name === app.modeName, () => app.setMode(name)));
}
