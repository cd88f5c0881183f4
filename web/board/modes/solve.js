// Solve: exact scores in Othello, and a forced win in five in a row.

import { endingText } from "../../shared/facts.js";
import { isOthello } from "../../shared/points.js";
import { isProven } from "../../shared/scores.js";
import { lineMarks, linesOf, linesTable, progressOf } from "../lines.js";
import { button, note, row, select, verdict } from "../panels/controls.js";
import { outcomeText } from "../panels/status.js";
import { Trial } from "./trial.js";

/** @import { App } from "../app.js" */
/** @import { Analysis, Mode, Step } from "../types.js" */

/** @typedef {"vcf" | "vct"} Attack */

/** @implements {Mode} */
export class Solve {
  /** @type {Attack} */
  attack = "vct";
  /** @type {"searching" | "stopped" | "done"} */
  state = "done";
  /** @type {Analysis | undefined} Othello's scores. */
  analysis;
  /** @type {{ certificate: string, move: string, plies: number } | undefined} */
  win;
  /** @type {Trial | undefined} */
  trial;
  keys = { escape: () => this.#endTrial() };

  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  /** @param {AbortSignal} signal */
  async start(signal) {
    const { view } = this.app;
    Object.assign(this, { analysis: undefined, win: undefined, trial: undefined, state: "done" });
    if (view.outcome) return;
    this.state = "searching";
    await (isOthello(view) ? this.#solveOthello(signal) : this.#findWin(signal));
  }

  /** @param {AbortSignal} signal */
  async #solveOthello(signal) {
    const { app } = this;
    const onProgress = (/** @type {Analysis} */ analysis) => {
      this.analysis = analysis;
      app.redraw();
    };
    const solved = await app.search({ do: "solve", ...app.where, all: true }, { signal, onProgress });
    if ("score" in solved) this.analysis = solved;
    this.state = "done";
  }

  /** @param {AbortSignal} signal */
  async #findWin(signal) {
    const { app } = this;
    const found = await app.search(
      { do: "solve", ...app.where, mode: this.attack, certificate: true },
      { signal },
    );
    const { certificate, move, plies_to_five: plies = 0 } = found;
    if (certificate && move) this.win = { certificate, move, plies };
    this.state = found.result === "unknown" ? "stopped" : "done";
  }

  #stop() {
    this.state = "stopped";
    this.app.work(() => {});
  }

  #beginTrial() {
    if (this.win) this.trial = new Trial(this.app, this.win.certificate);
    this.app.drawNow();
  }

  #endTrial() {
    this.trial = undefined;
    this.app.drawNow();
  }

  ownView() {
    return this.trial?.view;
  }

  /** @param {string} step */
  choose(step) {
    if (this.trial) this.trial.defend(step);
    else if (step === this.win?.move) this.#beginTrial();
    else this.app.play(step);
  }

  /** @param {Step} step */
  step(step) {
    this.trial?.step(step);
  }

  picture() {
    const { view, words } = this.app;
    if (this.trial) return this.trial.picture();
    const win = this.win && {
      move: this.win.move,
      score: 1,
      proof: "outcome",
      plies_to_five: this.win.plies,
    };
    return { marks: lineMarks(view, win ? [win] : linesOf(this.analysis), words) };
  }

  #verdict() {
    const { view, words } = this.app;
    const { analysis, state, win } = this;
    if (view.outcome) return outcomeText(view, words);
    if (analysis && isProven(analysis.proof) && state === "done") {
      const opponent = view.turn === "black" ? "white" : "black";
      const winner = analysis.score === 0 ? null : analysis.score > 0 ? view.turn : opponent;
      return words.perfectPlay(endingText({ winner, margin: Math.abs(analysis.score) }, null, words));
    }
    if (win) return words.forcedWin(words[view.turn], win.move, win.plies);
    if (state === "searching") return isOthello(view) ? words.solving : words.lookingForWin(words[view.turn]);
    return state === "stopped" ? words.stoppedUnproven : words.noWin[this.attack](words[view.turn]);
  }

  panel() {
    const { app } = this;
    const { view, words } = app;
    if (this.trial) return this.trial.panel(() => this.#endTrial());
    const setAttack = (/** @type {Attack} */ attack) => {
      this.attack = attack;
      app.restart();
    };
    /** @type {[Attack, string][]} */
    const attacks = [
      ["vct", words.attacks.vct],
      ["vcf", words.attacks.vcf],
    ];
    return [
      verdict(this.#verdict()),
      row(
        this.win && button(words.tryDefences, () => this.#beginTrial(), { class: "primary" }),
        this.state === "searching" && button(words.stop, () => this.#stop()),
        this.state === "stopped" && button(words.searchAgain, () => app.restart()),
        !isOthello(view) && select(words.attack, attacks, this.attack, setAttack),
      ),
      isOthello(view) && linesTable(view, linesOf(this.analysis), (step) => app.choose(step), words),
      isOthello(view) &&
        note(progressOf(this.analysis, words), { "aria-busy": String(this.state === "searching") }),
    ];
  }
}
