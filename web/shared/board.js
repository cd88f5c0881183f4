// Drawing a board in SVG. One unit is one cell, and the top left cell has its centre at 0, 0.

import { classes, h, render } from "./dom.js";
import { cellIndex, columnName, isOthello, isPoint, placeOf, pointName, rowName } from "./points.js";

/** @import { Move, Shape } from "./types.js" */

/**
 * A coloured tile on an empty point.
 * @typedef {object} Mark
 * @property {Move} move
 * @property {string} label
 * @property {"best" | "good" | "other" | "played" | "offer"} kind
 * @property {boolean} [isProven]
 */

/**
 * @typedef {object} Picture
 * @property {Shape} shape
 * @property {string} cells From the top left: X is black, O is white and # is blocked.
 * @property {Move} [last]
 * @property {Move[]} [numbered] Stones that show their place in this list.
 * @property {Move[]} [fouls]
 * @property {Mark[]} [marks]
 * @property {Move[]} [dots] Points that may be played.
 * @property {{ move: Move, label: string }[]} [branches] The next moves of a tree.
 * @property {number} [area] The width of the central square that an opening rule allows.
 * @property {Move} [cursor]
 */

/** @param {Shape} shape */
function labelSize(shape) {
  return shape.size / (isOthello(shape) ? 32 : 36);
}

/** @param {Shape} shape */
function frameOf(shape) {
  const labels = labelSize(shape) * (isOthello(shape) ? 1.7 : 1.5);
  const rim = labelSize(shape) * (isOthello(shape) ? 0.7 : 0.4);
  return { start: -0.5 - labels, width: shape.size + labels + rim };
}

/**
 * @param {Shape} shape
 * @param {Move} point
 */
function moveTo(shape, point) {
  return `translate(${placeOf(shape, point).join(" ")})`;
}

/**
 * Browsers round the measures of tiny type, so text is set large and then scaled down.
 * @param {string | number} text
 * @param {number} size
 * @param {number[]} [centre]
 * @param {string} [look]
 */
function caption(text, size, centre = [0, 0], look = undefined) {
  const transform = `translate(${centre.join(" ")}) scale(${size / 100})`;
  return h("text", { class: look, transform, "font-size": 100 }, text);
}

/** @param {Shape} shape */
function starPoints(shape) {
  const { size } = shape;
  if (size < 8) return [];
  const inset = isOthello(shape) ? 1.5 : size < 13 ? 2 : 3;
  const lines = [inset, size - 1 - inset];
  const stars = lines.flatMap((x) => lines.map((y) => [x, y]));
  if (size % 2 === 1) stars.push([(size - 1) / 2, (size - 1) / 2]);
  return stars.map(([cx, cy]) => h("circle", { class: "star", cx, cy, r: size / 190 }));
}

/** @param {Shape} shape */
function grid(shape) {
  const { size } = shape;
  const { start, width } = frameOf(shape);
  const [first, last] = isOthello(shape) ? [-0.5, size - 0.5] : [0, size - 1];
  let lines = "";
  for (let line = first; line <= last; line++) lines += `M${line} ${first}V${last}M${first} ${line}H${last}`;
  const edge = (start - 0.5) / 2 + (isOthello(shape) ? 0 : 0.08);
  const labels = Array.from({ length: size }, (_, index) => [
    caption(columnName(index), labelSize(shape), [index, edge]),
    caption(rowName(shape, index), labelSize(shape), [edge, index]),
  ]);
  return h(
    "g",
    {},
    h("rect", { class: "frame", x: start, y: start, width, height: width, rx: size / 70 }),
    h("rect", { class: "field", x: first, y: first, width: last - first, height: last - first }),
    h("path", { class: "lines", d: lines, "stroke-width": size / 520 }),
    starPoints(shape),
    h("g", { class: "coordinates" }, labels.flat()),
  );
}

function shading() {
  /** @type {(id: string, light: string, dark: string) => import("./dom.js").Tag} */
  const gradient = (id, light, dark) =>
    h(
      "radialGradient",
      { id, cx: 0.35, cy: 0.3, r: 0.75 },
      h("stop", { offset: 0, "stop-color": light }),
      h("stop", { offset: 1, "stop-color": dark }),
    );
  return h(
    "defs",
    {},
    gradient("black-stone", "#4b4f54", "#08090a"),
    gradient("white-stone", "#fff", "#d9d8d2"),
  );
}

/** @param {Picture} picture */
function pieces({ shape, cells }) {
  return [...cells].map((cell, index) => {
    const [x, y] = [index % shape.size, Math.floor(index / shape.size)];
    if (cell === "#") return h("rect", { class: "blocked", x: x - 0.5, y: y - 0.5, width: 1, height: 1 });
    if (cell !== "X" && cell !== "O") return false;
    const color = cell === "X" ? "black" : "white";
    return h("circle", { class: `piece ${color}`, cx: x, cy: y, r: isOthello(shape) ? 0.42 : 0.46 });
  });
}

/** @param {Picture} picture */
function numbers({ shape, cells, numbered = [], last }) {
  return numbered.map((move, index) => {
    if (!isPoint(move)) return false;
    const ground = cells[cellIndex(shape, move)] === "X" ? "on-black" : "on-white";
    const look = classes("number", ground, move === last && "latest");
    const size = isOthello(shape) || index >= 99 ? 0.38 : 0.5;
    return caption(index + 1, size, placeOf(shape, move), look);
  });
}

/**
 * @param {Shape} shape
 * @param {Mark} mark
 */
function tile(shape, { move, label, kind, isProven }) {
  const half = isOthello(shape) ? 0.39 : 0.47;
  const fontSize = Math.min(isOthello(shape) ? 0.3 : 0.52, (2.8 * half) / Math.max(1, label.length));
  return h(
    "g",
    { class: classes("mark", kind, isProven && "proven"), transform: moveTo(shape, move), "data-move": move },
    h("rect", { x: -half, y: -half, width: 2 * half, height: 2 * half, rx: 0.14 }),
    caption(label, fontSize),
  );
}

/**
 * A branch under a score is only a ring round it.
 * @param {Picture} picture
 */
function branchMarks({ shape, branches = [], marks = [] }) {
  return branches.map(({ move, label }) => {
    if (!isPoint(move)) return false;
    const place = { class: "branch", transform: moveTo(shape, move), "data-move": move };
    if (marks.some((mark) => mark.move === move)) {
      const half = isOthello(shape) ? 0.42 : 0.48;
      return h("g", place, h("rect", { x: -half, y: -half, width: 2 * half, height: 2 * half, rx: 0.15 }));
    }
    const letters = [...label].slice(0, 4);
    const fontSize = Math.min(isOthello(shape) ? 0.3 : 0.46, 1 / Math.max(1, letters.length));
    const radius = label ? 0.34 : 0.17;
    return h("g", place, h("circle", { r: radius }), caption(letters.join(""), fontSize));
  });
}

/**
 * @param {Shape} shape
 * @param {number} width
 */
function allowedArea(shape, width) {
  const corner = (shape.size - width) / 2 - 0.5;
  return h("rect", { class: "area", x: corner, y: corner, width, height: width, rx: 0.15 });
}

/**
 * @param {Element} svg
 * @param {Picture} picture
 */
export function drawBoard(svg, picture) {
  const { shape, last, cursor, area, numbered = [], fouls = [], marks = [], dots = [] } = picture;
  const { start, width } = frameOf(shape);
  const at = (/** @type {Move} */ point) => ({ transform: moveTo(shape, point), "data-move": point });
  const dot = (/** @type {Move} */ point) => h("circle", { class: "dot", r: 0.09, ...at(point) });
  const cross = (/** @type {Move} */ point) =>
    h("path", { class: "foul", d: "M-.24 -.24l.48 .48m0 -.48l-.48 .48", ...at(point) });
  const tiles = marks.filter((mark) => isPoint(mark.move)).map((mark) => tile(shape, mark));

  svg.setAttribute("viewBox", `${start} ${start} ${width} ${width}`);
  svg.setAttribute("class", classes("board", isOthello(shape) ? "othello" : "five"));
  render(svg, [
    shading(),
    grid(shape),
    area !== undefined && allowedArea(shape, area),
    h("g", {}, pieces(picture)),
    h("g", {}, numbers(picture)),
    isPoint(last) && !numbered.includes(last) && h("circle", { class: "last", r: 0.11, ...at(last) }),
    h("g", {}, dots.filter(isPoint).map(dot)),
    h("g", {}, tiles),
    h("g", {}, branchMarks(picture)),
    // Fouls come late, so that no score hides one.
    h("g", {}, fouls.map(cross)),
    isPoint(cursor) && h("rect", { class: "cursor", x: -0.5, y: -0.5, width: 1, height: 1, ...at(cursor) }),
  ]);
}

/**
 * The point under the pointer, if it is on the board.
 * @param {Element} svg
 * @param {Shape} shape
 * @param {MouseEvent} event
 */
export function pointAt(svg, shape, event) {
  const box = svg.getBoundingClientRect();
  const { start, width } = frameOf(shape);
  const column = Math.round(start + (width * (event.clientX - box.left)) / box.width);
  const row = Math.round(start + (width * (event.clientY - box.top)) / box.height);
  const isInside = [column, row].every((line) => line >= 0 && line < shape.size);
  return isInside ? pointName(shape, column, row) : undefined;
}

/**
 * For a tap far down a narrow page, whose effect would not be seen.
 * @param {Element} svg
 */
export function revealBoard(svg) {
  const box = svg.getBoundingClientRect();
  if (box.top < 0 || box.bottom > window.innerHeight) svg.scrollIntoView({ block: "nearest" });
}
