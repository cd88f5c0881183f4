// What the board shows.

import { isOthello } from "../shared/points.js";

/** @import { Mark, Picture } from "../shared/board.js" */
/** @import { App } from "./app.js" */

/**
 * The offers that are on the board, or that the user is picking.
 * @param {App} app
 * @returns {Mark[]}
 */
function offerMarks({ view, offers }) {
  const points = view.due?.task === "keep" ? view.due.offers : offers;
  return (points ?? []).map((move, index) => ({
    move,
    kind: "offer",
    label: String.fromCharCode(65 + (index % 26)),
  }));
}

/**
 * @param {App} app
 * @returns {Picture}
 */
export function pictureOf(app) {
  const { mode, node, shownView: view } = app;
  /** @type {Picture} */
  const picture = {
    shape: view,
    cells: view.cells,
    last: view.line.findLast((move) => move !== "pass"),
    fouls: view.fouls.map((foul) => foul.move),
    dots: isOthello(view) ? view.legal : [],
    cursor: app.cursor,
  };
  if (mode.ownView?.()) return { ...picture, ...mode.picture?.() };

  const { marks = [], ...added } = mode.picture?.() ?? {};
  const offers = offerMarks(app);
  const isFork = node.children.length > 1 || node.children.some((child) => child.data.label);
  const branches = isFork ? node.children : [];
  return {
    ...picture,
    numbered: app.settings.numbers ? view.line.filter((move) => !isOthello(view) || move !== "pass") : [],
    area: view.due?.width ?? undefined,
    branches: branches.map(({ data }) => ({ move: data.move ?? "", label: data.label ?? "" })),
    marks: [
      ...marks.filter((mark) => !offers.some((offer) => offer.move === mark.move)),
      // An offer keeps its own colour, and shows its score if it has one.
      ...offers.map((offer) => ({
        ...offer,
        label: marks.find((mark) => mark.move === offer.move)?.label ?? offer.label,
      })),
    ],
    ...added,
  };
}
