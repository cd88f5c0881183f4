// The module against the native program, which `cargo build` must have made.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { MonokuError, start } from "monoku";
import { MONOKU, projectFile } from "../../../web/tests/browser.js";

/** @import { Request } from "monoku" */

const monoku = await start();
const ENDGAME = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X";
const WIN = "h8 a1 i9 a15 j8 o1";

/** @param {string} line */
function withoutTime(line) {
  return JSON.parse(line, (key, value) => (key === "seconds" ? undefined : value));
}

/** @param {Request[]} requests */
function assertSameAsNative(requests) {
  const input = requests.map((request) => `${JSON.stringify(request)}\n`).join("");
  const lines = execFileSync(MONOKU, ["--protocol", "json"], { input, encoding: "utf8" }).split("\n");
  for (const [index, request] of requests.entries()) {
    const reply = withoutTime(JSON.stringify(monoku.ask(request)));
    assert.deepEqual(reply, withoutTime(lines[index] ?? ""), JSON.stringify(request));
  }
}

test("every network gives the answer of the native portable kernels", () => {
  /** @type {import("monoku").Where[]} */
  const boards = [
    ...[4, 6, 8, 10].map((size) => ({ game: /** @type {const} */ ("othello"), size })),
    { game: "othello", blocked: "random", seed: 3 },
    ...monoku
      .ask({ do: "about" })
      .games.filter(({ name }) => name !== "othello")
      .map(({ name }) => ({ game: name, position: "h8 h9 j10 g7" })),
  ];
  assertSameAsNative(
    boards.map((board) => ({ do: "analyze", ...board, nodes: 30000, multipv: 2, portable: true })),
  );
});

test("each kind of request gets the native answer", () => {
  assertSameAsNative([
    { do: "about" },
    { do: "board", opening_rule: "soosorv-8", position: "Kagetsu", moves: ["swap", "g7"] },
    { do: "book", position: "f5 d6 c3" },
    { do: "book", position: "h8 h9 j10" },
    { do: "play", game: "othello", seed: 5 },
    { do: "play", position: "Sosei", nodes: 5000, seed: 5 },
    { do: "play", position: "f5 d6", level: 4, depth: 9, seed: 7 },
    { do: "solve", position: ENDGAME, all: true },
    { do: "solve", position: WIN, certificate: true },
    { do: "solve", position: WIN, mode: "full" },
    { do: "opening", opening_rule: "rif", position: "Sosei swap g7", nodes: 5000 },
    { do: "review", position: "f5 d6 c3 d3 c4 b3", depth: 4 },
    { do: "review", position: `${WIN} a8`, nodes: 3000 },
    { do: "puzzles", position: `${ENDGAME} b2` },
    { do: "judge", position: WIN, move: "a8" },
    { do: "read", text: "(;GM[4]PB[井山]DT[2024-05-06]RE[B+R];B[hh](;W[hg]C[第一])(;W[ig]))" },
  ]);
});

test("the bench has the documented signature, with the vector kernels", () => {
  const { nodes, kernels } = monoku.ask({ do: "bench" });
  assert.equal(kernels, "simd128");
  assert.ok(readFileSync(projectFile("docs/performance.md"), "utf8").includes(`\`${nodes}\``));
});

test("a search tells its progress, and ends on time or when asked", () => {
  let depth = 0;
  const stopped = monoku.ask(
    { do: "analyze", position: "f5", infinite: true },
    {
      onProgress(step) {
        depth = step.depth;
      },
      shouldStop: () => depth >= 5,
    },
  );
  assert.ok(stopped.depth >= 5);
  assert.ok(monoku.ask({ do: "analyze", position: "h8 h9", time: 0.05 }).move);
});

test("files go in and out as bytes, and names stay text", () => {
  const nodes = [{ parent: -1 }, { parent: 0, move: "h8", comment: "a ] and a \\ud800 \\ 连珠 🙂" }];
  const { bytes } = monoku.ask({
    do: "write",
    games: [{ game: "renju", size: 15, black: "cut \ud83d", nodes }],
  });
  const [tree] = monoku.ask({ do: "read", bytes }).games;
  assert.ok(tree && "nodes" in tree);
  assert.deepEqual([tree.black, tree.nodes], ["cut \ufffd", nodes]);
});

test("the engine goes on after a refusal, and after a callback that throws", () => {
  const isAtColumn4 = (/** @type {unknown} */ error) => error instanceof MonokuError && error.column === 4;
  assert.throws(() => monoku.ask({ do: "analyze", position: "f5 f5" }), isAtColumn4);
  const onProgress = () => assert.fail("from the callback");
  assert.throws(
    () => monoku.ask({ do: "analyze", position: "f5", depth: 3 }, { onProgress }),
    /from the callback/,
  );
  assert.equal(monoku.ask({ do: "analyze", position: "f5", depth: 3 }).depth, 3);
});
