// The user's games, in the browser's own database.

import { openDB } from "idb";
import { newId } from "./sheet.js";
import { flatten, unflatten } from "./tree.js";

/** @import { Facts, Sheet } from "./types.js" */

/**
 * What the list of games shows, stored apart so that listing reads no tree.
 * @typedef {object} Summary
 * @property {string} id
 * @property {number} revision
 * @property {number} changed In milliseconds since 1970.
 * @property {number} moves
 * @property {string[]} firstMoves
 * @property {Facts} facts
 * @property {string} [fileName]
 */

const FIRST_MOVES = 6;
/** Storing a larger tree takes long enough to be felt, so it waits for a pause in the editing. */
const MAX_NODES_AT_ONCE = 5000;
const PAUSE_MS = 1000;

export class Store {
  /** @type {Promise<import("idb").IDBPDatabase> | undefined} */
  #connection;
  /** @type {Set<Sheet>} */
  #changed = new Set();
  /** @type {WeakSet<Sheet>} */
  #large = new WeakSet();
  #writes = Promise.resolve();
  #writing = 0;
  #timer = 0;

  /** @param {{ onError: (error: unknown) => void, onCopy: () => void }} listeners */
  constructor(listeners) {
    this.listeners = listeners;
  }

  async #database() {
    this.#connection ??= openDB("monoku", 1, {
      upgrade(database) {
        database.createObjectStore("summaries", { keyPath: "id" });
        database.createObjectStore("sheets", { keyPath: "id" });
      },
    });
    return this.#connection;
  }

  get hasUnsavedWork() {
    return this.#changed.size > 0 || this.#writing > 0;
  }

  /** @returns {Promise<Summary[]>} The latest first. */
  async list() {
    await this.flush();
    const summaries = await (await this.#database()).getAll("summaries");
    return summaries.sort((one, other) => other.changed - one.changed);
  }

  /**
   * @param {string} id
   * @returns {Promise<Sheet | undefined>}
   */
  async load(id) {
    await this.flush();
    const stored = await (await this.#database()).get("sheets", id);
    if (!stored) return undefined;
    const { nodes, ...rest } = stored;
    const sheet = { ...rest, root: unflatten(nodes) };
    if (nodes.length > MAX_NODES_AT_ONCE) this.#large.add(sheet);
    return sheet;
  }

  /** @param {string} id */
  async remove(id) {
    await this.flush();
    const transaction = (await this.#database()).transaction(["summaries", "sheets"], "readwrite");
    const deletions = [...transaction.objectStoreNames].map((name) =>
      transaction.objectStore(name).delete(id),
    );
    await Promise.all([...deletions, transaction.done]);
  }

  /** @param {Sheet} sheet */
  save(sheet) {
    this.#changed.add(sheet);
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.flush(), this.#large.has(sheet) ? PAUSE_MS : 0);
  }

  /** Writes what has changed, after the writes that are under way. */
  flush() {
    for (const sheet of this.#changed) {
      this.#writing++;
      this.#writes = this.#writes
        .then(() => this.#write(sheet))
        .catch((error) => {
          this.#changed.add(sheet);
          this.listeners.onError(error);
        })
        .finally(() => this.#writing--);
    }
    this.#changed.clear();
    return this.#writes;
  }

  /** @param {Sheet} sheet */
  async #write(sheet) {
    const transaction = (await this.#database()).transaction(["summaries", "sheets"], "readwrite");
    const [summaries, sheets] = [transaction.objectStore("summaries"), transaction.objectStore("sheets")];
    const stored = await summaries.get(sheet.id);
    // Another tab has stored its own changes to this game. They stay, and these become a copy.
    const isCopy = stored !== undefined && stored.revision !== sheet.revision;
    const version = { id: isCopy ? newId() : sheet.id, revision: sheet.revision + 1 };

    const { root, ...rest } = sheet;
    const nodes = flatten(root);
    if (nodes.length > MAX_NODES_AT_ONCE) this.#large.add(sheet);
    const mainLine = nodes.slice(0, FIRST_MOVES + 1).filter((node, index) => node.parent === index - 1);
    /** @type {Summary} */
    const summary = {
      ...version,
      changed: Date.now(),
      moves: nodes.length - 1,
      firstMoves: mainLine.flatMap((node) => node.move ?? []),
      facts: sheet.facts,
      fileName: sheet.fileName,
    };
    await Promise.all([summaries.put(summary), sheets.put({ ...rest, ...version, nodes }), transaction.done]);
    Object.assign(sheet, version);
    if (isCopy) this.listeners.onCopy();
  }
}
