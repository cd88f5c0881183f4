// Games and rules in words.

import { endingText } from "../shared/facts.js";

/** @import { Facts, Words } from "./types.js" */

/**
 * Such as "Renju 15×15".
 * @param {{ game: string, size: number }} shape
 * @param {Words} words
 */
export function boardName({ game, size }, words) {
  return `${words.games[game]} ${size}×${size}`;
}

/**
 * The players, or else the file, or else the board.
 * @param {{ facts: Facts, fileName?: string }} sheet
 * @param {Words} words
 */
export function titleOf({ facts, fileName }, words) {
  if (facts.black || facts.white) return `${facts.black || words.black} – ${facts.white || words.white}`;
  return fileName ?? boardName(facts, words);
}

/**
 * An opening rule's name as players write it.
 * @param {string} rule
 */
export function ruleName(rule) {
  return rule === "rif" ? "RIF" : rule[0].toUpperCase() + rule.slice(1);
}

/**
 * @param {Facts} facts
 * @param {Words} words
 */
export function resultOf({ ending, result }, words) {
  return ending ? endingText(ending, null, words) : result;
}
