#!/usr/bin/env python3
"""Tune the constants in `tunable!` blocks by SPSA, and write the results into their source files.

Each step moves every constant up or down at random, plays that against the opposite, and shifts towards the winner.
With --positions the two are compared by regret, as regret.py explains, and play no games.
monoku must be built with `--features tuning`. The files are rewritten after every step, so a run can be stopped at any
time. Keep the result only if it wins a match.
"""

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from regret import Judge

DECLARATION = re.compile(r"^    ([A-Z_]+) = (-?\d+), (\d+);$", re.MULTILINE)
POSITIONS_IN_ALL = 2500
POSITIONS_IN_A_STEP = 100
# In doublings of the time. A wider lead is luck.
MAX_LEAD = 1.5
# A lead of one doubling moves the constants as far as so many wins.
WINS_PER_DOUBLING = 2

Values = dict[str, int]


def lead_in_games(args: argparse.Namespace, first: Values, second: Values, seed: int) -> int:
    """Wins less losses for the first set of values."""
    command = [args.monoku, "match", "--json", f"--seed={seed}", f"--games={args.games}", *shlex.split(args.match)]
    for name, values in [("first", first), ("second", second)]:
        settings = " ".join(f"arg=MONOKU_{key}={value}" for key, value in values.items())
        command.append(f'--engine=name={name} cmd=env {settings} arg="{args.monoku}"')
    with tempfile.TemporaryDirectory() as folder:
        report = subprocess.run([*command, f"--out={folder}/games.sgf"], stdout=subprocess.PIPE, check=True).stdout
    result = next(engine for engine in json.loads(report)["engines"] if engine["name"] == "first")
    return int(result["wins"] - result["losses"])


def comparison(args: argparse.Namespace, rng: random.Random) -> Callable[[Values, Values], float]:
    """Gives the lead of one set of values over another, in wins."""
    if args.positions is None:
        return lambda first, second: lead_in_games(args, first, second, rng.getrandbits(32))
    judge = Judge([args.monoku, "analyze", *shlex.split(args.analyze)], args.nodes, Path(f"{args.positions}.scores"))
    # The same positions for every seed, so that their deep scores serve again.
    positions = judge.open_positions(args.positions.read_text().splitlines(), POSITIONS_IN_ALL, random.Random(0))
    if len(positions) < POSITIONS_IN_A_STEP:
        sys.exit(f"{args.positions} has only {len(positions)} positions that are still open")

    def lead_by_regret(first: Values, second: Values) -> float:
        lead = judge.lead(rng.sample(positions, POSITIONS_IN_A_STEP), first, second)
        return WINS_PER_DOUBLING * max(-MAX_LEAD, min(lead, MAX_LEAD))

    return lead_by_regret


def rewrite(path: Path, values: dict[str, float]) -> None:
    def declaration(found: re.Match[str]) -> str:
        return f"    {found[1]} = {round(values.get(found[1], int(found[2])))}, {found[3]};"

    draft = path.with_suffix(".tuned")
    draft.write_text(DECLARATION.sub(declaration, path.read_text()))
    os.replace(draft, path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="source files with `tunable!` blocks")
    parser.add_argument("--monoku", default="target/release/monoku", help="the program")
    parser.add_argument("--match", default="--game renju --tc 1+0.01", help="options for `monoku match`")
    parser.add_argument("--positions", type=Path, help="five-in-a-row games, one to a line, to take positions from")
    parser.add_argument("--analyze", default="--game renju", help="with --positions: options for `monoku analyze`")
    parser.add_argument("--nodes", default=32000, type=int, help="with --positions: for each search (default 32000)")
    parser.add_argument("--steps", default=500, type=int, help="(default 500)")
    parser.add_argument("--games", default=16, type=int, help="in a step (default 16)")
    parser.add_argument("--rate", default=0.012, type=float, help="the share of a step that a win is worth at first")
    parser.add_argument("--seed", default=1, type=int, help="(default 1)")
    args = parser.parse_args()
    found = [fields for path in args.files for fields in DECLARATION.findall(path.read_text())]
    values = {name: float(value) for name, value, _ in found}
    steps = {name: int(step) for name, _, step in found}
    rng = random.Random(args.seed)
    lead = comparison(args, rng)
    for index in range(args.steps):
        changes = {name: rng.choice([-step, step]) for name, step in steps.items()}
        centre = {name: int((value + rng.random()) // 1) for name, value in values.items()}
        first, second = ({name: centre[name] + sign * changes[name] for name in values} for sign in (1, -1))
        shift = lead(first, second) * args.rate * (1 - index / args.steps / 2)
        values = {name: value + shift * changes[name] for name, value in values.items()}
        for path in args.files:
            rewrite(path, values)
        print(f"step {index + 1}:", *(f"{name}={value:.1f}" for name, value in values.items()), flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
