// Compares the module's nodes a second in Chromium's worker with those of one native thread.
//
// Usage: node bindings/wasm/test/speed.js NATIVE_PROGRAM [ROUNDS]

import { execFileSync } from "node:child_process";
import { openEngine } from "./chromium.js";

/** @import { BenchResult } from "../js/protocol.js" */

const [program, rounds = "5"] = process.argv.slice(2);
if (!program) throw new Error("name a release build of monoku");

/** @type {Record<string, BenchResult[]>} */
const runs = { native: [], module: [] };
const { page, close } = await openEngine({ canSuspend: true });
for (let round = 0; round < Number(rounds); round++) {
  const lines = execFileSync(program, ["bench", "--json"], { encoding: "utf8" }).trim().split("\n");
  runs.native?.push(...lines.map((line) => JSON.parse(line)));
  const { suites, ...total } = await page.evaluate(() => window.monoku.search({ do: "bench" }));
  runs.module?.push(...suites, total);
}
await close();

/**
 * The fastest round is the one that other programs disturbed least.
 * @param {string} build
 * @param {string} suite
 */
function fastest(build, suite) {
  const results = (runs[build] ?? []).filter((result) => result.suite === suite);
  return results.reduce((best, result) => (result.seconds < best.seconds ? result : best));
}

for (const suite of new Set(runs.native?.map((result) => result.suite))) {
  for (const build of Object.keys(runs)) {
    const { nodes, nodes_per_second: speed, kernels } = fastest(build, suite);
    const share = Math.round((100 * speed) / fastest("native", suite).nodes_per_second);
    console.log(`${suite.padEnd(16)} ${kernels.padEnd(9)} ${nodes} nodes, ${speed} nodes/s, ${share}%`);
  }
}
