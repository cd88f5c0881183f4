#!/usr/bin/env python3
"""Play monoku on a clock against NTest at a fixed depth, and check that monoku thought for no more CPU time.

A match starts both programs afresh for each game and counts all their CPU time. Starting up (weights, tables,
NTest's self-test) is no thinking, so it is measured in games of two moves and taken off both sides.

Repeating the command resumes the match. The exit code is 1 if a target is missed.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

TARGET_SCORE = 0.78
STARTUP_GAMES = 10
# Leaves two empty squares, and each side a move.
NEARLY_OVER = "d3e3f2c4b3g1f4g5g4c5e2b4g6a2g2f3f5h5a4h1g3d1h2c3e6a5c2a3b2"
NEARLY_OVER += "b1h4h6a1f6g7d7d2c1h7f1e7f7e1g8c8c7b7f8b6a7d6h8e8c6a8d8a6h3"


def play(args: argparse.Namespace, openings: Path, games: int, out: Path) -> list[dict[str, Any]]:
    """The standings of monoku and of NTest."""
    command = [
        *[args.monoku, "match", "--game=othello", "--json", "--shuffle", f"--concurrency={args.concurrency}"],
        *[f"--openings={openings}", f"--games={games}", f"--out={out}"],
        f'--engine=cmd="{args.monoku}" arg=--book=none name=monoku tc={args.seconds}',
        f"--engine={args.ntest} name=NTest protocol=nboard depth={args.depth}",
    ]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        sys.exit(2)
    ours, theirs = json.loads(done.stdout)["engines"]
    if theirs["faults"]:
        print(f"NTest forfeited games, so neither score nor time can be compared: {theirs['faults']}", file=sys.stderr)
        sys.exit(2)
    return [ours, theirs]


def cpu_per_game(engine: dict[str, Any]) -> float:
    return float(engine["cpu_seconds"] / engine["games"])


def measure_startups(args: argparse.Namespace) -> list[float]:
    """The CPU seconds that monoku and NTest take for a game with nothing to think about."""
    with tempfile.TemporaryDirectory() as folder:
        openings = Path(folder, "openings.txt")
        openings.write_text(NEARLY_OVER)
        engines = play(args, openings, STARTUP_GAMES, Path(folder, "games.sgf"))
    return [cpu_per_game(engine) for engine in engines]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ntest", required=True, help='its engine keys, such as "cmd=ntest/ntest arg=x dir=ntest"')
    parser.add_argument("--monoku", default="target/release/monoku", help="the program")
    parser.add_argument("--openings", type=Path, required=True, help="an XOT list")
    parser.add_argument("--seconds", required=True, help="monoku's clock for a game")
    parser.add_argument("--depth", default="18", help="NTest's depth (default 18)")
    parser.add_argument("--games", type=int, default=200, help="(default 200)")
    parser.add_argument("--concurrency", default="1", help="games at the same time (default 1)")
    parser.add_argument("--out", type=Path, default="ntest.sgf", help="where the match is saved (default ntest.sgf)")
    args = parser.parse_args()

    startups = measure_startups(args)
    engines = play(args, args.openings, args.games, args.out)
    thinking = [cpu_per_game(engine) - startup for engine, startup in zip(engines, startups, strict=True)]
    for engine, seconds, startup in zip(engines, thinking, startups, strict=True):
        cpu = f"{seconds:.2f} CPU s a game, besides {startup:.2f} to start"
        print(f"{engine['name']:<8}{engine['score']:6.1%}  {cpu}  faults {engine['faults']}")
    ours = engines[0]
    print(f"+{ours['wins']} ={ours['draws']} -{ours['losses']}, Elo {ours['elo']} in {ours['elo_interval']}")
    met = ours["score"] >= TARGET_SCORE and thinking[0] <= thinking[1]
    print(f"at least {TARGET_SCORE:.0%} in no more CPU time: {'met' if met else 'MISSED'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
