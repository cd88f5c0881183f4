// Choosing a point of the board, with the pointer or with the keyboard's cursor.

import { pointAt } from "../shared/board.js";
import { byId } from "../shared/dom.js";
import { placeOf, pointName } from "../shared/points.js";

/** @import { App } from "./app.js" */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Adds a point to the offers or takes it out again, and makes the offer once there are enough.
 * @param {App} app
 * @param {string} point
 * @param {number} count
 */
function pickOffer(app, point, count) {
  const others = app.offers.filter((offer) => offer !== point);
  const offers = others.length < app.offers.length ? others : [...others, point];
  if (offers.length === count) app.choose(`offer ${offers.join(" ")}`);
  else app.offers = offers;
  app.drawNow();
}

/**
 * @param {App} app
 * @param {string} point
 */
function pickPoint(app, point) {
  const { due, legal, fouls } = app.shownView;
  const isPlayable = legal.includes(point) || (!due && fouls.some((foul) => foul.move === point));
  if (!isPlayable && app.modeName !== "setup") return;
  if (due?.task === "offer" || due?.task === "swap-or-offer") pickOffer(app, point, due.count ?? 1);
  else app.choose(due?.task === "keep" ? `keep ${point}` : point);
}

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 */
function onBoardKey(app, event) {
  const { cursor, shownView: view } = app;
  const arrow = ARROWS[event.key];
  if (!cursor || event.altKey || event.ctrlKey || event.metaKey) return;
  if (arrow) {
    const [column, row] = placeOf(view, cursor).map((line, axis) =>
      Math.max(0, Math.min(view.size - 1, line + arrow[axis])),
    );
    app.cursor = pointName(view, column, row);
  } else if (event.key === "Enter" || event.key === " ") {
    pickPoint(app, cursor);
  } else if (event.key === "Escape") {
    byId("board").blur();
  } else {
    return;
  }
  event.preventDefault();
  event.stopPropagation();
  app.drawNow();
}

/** @param {App} app */
export function listenToBoard(app) {
  const board = byId("board");
  const setCursor = (/** @type {string | undefined} */ cursor) => {
    app.cursor = cursor;
    app.redraw();
  };
  board.onclick = (event) => {
    setCursor(undefined);
    const point = pointAt(board, app.shownView, event);
    if (point) pickPoint(app, point);
  };
  // Only the keyboard brings the cursor. After a click the arrows go on stepping through the game.
  board.onfocus = () => {
    const middle = Math.floor(app.shownView.size / 2);
    if (board.matches(":focus-visible")) setCursor(pointName(app.shownView, middle, middle));
  };
  board.onblur = () => setCursor(undefined);
  board.onkeydown = (event) => onBoardKey(app, event);
}
