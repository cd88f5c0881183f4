// A game's date, result and opening, as people write them.

/** @import { Ending } from "./types.js" */
/** @import { SharedWords } from "./words.js" */

/**
 * Spells out an ISO day or month. Any other text stays as it is.
 * @param {string} date
 * @param {SharedWords} words
 */
export function dateText(date, words) {
  const time = Date.parse(date);
  if (!/^\d{4}-\d\d(-\d\d)?$/.test(date) || Number.isNaN(time)) return date;
  const day = date.length > "YYYY-MM".length ? "numeric" : undefined;
  return new Date(time).toLocaleDateString(words.locale, {
    year: "numeric",
    month: "long",
    day,
    timeZone: "UTC",
  });
}

/**
 * @param {Ending} ending
 * @param {number[] | null | undefined} count Othello: Black's and White's discs at the end, if they are known.
 * @param {SharedWords} words
 */
export function endingText({ winner, margin, forfeit }, count, words) {
  if (winner && forfeit) return words.winsByForfeit[forfeit](words[winner]);
  const outcome = winner ? words.wins(words[winner]) : words.draw;
  if (count) return `${outcome} ${Math.max(...count)}–${Math.min(...count)}`;
  return winner && margin ? words.winsBy(words[winner], margin) : outcome;
}

/** @param {{ id?: string | null, name: string | null } | null} opening */
export function openingText(opening) {
  return [opening?.id, opening?.name].filter(Boolean).join(" ");
}

/** @param {(string | false | null | undefined)[]} facts */
export function joinFacts(...facts) {
  return facts.filter(Boolean).join(" · ");
}

/**
 * Without case, accents or full-width forms.
 * @param {string} text
 */
function searchable(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

/**
 * A test of whether a text has all the words of `filter`, in any order.
 * @param {string} filter
 * @returns {(text: string) => boolean}
 */
export function matcherFor(filter) {
  const wanted = searchable(filter).split(/[\s,]+/);
  return (text) => {
    const plain = searchable(text);
    return wanted.every((word) => plain.includes(word));
  };
}
