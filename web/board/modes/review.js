// Review: a score for every move of the current line, as a graph and a table.

import { revealBoard } from "../../shared/board.js";
import { byId, h } from "../../shared/dom.js";
import { choiceMarks, legendOf, nextMistake, sentenceOn, verdictOn } from "../../shared/review.js";
import { reviewTable } from "../../shared/table.js";
import { button, note, row, select, verdict } from "../panels/controls.js";
import { whereAt } from "../sheet.js";
import { lineThrough, movesOf, nodesAlong, pathTo, stepOf } from "../tree.js";

/** @import { Review } from "../../shared/types.js" */
/** @import { App } from "../app.js" */
/** @import { Mode } from "../types.js" */

const SECONDS = [0.05, 0.25, 1, 4];
/** The shell solves from 20 empty squares. In a browser that would take most of a quick review's time. */
const EXACT_EMPTIES = 16;

/** @implements {Mode} */
export class ReviewMode {
  /** @type {{ stop: AbortController, done: number, total: number } | undefined} */
  running;
  keys = { m: () => this.#toNextMistake(), b: () => this.#followBest(), escape: () => this.#backToGame() };

  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  /** A review goes on while the user steps through the game, so there is nothing to start for a position. */
  start() {}

  leave() {
    this.running?.stop.abort();
  }

  begin() {
    void this.app.attempt(() => this.#run());
  }

  async #run() {
    const { app } = this;
    const { sheet } = app;
    const line = lineThrough(app.node);
    const running = { stop: new AbortController(), done: 0, total: 0 };
    const onProgress = (/** @type {{ done: number, total: number }} */ progress) => {
      Object.assign(running, progress);
      app.redraw();
    };
    const where = whereAt(app.monoku, sheet, line[line.length - 1]);
    this.running = running;
    app.drawNow();
    try {
      const request = { ...where, time: app.settings.reviewSeconds, exact: EXACT_EMPTIES };
      const report = await app.monoku.search(
        { do: "review", ...request },
        { signal: running.stop.signal, onProgress },
      );
      // A review that was cut short does not replace a whole one.
      if (report.moves.length === 0 || (report.interrupted && sheet.review)) return;
      sheet.review = { steps: line.map(stepOf), report };
      app.store.save(sheet);
      const turningPoint = report.moves.findIndex((move) => move.number === report.turning_point);
      if (!running.stop.signal.aborted) this.#goToMove(Math.max(0, turningPoint));
    } finally {
      this.running = undefined;
    }
  }

  /** The review, with the nodes of its line, unless some of them have been deleted. */
  get #review() {
    const { review, root } = this.app.sheet;
    const nodes = review ? nodesAlong(root, review.steps) : [];
    return review && nodes.length === review.steps.length ? { report: review.report, nodes } : undefined;
  }

  /**
   * The index of the move that is played from the last position which the board shares with the game.
   * @returns {{ index: number, isInGame: boolean }}
   */
  get #place() {
    const { report, nodes = [] } = this.#review ?? {};
    const path = pathTo(this.app.node);
    const shared = path.filter((node, depth) => node === nodes[depth]);
    const plies = movesOf(shared).length;
    const index = report?.moves.filter((move) => move.ply <= plies).length ?? 0;
    return { index, isInGame: shared.length === path.length };
  }

  /** The reviewed move that was played in the position on the board. */
  get #move() {
    const { index, isInGame } = this.#place;
    const move = this.#review?.report.moves.at(index);
    return isInGame && move?.ply === movesOf(pathTo(this.app.node)).length + 1 ? move : undefined;
  }

  /** @param {number} index */
  #goToMove(index) {
    const review = this.#review;
    if (!review) return;
    const { report, nodes } = review;
    const ply = report.moves.at(index)?.ply;
    const before = ply ? nodes.filter((node) => node.data.move)[ply - 1].parent : nodes.at(-1);
    // Stepping on from there is to follow the game.
    for (const node of nodes) if (node.parent) node.parent.visited = node;
    if (before) this.app.goTo(before);
  }

  /** @param {number} index */
  #pick(index) {
    this.#goToMove(index);
    revealBoard(byId("board"));
  }

  #backToGame() {
    this.#goToMove(this.#place.index);
  }

  #toNextMistake() {
    const report = this.#review?.report;
    const index = report && nextMistake(report, this.#place.index);
    if (index !== undefined) this.#pick(index);
  }

  #followBest() {
    const move = this.#move;
    if (move) this.choose(move.best);
  }

  /**
   * A scored move brings its whole line into the tree, so that the user can step through it.
   * @param {string} step
   */
  choose(step) {
    const move = this.#move;
    const choice = move?.choices.find((choice) => choice.move === step);
    if (choice?.pv && step !== move?.move && !this.app.view.due) this.app.addLine(choice.pv);
    this.app.play(step);
  }

  picture() {
    const [report, move] = [this.#review?.report, this.#move];
    return report && move ? { marks: choiceMarks(report, move), branches: [] } : {};
  }

  graph() {
    const report = this.#review?.report;
    return (
      report && {
        report,
        current: this.#place.index,
        onPick: (/** @type {number} */ index) => this.#pick(index),
      }
    );
  }

  #controls() {
    const { app, running } = this;
    const { words } = app;
    if (running) {
      const bar = h("progress", {
        max: Math.max(1, running.total),
        value: running.done,
        "aria-label": words.tabs.review,
      });
      return row(
        bar,
        button(words.stop, () => running.stop.abort()),
      );
    }
    /** @type {[number, string][]} */
    const times = SECONDS.map((seconds) => [seconds, words.seconds(seconds)]);
    const isEmpty = movesOf(lineThrough(app.node)).length === 0;
    return row(
      button(this.#review ? words.reviewAgain : words.reviewGame, () => this.begin(), {
        class: this.#review ? "" : "primary",
        disabled: isEmpty,
      }),
      select(words.timePerMove, times, app.settings.reviewSeconds, (reviewSeconds) =>
        app.changeSettings({ reviewSeconds }),
      ),
    );
  }

  /** @param {Review} report */
  #findings(report) {
    const { words } = this.app;
    const [move, { index, isInGame }] = [this.#move, this.#place];
    return [
      verdict(move ? sentenceOn(report, move, words) : !isInGame && words.inVariation, "plain"),
      row(
        button(words.nextMistake, () => this.#toNextMistake(), {
          disabled: nextMistake(report, -1) === undefined,
        }),
        isInGame
          ? button(words.bestLine, () => this.#followBest(), { disabled: !move })
          : button(words.backToGame, () => this.#backToGame()),
      ),
      h(
        "div",
        { id: "list", class: "scrolls" },
        reviewTable(report, index, (index) => this.#pick(index), words),
      ),
      h("p", {}, verdictOn(report, words)),
      note(legendOf(report, words)),
    ];
  }

  panel() {
    const report = this.#review?.report;
    return [...(report ? this.#findings(report) : [note(this.app.words.reviewIntro)]), this.#controls()];
  }
}
