// The state of the page, and the changes that every part of it makes.

import { replaceAddress } from "../shared/history.js";
import { linkTo } from "./link.js";
import { loadSettings, saveSettings } from "./settings.js";
import { mustPass, newSheet, nodeAfter, viewAt, whereAfter } from "./sheet.js";
import { Store } from "./store.js";
import { lineThrough, movesOf, nextOf, pathTo, stepOf } from "./tree.js";
import { wordsFor } from "./words/index.js";

/** @import { Settings } from "./settings.js" */
/** @import { Dialog, Mode, ModeName, Monoku, Sheet, Step, TreeNode } from "./types.js" */

/** @typedef {{ text: string, isError?: boolean, undo?: () => void }} Notice */

/** An error, or an offer to undo, stays until it is closed or a move is played. */
const NOTICE_MS = 7000;

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

export class App {
  settings = loadSettings();
  store = new Store({
    onError: (error) => this.notify({ text: this.words.cannotStore(messageOf(error)), isError: true }),
    onCopy: () => {
      this.#writeAddress();
      this.notify({ text: this.words.storedAsCopy });
    },
  });
  /** @type {ModeName} */
  modeName = "analyse";
  /** @type {string[]} The fifth moves that the user has picked so far. */
  offers = [];
  /** @type {string | undefined} The point that the keyboard is on. */
  cursor;
  /** @type {Notice | undefined} */
  notice;
  /** @type {Dialog | undefined} */
  dialog;
  /** @type {Dialog | undefined} The games of the last file that had several. */
  collection;
  #work = new AbortController();
  #frame = 0;
  #drawPage;

  /**
   * @param {Monoku} monoku
   * @param {(app: App) => Record<ModeName, Mode>} makeModes
   * @param {(app: App) => void} drawPage
   */
  constructor(monoku, makeModes, drawPage) {
    this.monoku = monoku;
    this.about = monoku.ask({ do: "about" });
    this.sheet = newSheet({ game: "renju", size: 15 });
    this.node = this.sheet.root;
    this.view = viewAt(monoku, this.sheet, this.node);
    this.modes = makeModes(this);
    this.#drawPage = drawPage;
  }

  get words() {
    return wordsFor(this.settings.language);
  }

  get mode() {
    return this.modes[this.modeName];
  }

  /** The position on the board, which may be a mode's own. */
  get shownView() {
    return this.mode.ownView?.() ?? this.view;
  }

  /** A request's fields for the tree's current position, with no opening rule. */
  get where() {
    return whereAfter(this.sheet, movesOf(pathTo(this.node)));
  }

  /** Draws the page before the next frame. */
  redraw() {
    this.#frame ||= requestAnimationFrame(() => this.drawNow());
  }

  drawNow() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#drawPage(this);
  }

  /** @param {Notice | undefined} notice */
  notify(notice) {
    this.notice = notice;
    if (notice && !notice.isError && !notice.undo)
      setTimeout(() => this.notice === notice && this.notify(undefined), NOTICE_MS);
    this.redraw();
  }

  /** @param {Dialog | undefined} dialog */
  showDialog(dialog) {
    this.dialog = dialog;
    this.drawNow();
  }

  /**
   * Runs a task, and shows its error if it has one. A task that was stopped has none.
   * @param {() => unknown} task
   */
  async attempt(task) {
    try {
      await task();
    } catch (error) {
      const wasStopped = error instanceof DOMException && error.name === "AbortError";
      if (!wasStopped) this.notify({ text: messageOf(error), isError: true });
    }
    this.redraw();
  }

  /**
   * Stops the engine's work, and gives it this task instead.
   * @param {(signal: AbortSignal) => unknown} task
   */
  work(task) {
    this.#work.abort();
    this.#work = new AbortController();
    const { signal } = this.#work;
    void this.attempt(() => task(signal));
    this.drawNow();
  }

  /**
   * As the engine's own `search`, but a stopped search throws, so that nothing acts on a late answer.
   * @type {Monoku["search"]}
   */
  search = async (request, options) => {
    const reply = await this.monoku.search(request, options);
    options?.signal?.throwIfAborted();
    return reply;
  };

  restart() {
    this.work((signal) => this.mode.start(signal));
  }

  /** @param {Partial<Settings>} changes */
  changeSettings(changes) {
    Object.assign(this.settings, changes);
    saveSettings(this.settings);
    this.drawNow();
  }

  /** @param {ModeName} name */
  setMode(name) {
    this.mode.leave?.();
    this.modeName = name;
    this.goTo(this.node);
  }

  /**
   * Shows another sheet. The one before it stays in the store.
   * @param {Sheet} sheet
   * @param {TreeNode} [node]
   * @param {ModeName} [modeName]
   */
  open(sheet, node = sheet.root, modeName = "analyse") {
    // A position that the engine refuses must leave the page as it was.
    viewAt(this.monoku, sheet, node);
    this.mode.leave?.();
    Object.assign(this, { sheet, modeName, dialog: undefined, notice: undefined, cursor: undefined });
    this.goTo(node);
  }

  /** @param {TreeNode} node */
  goTo(node) {
    this.view = viewAt(this.monoku, this.sheet, node);
    this.node = node;
    this.offers = [];
    for (let at = node; at.parent; at = at.parent) at.parent.visited = at;
    this.restart();
    this.#writeAddress();
  }

  /** @param {Step} step */
  step(step) {
    if (this.mode.ownView?.()) return this.mode.step?.(step);
    const targets = {
      first: () => this.sheet.root,
      back: () => this.node.parent,
      next: () => nextOf(this.node),
      last: () => lineThrough(this.node).at(-1),
    };
    const target = targets[step]();
    if (target && target !== this.node) this.goTo(target);
  }

  /**
   * Adds moves or decisions to the tree from the current node, with a forced pass after them.
   * @param {string[]} steps
   * @returns {TreeNode} The last of them.
   */
  addLine(steps) {
    const { monoku, sheet } = this;
    // What was deleted cannot be put back beside a new move that may be the same.
    if (this.notice?.undo) this.notice = undefined;
    let node = this.node;
    const append = (/** @type {string} */ step) => {
      const known = node.children.length;
      const next = nodeAfter(monoku, sheet, node, step);
      if (node.children.length > known || next.parent !== node) this.save();
      node = next;
    };
    steps.forEach(append);
    if (mustPass(viewAt(monoku, sheet, node))) append("pass");
    return node;
  }

  /** @param {string[]} steps */
  play(...steps) {
    this.goTo(this.addLine(steps));
  }

  /**
   * The user's move or decision, which the mode may want for itself.
   * @param {string} step
   */
  choose(step) {
    this.notice = undefined;
    void this.attempt(() => (this.mode.choose ? this.mode.choose(step) : this.play(step)));
  }

  /** To be called after each change to the sheet. */
  save() {
    this.store.save(this.sheet);
  }

  /** The link holds the position for anyone. The state beside it lets a reload find the user's own sheet. */
  #writeAddress() {
    const state = { id: this.sheet.id, steps: pathTo(this.node).map(stepOf), mode: this.modeName };
    replaceAddress(linkTo(this.monoku, this.sheet, this.node), state);
  }
}
