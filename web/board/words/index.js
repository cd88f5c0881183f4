// Choosing the language.

import { en } from "./en.js";
import { ja } from "./ja.js";
import { ko } from "./ko.js";
import { zh } from "./zh.js";

/** @type {Record<string, import("./en.js").Words>} */
export const LANGUAGES = { en, ja, zh, ko };

/** @param {string} chosen A language's code, or empty for the first of the browser's that the page has. */
export function wordsFor(chosen) {
  const codes = [chosen, ...navigator.languages].map((code) => code.split("-")[0]);
  return LANGUAGES[codes.find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en"];
}
