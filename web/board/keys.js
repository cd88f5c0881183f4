// The keys that work anywhere on the page.

import { byId } from "../shared/dom.js";
import { HelpDialog } from "./dialogs/help.js";
import { NewDialog } from "./dialogs/new.js";
import { OpenDialog } from "./dialogs/open.js";
import { SaveDialog } from "./dialogs/save.js";
import { TABS } from "./panels/header.js";

/** @import { App } from "./app.js" */

/**
 * Whether the focused element has its own use for the key.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target.matches("textarea, select, input:not([type=checkbox])")) return true;
  return (key === " " || key === "Enter") && target.matches("button, summary, input");
}

/**
 * @param {App} app
 * @returns {Record<string, (() => void) | undefined>}
 */
function keysOf(app) {
  const siblings = app.mode.ownView?.() ? [] : (app.node.parent?.children ?? []);
  // With no other variation to go to, these keys scroll the page as usual.
  const toSibling = (/** @type {number} */ offset) =>
    siblings.length > 1
      ? () => app.goTo(siblings[(siblings.indexOf(app.node) + offset + siblings.length) % siblings.length])
      : undefined;
  return {
    home: () => app.step("first"),
    arrowleft: () => app.step("back"),
    arrowright: () => app.step("next"),
    end: () => app.step("last"),
    arrowup: toSibling(-1),
    arrowdown: toSibling(1),
    n: () => app.showDialog(new NewDialog(app)),
    o: () => app.showDialog(new OpenDialog(app)),
    s: () => app.showDialog(new SaveDialog(app)),
    "?": () => app.showDialog(new HelpDialog(app)),
    "/": () => byId("typed").focus(),
    escape: () => app.notify(undefined),
    ...Object.fromEntries(TABS.map((name, index) => [index + 1, () => app.setMode(name)])),
    ...app.mode.keys,
  };
}

/** @param {App} app */
export function listenToKeys(app) {
  document.addEventListener("keydown", (event) => {
    if (app.dialog || event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
    if (isTaken(event)) {
      if (event.key === "Escape" && event.target instanceof HTMLElement) event.target.blur();
      return;
    }
    const action = keysOf(app)[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    void app.attempt(action);
  });
}
