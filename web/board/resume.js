// What the page opens with: the place before a reload, a link's position, or the latest game.

import { messageOf } from "./app.js";
import { followLink } from "./link.js";
import { lineThrough, nodesAlong } from "./tree.js";

/** @import { App } from "./app.js" */
/** @import { ModeName } from "./types.js" */

/**
 * @param {App} app
 * @param {string} link
 * @param {ModeName} [mode]
 */
export function openLink(app, link, mode) {
  try {
    const { sheet, node } = followLink(app.monoku, link);
    app.open(sheet, node, mode);
  } catch (error) {
    app.goTo(app.node);
    app.notify({ text: app.words.badLink(messageOf(error)), isError: true });
  }
}

/**
 * Opens a stored game, at the end of its main line unless `steps` lead elsewhere. Says whether there was one.
 * @param {App} app
 * @param {string} id
 * @param {string[]} [steps]
 * @param {ModeName} [mode]
 */
export async function openStored(app, id, steps, mode) {
  const sheet = await app.store.load(id);
  if (!sheet) return false;
  const nodes = steps ? nodesAlong(sheet.root, steps) : lineThrough(sheet.root);
  app.open(sheet, nodes.at(-1), mode);
  return true;
}

/** @param {App} app */
export async function resume(app) {
  /** @type {{ id: string, steps: string[], mode: ModeName } | null} */
  const state = history.state;
  const link = location.hash;
  const mode = state?.mode === "setup" ? undefined : state?.mode;
  try {
    const id = state?.id ?? (link ? undefined : (await app.store.list()).at(0)?.id);
    if (id && (await openStored(app, id, state?.steps, mode))) return;
  } catch {
    // The browser allows no storage. The first change to a game says so.
  }
  if (link) openLink(app, link, mode);
  else app.goTo(app.node);
}
