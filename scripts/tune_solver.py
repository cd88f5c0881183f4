#!/usr/bin/env python3
"""Tune the Othello solver's `tunable!` constants, and write the results into their source file.

Each constant in turn moves a step up or down, for as long as that solves the positions in fewer nodes without taking
longer. monoku must be built with `--features tuning`. Use positions of your own, not those that you will measure on.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from tune import DECLARATION, rewrite


def effort(command: list[str], values: dict[str, float]) -> tuple[int, float]:
    """The nodes and seconds of all the solves."""
    settings = {f"MONOKU_{name}": str(round(value)) for name, value in values.items()}
    lines = subprocess.run(command, env=os.environ | settings, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    answers = [json.loads(line) for line in lines]
    return sum(answer["nodes"] for answer in answers), sum(answer["seconds"] for answer in answers)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("positions", help="an OBF file")
    parser.add_argument("--source", default="src/othello/endgame/mod.rs", type=Path, help="the file of the constants")
    parser.add_argument("--monoku", default="target/release/monoku", help="the program")
    parser.add_argument("--options", default="", type=shlex.split, help="more for `monoku solve`")
    parser.add_argument("--noise", default=0.05, type=float, help="the share by which a timing may be out")
    args = parser.parse_args()
    command = [args.monoku, "solve", "--json", "--threads=1", f"--file={args.positions}", *args.options]
    found = DECLARATION.findall(args.source.read_text())
    values = {name: float(value) for name, value, _ in found}
    nodes, seconds = effort(command, values)
    print(f"at first: {nodes:,} nodes, {seconds:.2f} s", flush=True)
    for name, _, step in found:
        first = values[name]
        for change in [int(step), -int(step)]:
            while (values[name] - first) * change >= 0:
                trial = values | {name: values[name] + change}
                new_nodes, new_seconds = effort(command, trial)
                print(f"{name} = {trial[name]:.0f}: {new_nodes:,} nodes, {new_seconds:.2f} s", flush=True)
                if new_nodes >= 0.995 * nodes or new_seconds > (1 + args.noise) * seconds:
                    break
                values, nodes, seconds = trial, new_nodes, new_seconds
                rewrite(args.source, values)
    return 0


if __name__ == "__main__":
    sys.exit(main())
