// Puzzles: the user finds the right moves, and the engine defends and refutes.

import { moveName } from "../../shared/review.js";
import { button, note, row, select, verdict } from "../panels/controls.js";
import { newSheet, whereAfter } from "../sheet.js";
import { lineThrough, movesOf } from "../tree.js";
import { newPuzzles, puzzlesIn } from "./puzzle-source.js";

/** @import { Picture } from "../../shared/board.js" */
/** @import { App } from "../app.js" */
/** @import { Mode, Step, View } from "../types.js" */

/** @typedef {Awaited<ReturnType<typeof puzzlesIn>>[number]} Puzzle */

/**
 * The user's try at one puzzle.
 * @typedef {object} Attempt
 * @property {Puzzle} puzzle
 * @property {string[]} moves The right answers so far, and the replies to them.
 * @property {string[]} line What is shown after those: an answer being judged, a refutation or the solution.
 * @property {"asking" | "judging" | "right" | "wrong" | "unknown" | "solved" | "shown"} state
 * @property {boolean} isClean No wrong answer was given, and the solution was not shown.
 * @property {View} view
 */

/** @implements {Mode} */
export class Puzzles {
  /** @type {Puzzle[]} Those that are still to come. */
  queue = [];
  /** @type {Attempt | undefined} */
  attempt;
  /** @type {"idle" | "searching" | "none"} */
  search = "idle";
  tally = { solved: 0, asked: 0 };

  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  start() {
    Object.assign(this, { queue: [], attempt: undefined, search: "idle" });
  }

  /** @param {(signal: AbortSignal) => Promise<Puzzle[]>} find */
  #find(find) {
    this.search = "searching";
    this.app.work(async (signal) => {
      try {
        this.queue = await find(signal);
      } finally {
        if (!signal.aborted) this.search = "idle";
      }
      if (this.queue.length > 0) this.#next();
      else this.search = "none";
    });
  }

  #findInGame() {
    const { app } = this;
    this.#find((signal) => puzzlesIn(app, whereAfter(app.sheet, movesOf(lineThrough(app.node))), signal));
  }

  #askThisPosition() {
    const { app } = this;
    this.#find(async (signal) => {
      const { puzzle } = await app.search({ do: "puzzle", ...app.where }, { signal });
      return puzzle ? [puzzle] : [];
    });
  }

  #next() {
    const puzzle = this.queue.shift();
    if (!puzzle) return this.#find((signal) => newPuzzles(this.app, signal));
    this.tally.asked++;
    this.#update({ puzzle, moves: [], isClean: true }, "asking");
    this.app.work(() => {});
  }

  /**
   * @param {Puzzle} puzzle
   * @param {string[]} moves
   */
  #where({ game, size, position }, moves) {
    return { game, size, position, moves };
  }

  /**
   * @param {Pick<Attempt, "puzzle" | "moves" | "isClean">} attempt
   * @param {Attempt["state"]} state
   * @param {string[]} [line]
   */
  #update({ puzzle, moves, isClean }, state, line = []) {
    const view = this.app.monoku.ask({ do: "board", ...this.#where(puzzle, [...moves, ...line]) });
    this.attempt = { puzzle, moves, isClean, state, line, view };
    this.app.redraw();
  }

  /** @param {string} move */
  choose(move) {
    const { app, attempt } = this;
    if (!attempt) return app.play(move);
    if (this.search === "searching" || (attempt.state !== "asking" && attempt.state !== "right")) return;
    this.#update(attempt, "judging", [move]);
    app.work(async (signal) => {
      const judged = await app.search(
        { do: "judge", ...this.#where(attempt.puzzle, attempt.moves), move },
        { signal },
      );
      if (judged.verdict === "right") {
        const moves = [...attempt.moves, move, ...judged.replies];
        if (judged.solved && attempt.isClean) this.tally.solved++;
        this.#update({ ...attempt, moves }, judged.solved ? "solved" : "right");
      } else {
        this.#update({ ...attempt, isClean: false }, judged.verdict, [move, ...judged.refutation]);
      }
    });
  }

  /**
   * @param {Attempt} attempt
   * @param {string[]} moves
   */
  #retry(attempt, moves) {
    const isClean = attempt.isClean && attempt.state !== "solved";
    this.#update({ ...attempt, moves, isClean }, "asking");
    this.app.work(() => {});
  }

  /** @param {Step} step */
  step(step) {
    const { attempt } = this;
    if (!attempt || this.search === "searching") return;
    const isRefuted = attempt.state === "wrong" || attempt.state === "unknown";
    if (step === "first" || step === "back")
      this.#retry(attempt, step === "back" && isRefuted ? attempt.moves : []);
  }

  /** @param {Attempt} attempt */
  #showSolution({ puzzle }) {
    this.#update({ puzzle, moves: [], isClean: false }, "shown", puzzle.pv);
    this.app.work(() => {});
  }

  /** @param {Attempt} attempt */
  #analyse({ puzzle }) {
    const { game, size, blocked, text } = this.app.monoku.ask({ do: "board", ...this.#where(puzzle, []) });
    this.app.open(newSheet({ game, size, blocked, start: text }));
  }

  ownView() {
    return this.attempt?.view;
  }

  /** @returns {Partial<Picture>} */
  picture() {
    const { moves = [], line = [], state = "asking" } = this.attempt ?? {};
    if (state === "asking" || state === "right") return {};
    return { numbered: state === "solved" ? moves : state === "judging" ? [] : line, dots: [] };
  }

  /** @param {Attempt} attempt */
  #verdictOn({ puzzle, state, line }) {
    const { words } = this.app;
    const [first, ...rest] = line.map((move) => moveName(move, words));
    const texts = {
      asking: words.goals[puzzle.goal](words[puzzle.color]),
      judging: words.thinking,
      right: words.rightGoOn,
      solved: words.solved,
      wrong: words.wrong(first, rest.join(" ")),
      unknown: words.unproven(first),
      shown: words.solutionIs([first, ...rest].join(" ")),
    };
    return verdict(
      texts[state],
      state === "wrong" ? "bad" : state === "solved" || state === "right" ? "fine" : "",
    );
  }

  #difficulty() {
    const { app } = this;
    const { words, settings } = app;
    const names = /** @type {[typeof settings.difficulty, string][]} */ (Object.entries(words.difficulties));
    return select(words.difficulty, names, settings.difficulty, (difficulty) =>
      app.changeSettings({ difficulty }),
    );
  }

  /** @param {Attempt} attempt */
  #attemptPanel(attempt) {
    const { app } = this;
    const { words } = app;
    const { state } = attempt;
    const isOver = state === "solved" || state === "shown";
    return [
      this.#verdictOn(attempt),
      row(
        (state === "wrong" || state === "unknown") &&
          button(words.tryAgain, () => this.step("back"), { class: "primary" }),
        button(words.nextPuzzle, () => this.#next(), { class: isOver ? "primary" : "" }),
        !isOver && button(words.showSolution, () => this.#showSolution(attempt)),
        button(words.tabs.analyse, () => this.#analyse(attempt)),
        button(words.backToGame, () => app.restart()),
      ),
      row(this.#difficulty()),
      note(words.tally(this.tally.solved, this.tally.asked)),
    ];
  }

  panel() {
    const { app, attempt } = this;
    const { words } = app;
    if (this.search === "searching")
      return [verdict(words.lookingForPuzzles), row(button(words.stop, () => app.restart()))];
    if (attempt && this.search === "idle") return this.#attemptPanel(attempt);
    return [
      verdict(this.search === "none" ? words.noPuzzles : words.puzzlesIntro, "plain"),
      row(
        button(words.newPuzzle, () => this.#next(), { class: "primary" }),
        button(words.fromThisGame, () => this.#findInGame(), {
          disabled: app.sheet.root.children.length === 0,
        }),
        button(words.thisPosition, () => this.#askThisPosition(), { disabled: app.view.outcome !== null }),
      ),
      row(this.#difficulty()),
    ];
  }
}
