// The index of games.

import { byId, h, render } from "../shared/dom.js";
import { joinFacts, matcherFor, openingText } from "../shared/facts.js";
import { dateOf, resultOf, titleOf } from "./heading.js";
import { gameAddress } from "./place.js";

/** @import { Collection, PageGame } from "./types.js" */

/** @param {number} count */
export function countOfGames(count) {
  return count === 1 ? "1 game" : `${count} games`;
}

/**
 * @param {PageGame} game
 * @param {Collection} collection
 */
function gameRow(game, { files }) {
  const href = gameAddress(game);
  const facts = joinFacts(game.event, dateOf(game), files.length > 1 && files[game.file - 1]);
  const { black, white } = game.total_loss;
  return h(
    "tr",
    { onclick: () => location.assign(href) },
    h("td", { class: "figure faint" }, game.number),
    h("td", { class: "players" }, h("a", { href }, titleOf(game)), h("div", { class: "faint small" }, facts)),
    h("td", {}, resultOf(game)),
    h("td", {}, openingText(game.opening)),
    h("td", { "data-label": "Loss" }, `${black.toFixed(1)} / ${white.toFixed(1)}`),
    h("td", { "data-label": "Turning point" }, game.turning_point),
    game.interrupted && h("td", { class: "bad" }, "interrupted"),
  );
}

/** @param {Collection} collection */
export function drawIndex(collection) {
  const { games, files } = collection;
  byId("index-title").textContent = countOfGames(games.length);
  render(
    byId("games"),
    games.map((game) => gameRow(game, collection)),
  );

  const rows = [...byId("games").children];
  const texts = games.map((game) => {
    const facts = [game.black, game.white, game.event, game.date, dateOf(game), resultOf(game)];
    return joinFacts(...facts, openingText(game.opening), files.length > 1 && files[game.file - 1]);
  });
  const filter = /** @type {HTMLInputElement} */ (byId("filter"));
  const applyFilter = () => {
    const matches = texts.map(matcherFor(filter.value));
    for (const [index, row] of rows.entries()) row.toggleAttribute("hidden", !matches[index]);
    byId("no-match").hidden = matches.includes(true);
  };
  filter.oninput = applyFilter;
  // A browser may fill the field in again after a reload.
  window.addEventListener("pageshow", applyFilter);
}

/**
 * Puts the reader back at the game that was open.
 * @param {PageGame} game
 * @param {number} scrolled How far down the index was when the reader left it.
 */
export function returnToGame(game, scrolled) {
  const link = /** @type {HTMLElement} */ (byId("games").querySelector(`a[href="${gameAddress(game)}"]`));
  window.scrollTo(0, scrolled);
  link.focus();
}
