// Setting a position up, stone by stone. The engine judges it when it is done.

import { cellIndex, isOthello, isPoint } from "../../shared/points.js";
import { stoneIcon } from "../../shared/review.js";
import { button, note, row, select, toggle, verdict } from "../panels/controls.js";
import { newSheet } from "../sheet.js";

/** @import { Color } from "../../shared/types.js" */
/** @import { App } from "../app.js" */
/** @import { Mode, View } from "../types.js" */

/** @implements {Mode} */
export class Setup {
  /** The symbol that a click puts on a cell. */
  tool = "X";
  /** @type {View} */
  view;
  keys = { escape: () => this.app.setMode("analyse") };

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.view = app.view;
  }

  start() {
    const { view } = this.app;
    this.tool = "X";
    this.view = { ...view, legal: [], fouls: [], line: [], due: null, outcome: null, opening: null };
  }

  /**
   * @param {string} cells
   * @param {Color} [turn]
   */
  #set(cells, turn = this.view.turn) {
    const countOf = (/** @type {string} */ symbol) => cells.split(symbol).length - 1;
    this.view = { ...this.view, cells, turn, count: { black: countOf("X"), white: countOf("O") } };
    this.app.drawNow();
  }

  /** @param {string} point */
  choose(point) {
    const { view } = this;
    const isOnBoard = isPoint(point) && view.columns.includes(point[0]) && view.rows.includes(point.slice(1));
    if (!isOnBoard) return;
    const [cells, index] = [[...view.cells], cellIndex(view, point)];
    cells[index] = cells[index] === this.tool ? "-" : this.tool;
    this.#set(cells.join(""));
  }

  #finish() {
    const { game, size, cells, turn } = this.view;
    const { blocked, text } = this.app.monoku.ask({ do: "board", game, size, cells, turn });
    this.app.open(newSheet({ game, size, blocked, start: text }));
    this.app.save();
  }

  ownView() {
    return this.view;
  }

  panel() {
    const { app, view } = this;
    const { words } = app;
    /** @type {(symbol: string, content: import("../../shared/dom.js").Child[]) => import("../../shared/dom.js").Tag} */
    const tool = (symbol, content) =>
      toggle(content, this.tool === symbol, () => {
        this.tool = symbol;
        app.drawNow();
      });
    /** @type {[Color, string][]} */
    const turns = [
      ["black", words.black],
      ["white", words.white],
    ];
    return [
      verdict(words.setUp),
      row(
        tool("X", [stoneIcon("black", words), words.black]),
        tool("O", [stoneIcon("white", words), words.white]),
        tool("-", [words.erase]),
        isOthello(view) && tool("#", [words.block]),
      ),
      row(
        select(words.sideToMove, turns, view.turn, (turn) => this.#set(view.cells, turn)),
        button(words.clear, () => this.#set("-".repeat(view.cells.length))),
      ),
      row(
        button(words.done, () => app.attempt(() => this.#finish()), { class: "primary" }),
        button(words.cancel, () => app.setMode("analyse")),
      ),
      note(words.oldGameIsKept),
    ];
  }
}
