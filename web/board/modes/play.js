// Play: a game against the engine, from the start or from any position.

import { button, note, row, select, verdict } from "../panels/controls.js";
import { outcomeText } from "../panels/status.js";
import { boardOf, newSheet, viewAt, whereAt } from "../sheet.js";
import { makeMainLine } from "../tree.js";

/** @import { Picture } from "../../shared/board.js" */
/** @import { App } from "../app.js" */
/** @import { Mode, View } from "../types.js" */

const SECONDS = [0.5, 1, 2, 5, 10, 30];
/** An instant reply is hard to follow, above all in Othello. */
const LEAST_REPLY_MS = 350;

export function randomSeed() {
  return crypto.getRandomValues(new Uint32Array(1))[0];
}

/** @implements {Mode} */
export class Play {
  isThinking = false;
  /** @type {string | undefined} */
  hint;
  /** The position was reached by a move, and not by stepping through the game. */
  #wasJustPlayed = false;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  /**
   * The user is the first player or the second. An opening rule may swap their colours.
   * @param {View} view
   */
  #isUsersTurn(view) {
    const isFirstPlayersTurn = view.due ? view.due.player === "first" : view.turn === view.first_player;
    return isFirstPlayersTurn === this.app.settings.userBegins;
  }

  /**
   * @param {number} level
   * @param {AbortSignal} signal
   */
  async #think(level, signal) {
    const { app } = this;
    const where = whereAt(app.monoku, app.sheet, app.node);
    const reply = await app.search(
      { do: "play", ...where, level, time: app.settings.seconds, seed: randomSeed() },
      { signal },
    );
    return reply.move;
  }

  /** @param {AbortSignal} signal */
  async start(signal) {
    const { app } = this;
    const isLive = this.#wasJustPlayed || app.node.children.length === 0;
    this.#wasJustPlayed = false;
    this.hint = undefined;
    this.isThinking = isLive && !app.view.outcome && !this.#isUsersTurn(app.view);
    if (!this.isThinking) return;
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_REPLY_MS));
    const [move] = await Promise.all([this.#think(app.settings.level, signal), pause]);
    signal.throwIfAborted();
    if (move) this.#play(move);
  }

  /** @param {string} step */
  #play(step) {
    const { app } = this;
    const node = app.addLine([step]);
    // In a game that was opened from a file, play only adds variations.
    if (app.sheet.isPlayed) {
      const { first_player: first } = viewAt(app.monoku, app.sheet, node);
      const names = [app.words.you, `monoku ${app.words.levelName(app.settings.level)}`];
      const [black, white] = (first === "black") === app.settings.userBegins ? names : names.toReversed();
      if (app.view.due || !app.sheet.facts.black) Object.assign(app.sheet.facts, { black, white });
      makeMainLine(node);
      app.save();
    }
    this.#wasJustPlayed = true;
    app.goTo(node);
  }

  /** @param {string} step */
  choose(step) {
    if (!this.isThinking) this.#play(step);
  }

  #newGame() {
    const { sheet } = this.app;
    const facts = { ...boardOf(sheet), start: undefined };
    this.app.open({ ...newSheet(facts, sheet.rule), isPlayed: true }, undefined, "play");
  }

  /** The position before the user's last choice. */
  #beforeUsersMove() {
    const { monoku, sheet, node } = this.app;
    for (let at = node.parent; at; at = at.parent) {
      const view = viewAt(monoku, sheet, at);
      if (this.#isUsersTurn(view) && (view.due || view.legal.some((move) => move !== "pass"))) return at;
    }
  }

  #takeBack() {
    const node = this.#beforeUsersMove();
    if (node) this.app.goTo(node);
  }

  #letEngineMove() {
    this.#wasJustPlayed = true;
    this.app.restart();
  }

  #review() {
    this.app.setMode("review");
    this.app.mode.begin?.();
  }

  #showHint() {
    this.app.work(async (signal) => {
      this.hint = (await this.#think(this.app.about.levels, signal)) ?? undefined;
    });
  }

  /** @returns {Partial<Picture>} */
  picture() {
    return { marks: this.hint ? [{ move: this.hint, label: "?", kind: "best" }] : [], branches: [] };
  }

  #verdict() {
    const { view, words } = this.app;
    if (view.outcome) return outcomeText(view, words);
    if (this.hint) return words.hintIs(this.hint);
    return this.isThinking ? words.thinking : this.#isUsersTurn(view) ? words.yourTurn : words.enginesTurn;
  }

  panel() {
    const { app } = this;
    const { view, words, settings, sheet } = app;
    const isUsersTurn = !view.outcome && this.#isUsersTurn(view);
    const change = (/** @type {Partial<typeof settings>} */ changes) => {
      app.changeSettings(changes);
      app.restart();
    };
    /** @type {[boolean, string][]} */
    const sides = sheet.rule
      ? [
          [true, words.seats.first],
          [false, words.seats.second],
        ]
      : [
          [true, words.black],
          [false, words.white],
        ];
    /** @type {[number, string][]} */
    const levels = Array.from({ length: app.about.levels }, (_, index) => [index + 1, String(index + 1)]);
    /** @type {[number, string][]} */
    const times = SECONDS.map((seconds) => [seconds, words.seconds(seconds)]);
    return [
      verdict(this.#verdict()),
      row(
        view.outcome && button(words.reviewGame, () => this.#review(), { class: "primary" }),
        button(words.newGame, () => this.#newGame()),
        button(words.takeBack, () => this.#takeBack(), { disabled: !app.node.parent }),
        isUsersTurn && button(words.hint, () => this.#showHint()),
        !view.outcome &&
          !isUsersTurn &&
          !this.isThinking &&
          button(words.engineMove, () => this.#letEngineMove()),
      ),
      row(
        select(words.youPlay, sides, settings.userBegins, (userBegins) => change({ userBegins })),
        select(words.level, levels, settings.level, (level) => change({ level })),
        select(words.timePerMove, times, settings.seconds, (seconds) => change({ seconds })),
      ),
      note(words.levelNote(app.about.levels)),
    ];
  }
}
