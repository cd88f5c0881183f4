#!/usr/bin/env python3
"""Measure what `monoku match` itself costs for each move, with engines that answer almost at once.

"Outside the clocks" is all the wall time that no engine was charged for: refereeing, saving, and starting and
ending two processes for every game. "CPU" is the processor time of the runner alone. Needs a Unix system.
"""

import argparse
import json
import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

CASES = [("othello", "gtp", "f5 d6"), ("othello", "nboard", "f5 d6"), ("renju", "gomocup", "h8 i9 k7")]


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(monoku: str, game: str, protocol: str, opening: str, games: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "openings").write_text(opening)
        engine = ["--engine", f"cmd='{monoku}' arg=--hash=1 protocol={protocol}"]
        options = [f"--game={game}", f"--games={games}", "--depth=1", "--tc=60+1", "--openings=openings", "--json"]
        began, cpu_before = time.perf_counter(), children_cpu_seconds()
        output = subprocess.check_output([monoku, "match", *options, *engine, *engine, "--out=games.sgf"], cwd=folder)
        wall, cpu = time.perf_counter() - began, children_cpu_seconds() - cpu_before
        results = [json.loads(line) for line in Path(folder, "games.match").read_text().splitlines()[1:]]
    engines = json.loads(output)["engines"]
    if any(engine["faults"] for engine in engines):
        raise SystemExit(f"error: the engines had faults: {engines}")
    charged = [move["micros"] / 1e6 for result in results for move in result["moves"] if "micros" in move]
    outside, own_cpu = wall - sum(charged), cpu - sum(engine["cpu_seconds"] for engine in engines)
    per_move = 1000 / len(charged)
    return f"{len(charged):6} moves   outside the clocks {outside * per_move:.3f} ms   CPU {own_cpu * per_move:.3f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--monoku", default="target/release/monoku", help="the program")
    parser.add_argument("--games", default=300, type=int, help="games for each protocol (default 300)")
    args = parser.parse_args()
    monoku = shutil.which(args.monoku) or parser.error(f"cannot run {args.monoku}")
    for game, protocol, opening in CASES:
        print(f"{game:<8}{protocol:<8}", measure(str(Path(monoku).resolve()), game, protocol, opening, args.games))


if __name__ == "__main__":
    main()
