// Buttons and fields.

import { h } from "../../shared/dom.js";

/** @import { Child } from "../../shared/dom.js" */

/**
 * @param {Child | Child[]} content
 * @param {() => unknown} onclick
 * @param {Record<string, unknown>} [props]
 */
export function button(content, onclick, props = {}) {
  return h("button", { type: "button", onclick, ...props }, content);
}

/**
 * A button that is on or off.
 * @param {Child | Child[]} content
 * @param {boolean} isOn
 * @param {() => unknown} onclick
 * @param {Record<string, unknown>} [props]
 */
export function toggle(content, isOn, onclick, props = {}) {
  return button(content, onclick, { "aria-pressed": String(isOn), ...props });
}

/** @param {(Child | Child[])[]} children */
export function row(...children) {
  return h("div", { class: "row" }, ...children);
}

/** @param {Event} event */
export function textOf(event) {
  return /** @type {HTMLInputElement} */ (event.target).value;
}

/**
 * A labelled list to choose from.
 * @template T
 * @param {string} label
 * @param {[T, string][]} options Each value with its name.
 * @param {T} chosen
 * @param {(value: T) => void} onChange
 */
export function select(label, options, chosen, onChange) {
  const value = options.findIndex(([value]) => value === chosen);
  const onchange = (/** @type {Event} */ event) => onChange(options[Number(textOf(event))][0]);
  const items = options.map(([, name], index) => h("option", { value: index }, name));
  return h("label", { class: "field" }, h("span", {}, label), h("select", { value, onchange }, items));
}

/**
 * A labelled line of text.
 * @param {string} label
 * @param {string | undefined} value
 * @param {(text: string) => void} onInput
 */
export function textField(label, value, onInput) {
  const oninput = (/** @type {Event} */ event) => onInput(textOf(event));
  return h("label", { class: "field" }, h("span", {}, label), h("input", { value, oninput }));
}

/**
 * @param {Child} text
 * @param {Record<string, unknown>} [props]
 */
export function note(text, props = {}) {
  return h("p", { class: "faint small", ...props }, text);
}

/**
 * What a mode has found, which a screen reader says when it changes.
 * @param {Child} text
 * @param {string} [look]
 */
export function verdict(text, look = "") {
  return h("p", { id: "verdict", class: `verdict ${look}`, "aria-live": "polite" }, text);
}
