#!/usr/bin/env python3
"""Time monoku's prover beside quintet's on one thread, and verify monoku's proofs.

Each line of the file has tab-separated fields: Black's stones, White's stones, the side to move, and `vcf`, `vct` or
`no-vcf`. Both programs time themselves, without start-up. Run it on a quiet machine.
The exit code is 1 if a target is missed, and 2 if an answer is wrong or a program cannot be run.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from compare_edax import ComparisonError, output_of

TARGETS = {"vcf": 1.0, "vct": 0.1}
QUINTET_MODES = {"vcf": "vcf", "vct": "vct_dfpns"}
THREAT_DEPTH = "3"
SECONDS_IN = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1.0}


@dataclass
class Row:
    black: str
    white: str
    turn: str
    kind: str

    def text(self) -> str:
        return f"black: {self.black}; white: {self.white}; turn: {self.turn}"


def run_quintet(quintet: list[str], mode: str, attacks: int, row: Row, timeout: float) -> tuple[bool | None, float]:
    """Whether it wins, or None after `timeout`, and the time that it took."""
    board = "/".join(",".join(stones.upper().split()) for stones in (row.black, row.white))
    command = [*quintet, QUINTET_MODES[mode], str(attacks), THREAT_DEPTH, "o" if row.turn == "black" else "x", board]
    try:
        text = subprocess.run(command, capture_output=True, text=True, check=False, timeout=timeout).stdout
    except subprocess.TimeoutExpired:
        return None, timeout
    elapsed = re.search(r"Elapsed: ([\d.]+)(\S+)", text)
    if not elapsed:
        raise ComparisonError(f"unexpected output from quintet: {text[-300:]}")
    return "Moves:" in text, float(elapsed[1]) * SECONDS_IN[elapsed[2]]


def run_monoku(monoku: list[str], mode: str, rows: list[Row]) -> list[tuple[bool, float]]:
    solve = [*monoku, "solve", "--json", "--threads=1", f"--mode={mode}", "--file=-"]
    with tempfile.TemporaryDirectory() as folder:
        proofs = Path(folder, "proofs.sgf")
        text = output_of([*solve, f"--proof={proofs}"], "".join(f"{row.text()}\n" for row in rows))
        verdicts = output_of([*monoku, "solve", f"--verify={proofs}"]).splitlines()
    answers = [(answer["result"] == "win", answer["seconds"]) for answer in map(json.loads, text.splitlines())]
    if len(verdicts) != sum(won for won, _ in answers):
        raise ComparisonError("a win has no proof")
    print(f"{len(verdicts)} proofs verified")
    return answers


def compare(args: argparse.Namespace) -> bool:
    lines = [line for line in args.positions.read_text().splitlines() if line and not line.startswith("%")]
    rows = [Row(*line.split("\t")[:4]) for line in lines]
    rows = [row for row in rows if args.mode == "vcf" or row.kind == "vct"]
    ours = run_monoku(args.monoku, args.mode, rows)
    theirs = [run_quintet(args.quintet, args.mode, args.attacks, row, args.timeout) for row in rows]
    for row, (won, _), (quintet_won, _) in zip(rows, ours, theirs, strict=True):
        if won != (row.kind == args.mode):
            raise ComparisonError(f"monoku is wrong on {row.text()}")
        if quintet_won not in (None, won):
            print(f"quintet differs on {row.text()}")
    times = {"monoku": [seconds for _, seconds in ours], "quintet": [seconds for _, seconds in theirs]}
    for name, seconds in times.items():
        print(f"{name:<8}{sum(seconds):9.3f} s for {len(rows)} rows, from {min(seconds):.3f} to {max(seconds):.3f} s")
    print(f"quintet was stopped on {sum(won is None for won, _ in theirs)} rows")
    ratio, target = sum(times["monoku"]) / sum(times["quintet"]), TARGETS[args.mode]
    print(f"time against quintet (at most {target}): {ratio:.3f}  {'met' if ratio <= target else 'MISSED'}")
    return ratio <= target


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("positions", type=Path, help="such as bench/renju-threats.tsv")
    parser.add_argument("--quintet", required=True, type=shlex.split, help="the command that runs its solve example")
    parser.add_argument("--monoku", default="target/release/monoku", type=shlex.split, help="likewise for monoku")
    parser.add_argument("--mode", default="vct", choices=TARGETS, help="vct takes only the vct rows (default vct)")
    parser.add_argument("--attacks", default=255, type=int, help="quintet's limit on attacking moves (default 255)")
    parser.add_argument("--timeout", default=10.0, type=float, help="quintet's seconds for a row (default 10)")
    try:
        return 0 if compare(parser.parse_args()) else 1
    except (ComparisonError, OSError, TypeError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
