// Records coming in: pasted, dropped or chosen.

import { messageOf } from "./app.js";
import { CollectionDialog, openTree } from "./dialogs/collection.js";
import { openLink } from "./resume.js";

/** @import { App } from "./app.js" */
/** @import { Game } from "./types.js" */

/**
 * Opens a record's only game, or lists its games. An error leaves the page's game as it was.
 * @param {App} app
 * @param {() => Promise<{ game?: Game } & ({ text: string } | { bytes: Uint8Array })>} getSource
 * @param {string} [name]
 * @returns {Promise<string | undefined>} The error.
 */
async function openRecord(app, getSource, name) {
  try {
    const { games, warnings, notes } = app.monoku.ask({
      do: "read",

      ...(await getSource()),
    });
    const [first] = games;
    if (games.length > 1) {
      app.collection = new CollectionDialog(app, games, warnings, name);
      app.showDialog(app.collection);
    } else if ("error" in first) {
      throw new Error(first.error);
    } else {
      openTree(app, first, name);
      const text = [...warnings, ...notes].join("\n");
      if (text) app.notify({ text, isError: warnings.length > 0 });
    }
  } catch (error) {
    return app.words.cannotOpen(name, messageOf(error));
  }
}

/**
 * @param {App} app
 * @param {File} file
 * @param {Game} [game] It overrules what the record says or suggests.
 */
export function openFile(app, file, game) {
  const { name } = file;
  return openRecord(app, async () => ({ game, bytes: new Uint8Array(await file.arrayBuffer()) }), name);
}

/**
 * @param {App} app
 * @param {string} text A record, a position, or a link to this page.
 * @param {Game} [game]
 */
export async function openText(app, text, game) {
  const link = /^\s*\S*(#game=\S+)\s*$/.exec(text);
  if (!link) return openRecord(app, async () => ({ game, text }));
  app.showDialog(undefined);
  openLink(app, link[1]);
}

/**
 * @param {App} app
 * @param {Event} event
 * @param {DataTransfer | null} data
 */
async function receive(app, event, data) {
  const [file, text] = [data?.files[0], data?.getData("text/plain")];
  const isForField = event.target instanceof Element && event.target.matches("input, textarea");
  if (!file && (isForField || !text)) return;
  event.preventDefault();
  const hasOthers = (data?.files.length ?? 0) > 1;
  const error = await (file ? openFile(app, file) : openText(app, text ?? ""));
  if (error) {
    app.showDialog(undefined);
    app.notify({ text: error, isError: true });
  } else if (file && hasOthers) {
    app.notify({ text: app.words.onlyFirstFile(file.name) });
  }
}

/** @param {App} app */
export function listenToFiles(app) {
  document.addEventListener("paste", (event) => receive(app, event, event.clipboardData));
  document.addEventListener("drop", (event) => receive(app, event, event.dataTransfer));
  // Without this the browser would leave the page, to show a dropped file.
  document.addEventListener("dragover", (event) => event.preventDefault());
}
