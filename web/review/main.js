// The review page: moving about in it by pointer, key and address.

import { pointAt, revealBoard } from "../shared/board.js";
import { byId, render } from "../shared/dom.js";
import { moveAtClick } from "../shared/graph.js";
import { replaceAddress } from "../shared/history.js";
import { nextMistake } from "../shared/review.js";
import { drawHeading, drawPlace } from "./game.js";
import { drawIndex, returnToGame } from "./games.js";
import { gapsIn } from "./gaps.js";
import { addressOf, followLine, placeAt } from "./place.js";

/** @import { Move } from "../shared/types.js" */
/** @import { Place } from "./place.js" */

/** @type {import("./types.js").Collection} */
const collection = JSON.parse(byId("data").textContent);
const hasIndex = collection.games.length > 1;

/** @type {Place | undefined} None while the index is open. */
let shown;
let indexScroll = 0;

/** @param {Place} place */
function show(place) {
  shown = place;
  drawPlace(place, { onLine: (line) => show({ ...place, line }), onMove: pickMove });
  replaceAddress(addressOf(place));
}

/**
 * @param {Place} place
 * @param {number} index
 * @returns {Place}
 */
function atMove({ game }, index) {
  return { game, index: Math.max(0, Math.min(game.moves.length, index)), line: [] };
}

/**
 * The place one step further along the line's first branch.
 * @param {Place} place
 */
function furtherInLine(place) {
  const [step] = followLine(place).next;
  return step ? { ...place, line: [...place.line, step.move] } : place;
}

/**
 * @param {Place} place
 * @returns {Place}
 */
function endOfLine(place) {
  const further = furtherInLine(place);
  return further === place ? place : endOfLine(further);
}

/** @param {number} index */
function pickMove(index) {
  if (shown) show(atMove(shown, index));
  revealBoard(byId("board"));
}

/**
 * @param {Place} place
 * @param {Move | undefined} point
 */
function pickPoint(place, point) {
  const line = [...place.line, point ?? ""];
  if (followLine({ ...place, line }).taken.length === line.length) show({ ...place, line });
}

const isInLine = (/** @type {Place} */ place) => place.line.length > 0;

/** @type {Record<string, (place: Place) => Place>} */
const STEPS = {
  first: (place) => (isInLine(place) ? { ...place, line: place.line.slice(0, 1) } : atMove(place, 0)),
  back: (place) =>
    isInLine(place) ? { ...place, line: place.line.slice(0, -1) } : atMove(place, place.index - 1),
  next: (place) => (isInLine(place) ? furtherInLine(place) : atMove(place, place.index + 1)),
  last: (place) => (isInLine(place) ? endOfLine(place) : atMove(place, place.game.moves.length)),
  mistake: (place) => atMove(place, nextMistake(place.game, place.index) ?? place.index),
  best: (place) => {
    const move = place.game.moves.at(place.index);
    return move && !isInLine(place) ? { ...place, line: [move.best] } : place;
  },
  leave: (place) => atMove(place, place.index),
};

/** @type {Record<string, string>} */
const KEYS = {
  home: "first",
  arrowleft: "back",
  arrowright: "next",
  end: "last",
  m: "mistake",
  b: "best",
  escape: "leave",
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const step = KEYS[event.key.toLowerCase()];
  if (!shown || !step || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (step === "leave" && hasIndex && !isInLine(shown)) location.assign("#games");
  else show(STEPS[step](shown));
}

function showWhatIsAddressed() {
  const [left, place] = [shown, placeAt(location.hash, collection.games)];
  if (!left) indexScroll = window.scrollY;
  shown = place;
  byId("index").hidden = Boolean(place);
  byId("game").hidden = !place;
  if (place) {
    drawHeading(place.game);
    show(place);
    window.scrollTo(0, 0);
    byId("players").focus();
  } else {
    document.title = "monoku review";
    if (left) returnToGame(left.game, indexScroll);
  }
}

for (const button of document.querySelectorAll("nav button")) {
  button.addEventListener("click", () => shown && show(STEPS[button.id](shown)));
}
byId("board").onclick = (event) => shown && pickPoint(shown, pointAt(byId("board"), shown.game, event));
byId("graph").onclick = (event) => shown && pickMove(moveAtClick(byId("graph"), shown.game, event));
byId("to-index").hidden = !hasIndex;
document.onkeydown = onKey;
window.onhashchange = showWhatIsAddressed;
history.scrollRestoration = "manual";
render(byId(hasIndex ? "index-gaps" : "game-gaps"), gapsIn(collection));
drawIndex(collection);
showWhatIsAddressed();
