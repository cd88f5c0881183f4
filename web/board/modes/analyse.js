// Analyse: scores on the board that deepen for as long as the position stays.

import { h } from "../../shared/dom.js";
import { isOthello } from "../../shared/points.js";
import { lineMarks, lineScore, linesOf, linesTable, progressOf } from "../lines.js";
import { button, note, row, select, toggle } from "../panels/controls.js";
import { whereAt } from "../sheet.js";

/** @import { Picture } from "../../shared/board.js" */
/** @import { App } from "../app.js" */
/** @import { Scored } from "../lines.js" */
/** @import { Analysis, Mode } from "../types.js" */

const LINE_COUNTS = [1, 3, 5, 8, 12];
/** Advice on an opening has no iterations, so it is asked for again with more and more time. */
const ADVICE_SECONDS = [0.05, 0.5, 3, 15];
const MAX_BOOK_MOVES = 12;

/** @implements {Mode} */
export class Analyse {
  isPaused = false;
  isSearching = false;
  showsLine = false;
  /** @type {Analysis | undefined} */
  analysis;
  /** @type {Scored[]} */
  lines = [];
  /** @type {Scored[]} */
  book = [];
  keys = { " ": () => this.togglePause(), b: () => this.toggleLine(), enter: () => this.playBest() };
  /** @type {unknown} The position that the scores belong to. */
  #view;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  /** @param {AbortSignal} signal */
  async start(signal) {
    const { app } = this;
    if (this.#view !== app.view) Object.assign(this, { analysis: undefined, lines: [] });
    this.#view = app.view;
    this.isSearching = !this.isPaused && !app.view.outcome;
    const searching = this.isSearching && (app.view.due ? this.#advise(signal) : this.#search(signal));
    this.book = app.view.outcome ? [] : app.monoku.ask({ do: "book", ...app.where }).moves;
    await searching;
    this.isSearching = false;
  }

  /** @param {AbortSignal} signal */
  async #search(signal) {
    const { app } = this;
    const { legal } = app.view;
    const moves = isOthello(app.view)
      ? { multipv: legal.length, only: legal }
      : { multipv: app.settings.lines };
    const onProgress = (/** @type {Analysis} */ analysis) => {
      const isFirst = !this.analysis;
      Object.assign(this, { analysis, lines: linesOf(analysis) });
      if (isFirst) app.drawNow();
      else app.redraw();
    };
    onProgress(
      await app.search(
        { do: "analyze", ...app.where, ...moves, infinite: true, book: "none" },
        { signal, onProgress },
      ),
    );
  }

  /** @param {AbortSignal} signal */
  async #advise(signal) {
    const { app } = this;
    const where = whereAt(app.monoku, app.sheet, app.node);
    for (const time of ADVICE_SECONDS) {
      const { choices = [] } = await app.search(
        { do: "opening", ...where, time, multipv: app.settings.lines },
        { signal },
      );
      this.lines = choices.map(({ decision, score, winrate }) => ({ move: decision, score, winrate }));
      app.redraw();
    }
  }

  togglePause() {
    this.isPaused = !this.isPaused;
    this.app.restart();
  }

  toggleLine() {
    this.showsLine = !this.showsLine;
    this.app.drawNow();
  }

  playBest() {
    const best = this.lines.at(0)?.move;
    if (best) this.app.choose(best);
  }

  /** @returns {Partial<Picture>} */
  picture() {
    const { monoku, view, where, words } = this.app;
    const pv = this.lines.at(0)?.pv;
    if (this.showsLine && pv) {
      const end = monoku.ask({ do: "board", ...where, moves: [...(where.moves ?? []), ...pv] });
      const fouls = end.fouls.map((foul) => foul.move);
      return { cells: end.cells, numbered: pv, last: pv[0], fouls, dots: [], branches: [] };
    }
    const [decision, ...offers] = this.lines.at(0)?.move?.split(" ") ?? [];
    if (decision === "offer") {
      const unpicked = offers.filter((move) => !this.app.offers.includes(move));
      return { marks: unpicked.map((move) => ({ move, label: "✓", kind: "best" })) };
    }
    const points = this.lines.map((line) => ({ ...line, move: line.move?.replace(/^keep /, "") ?? null }));
    return { marks: lineMarks(view, points, words) };
  }

  #bookMoves() {
    const { app } = this;
    const { due, legal } = app.view;
    const isPlayable = (/** @type {string} */ move) => legal.includes(move) && (!due || due.task === "place");
    const moves = this.book.slice(0, MAX_BOOK_MOVES).map((line) => {
      const content = [h("b", {}, line.move), " ", lineScore(app.view, line, app.words)];
      return button(content, () => app.choose(line.move ?? ""), {
        class: "chip",
        disabled: !isPlayable(line.move ?? ""),
      });
    });
    return (
      moves.length > 0 &&
      h("div", { id: "book", class: "row" }, h("span", { class: "faint small" }, app.words.book), moves)
    );
  }

  panel() {
    const { app } = this;
    const { words, view } = app;
    const setCount = (/** @type {number} */ lines) => {
      app.changeSettings({ lines });
      app.restart();
    };
    const counts = LINE_COUNTS.map((count) => /** @type {[number, string]} */ ([count, String(count)]));
    const scale = isOthello(view) ? words.scoresAreDiscs : words.scoresAreChances;
    const legend = view.due ? words.scoresAreDeciders : scale(words[view.turn]);
    return [
      row(
        button(this.isPaused ? words.resume : words.pause, () => this.togglePause()),
        toggle(words.bestLine, this.showsLine, () => this.toggleLine()),
        !isOthello(view) && select(words.lineCount, counts, app.settings.lines, setCount),
      ),
      linesTable(view, this.lines, (step) => app.choose(step), words),
      h(
        "div",
        { class: "spread" },
        note(!view.outcome && legend),
        note(progressOf(this.analysis, words), { id: "progress", "aria-busy": String(this.isSearching) }),
      ),
      this.#bookMoves(),
    ];
  }
}
