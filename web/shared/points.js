// Where a named point lies on a board as it is drawn.

/** @import { Move, Shape } from "./types.js" */

/** @param {{ game: string }} shape */
export function isOthello(shape) {
  return shape.game === "othello";
}

/** @param {number} column */
export function columnName(column) {
  return String.fromCharCode("a".charCodeAt(0) + column);
}

/**
 * Othello counts its rows from the top, and five in a row from the bottom.
 * @param {Shape} shape
 * @param {number} row
 */
export function rowName(shape, row) {
  return isOthello(shape) ? row + 1 : shape.size - row;
}

/**
 * The name of the point at a column and a row, both counted from 0 at the top left.
 * @param {Shape} shape
 * @param {number} column
 * @param {number} row
 */
export function pointName(shape, column, row) {
  return columnName(column) + rowName(shape, row);
}

/**
 * The reverse of `pointName`.
 * @param {Shape} shape
 * @param {Move} point
 * @returns {[number, number]}
 */
export function placeOf(shape, point) {
  const number = Number(point.slice(1));
  return [point.charCodeAt(0) - "a".charCodeAt(0), isOthello(shape) ? number - 1 : shape.size - number];
}

/**
 * The place of a point among a board's cells.
 * @param {Shape} shape
 * @param {Move} point
 */
export function cellIndex(shape, point) {
  const [column, row] = placeOf(shape, point);
  return row * shape.size + column;
}

/**
 * @param {string | null | undefined} move
 * @returns {move is Move}
 */
export function isPoint(move) {
  return /^[a-z]\d+$/.test(move ?? "");
}
