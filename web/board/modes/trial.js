// Trying defences against a proof. The user defends, and the proof answers at once.

import { moveName } from "../../shared/review.js";
import { button, note, row, verdict } from "../panels/controls.js";
import { outcomeText } from "../panels/status.js";

/** @import { Picture } from "../../shared/board.js" */
/** @import { App } from "../app.js" */
/** @import { Step } from "../types.js" */

export class Trial {
  /** @type {string[]} Both sides' moves from the proven position. */
  moves = [];

  /**
   * @param {App} app
   * @param {string} certificate
   */
  constructor(app, certificate) {
    this.app = app;
    this.certificate = certificate;
    this.view = app.view;
    this.proof = this.#follow([]);
    this.#goTo([]);
  }

  /** @param {string[]} moves */
  #follow(moves) {
    return this.app.monoku.ask({ do: "follow", certificate: this.certificate, moves });
  }

  /** @param {string[]} moves */
  #viewAfter(moves) {
    const { monoku, where } = this.app;
    return monoku.ask({ do: "board", ...where, moves: [...(where.moves ?? []), ...moves] });
  }

  /**
   * Shows the position after `moves` and the proof's answer to them.
   * @param {string[]} moves
   */
  #goTo(moves) {
    const answer = this.#viewAfter(moves).outcome ? null : this.#follow(moves).move;
    this.moves = answer ? [...moves, answer] : moves;
    this.view = this.#viewAfter(this.moves);
    if (!this.view.outcome) this.proof = this.#follow(this.moves);
  }

  /** @param {string} move */
  defend(move) {
    this.#goTo([...this.moves, move]);
    this.app.drawNow();
  }

  /** The defence that holds out longest. Where the proof names none, any move is as good as another. */
  #longestDefence() {
    return this.proof.defences.at(0)?.move ?? this.view.legal[0];
  }

  /** @param {Step} step */
  step(step) {
    if (step === "first") this.#goTo([]);
    // Back to before the user's last defence, which has an answer after it unless it was a foul.
    if (step === "back") this.#goTo(this.moves.slice(0, this.moves.length % 2 === 0 ? -1 : -2));
    while ((step === "next" || step === "last") && !this.view.outcome) {
      this.#goTo([...this.moves, this.#longestDefence()]);
      if (step === "next") break;
    }
    this.app.drawNow();
  }

  get #defences() {
    return this.view.outcome ? [] : this.proof.defences;
  }

  /** @returns {Partial<Picture>} */
  picture() {
    const { lossMark } = this.app.words;
    const marks = this.#defences.map(({ move, plies_to_five: plies }) => ({
      move,
      label: `${lossMark}${plies}`,
    }));
    return { numbered: this.moves, marks: marks.map((mark) => ({ ...mark, kind: "other" })) };
  }

  /** @param {() => void} onEnd */
  panel(onEnd) {
    const { app, view, proof } = this;
    const { words } = app;
    const keep = () => {
      app.setMode("analyse");
      app.play(...this.moves);
    };
    const text = view.outcome
      ? outcomeText(view, words)
      : words.yourDefence(words[proof.winner], proof.plies_to_five);
    return [
      verdict(text),
      row(
        this.#defences.map(({ move }) =>
          button(moveName(move, words), () => app.choose(move), { class: "chip" }),
        ),
      ),
      note(words.anyDefence),
      row(
        button(words.keepLine, () => app.attempt(keep)),
        button(words.backToGame, onEnd),
      ),
    ];
  }
}
