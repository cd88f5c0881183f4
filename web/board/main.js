// Starts the board.

import { start } from "../../bindings/wasm/js/browser.js";
import { byId, h, render } from "../shared/dom.js";
import { App, messageOf } from "./app.js";
import { listenToFiles } from "./files.js";
import { listenToKeys } from "./keys.js";
import { Analyse } from "./modes/analyse.js";
import { Play } from "./modes/play.js";
import { Puzzles } from "./modes/puzzles.js";
import { ReviewMode } from "./modes/review.js";
import { Setup } from "./modes/setup.js";
import { Solve } from "./modes/solve.js";
import { drawPage } from "./page.js";
import { listenToBoard } from "./pointer.js";
import { resume } from "./resume.js";
import { wordsFor } from "./words/index.js";

/** @param {App} app */
function makeModes(app) {
  return {
    analyse: new Analyse(app),
    solve: new Solve(app),
    play: new Play(app),
    review: new ReviewMode(app),
    puzzles: new Puzzles(app),
    setup: new Setup(app),
  };
}

async function main() {
  const app = new App(await start(), makeModes, drawPage);
  await resume(app);
  listenToBoard(app);
  listenToKeys(app);
  listenToFiles(app);
  byId("dialog").addEventListener("cancel", () => app.showDialog(undefined));
  window.addEventListener("hashchange", () => resume(app));
  document.addEventListener("visibilitychange", () => app.store.flush());
  window.addEventListener("beforeunload", (event) => {
    void app.store.flush();
    if (app.store.hasUnsavedWork) event.preventDefault();
  });
}

main().catch((error) => {
  render(byId("panel"), [h("p", { class: "bad" }, wordsFor("").cannotStart(messageOf(error)))]);
});
