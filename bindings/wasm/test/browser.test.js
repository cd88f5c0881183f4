import assert from "node:assert/strict";
import { test } from "node:test";
import { openEngine } from "./chromium.js";

for (const canSuspend of [true, false]) {
  test(`searches stop and keep their order in a page from disk, ${canSuspend ? "with" : "without"} JSPI`, async (t) => {
    const { page, close } = await openEngine({ canSuspend });
    t.after(close);
    const seen = await page.evaluate(async () => {
      const { monoku } = window;
      const control = new AbortController();
      let stepsAfterStop = 0;
      let legalDuringSearch = 0;
      const endless = monoku.search(
        { do: "analyze", position: "h8 h9 i9", infinite: true },
        {
          signal: control.signal,
          onProgress(step) {
            if (control.signal.aborted) stepsAfterStop++;
            legalDuringSearch = monoku.ask({ do: "board", position: "f5" }).legal.length;
            if (step.depth >= 4) control.abort();
          },
        },
      );
      const stoppedInQueue = monoku.search({ do: "solve", game: "othello" }, { signal: control.signal });
      const refused = monoku.search({ do: "analyze", position: "f5 f5" }).catch((error) => error.column);
      const later = monoku.search({ do: "analyze", position: "f5", depth: 9 });
      return {
        depth: (await endless).depth,
        hasMove: (await stoppedInQueue).move !== null,
        column: await refused,
        laterDepth: (await later).depth,
        stepsAfterStop,
        legalDuringSearch,
      };
    });
    const { depth, ...rest } = seen;
    assert.ok(depth >= 4);
    assert.deepEqual(rest, {
      hasMove: true,
      column: 4,
      laterDepth: 9,
      stepsAfterStop: 0,
      legalDuringSearch: 3,
    });
  });
}
