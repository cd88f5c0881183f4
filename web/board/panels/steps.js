// The controls under the board.

import { h } from "../../shared/dom.js";
import { button, textOf } from "./controls.js";

/** @import { App } from "../app.js" */

const STEPS = /** @type {const} */ ([
  ["first", "«"],
  ["back", "‹"],
  ["next", "›"],
  ["last", "»"],
]);

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 */
function onTypedKey(app, event) {
  const text = textOf(event).normalize("NFKC").trim().toLowerCase();
  if (event.key !== "Enter" || event.isComposing || !text) return;
  /** @type {HTMLInputElement} */ (event.target).value = "";
  app.choose(text);
}

/** @param {App} app */
export function stepButtons(app) {
  const { words } = app;
  const steps = STEPS.map(([step, sign]) =>
    button(sign, () => app.attempt(() => app.step(step)), {
      class: "sign",
      "aria-label": words.steps[step],
      title: words.steps[step],
    }),
  );
  const canPass = app.shownView.legal.includes("pass");
  return [
    ...steps,
    button(words.passButton, () => app.choose("pass"), { disabled: !canPass }),
    h("input", {
      id: "typed",
      class: "keys",
      placeholder: words.typeAMove,
      "aria-label": words.typeAMove,
      autocomplete: "off",
      spellcheck: "false",
      onkeydown: (/** @type {KeyboardEvent} */ event) => onTypedKey(app, event),
    }),
  ];
}
