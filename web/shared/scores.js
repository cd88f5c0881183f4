// Scores as text. They are discs in Othello, and a chance in percent in five in a row.

import { isOthello } from "./points.js";

/** @import { Shape } from "./types.js" */

/** @param {string | null} proof */
export function isProven(proof) {
  return proof === "exact" || proof === "outcome";
}

/**
 * @param {Shape} shape
 * @param {number} score
 * @param {string | null} proof
 */
export function scoreText(shape, score, proof) {
  const sign = proof === "exact" ? "=" : proof === "outcome" ? "!" : "";
  if (!isOthello(shape)) return `${score.toFixed(0)}%${sign}`;
  const discs = Math.abs(score).toFixed(isProven(proof) ? 0 : 1);
  return `${score < 0 && Number(discs) > 0 ? "−" : "+"}${discs}${sign}`;
}

/**
 * A score's text, cut to fit on a point.
 * @param {string} text
 */
export function scoreLabel(text) {
  return text.replace("%", "");
}
