#!/usr/bin/env python3
"""Time monoku beside Edax: exact solves at one and two threads, and perft.

The programs take turns, and each figure is the median of the rounds. Run it on a quiet machine.
The exit code is 1 if a target is missed, and 2 if the programs disagree or cannot be run.
"""

import argparse
import json
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

PERFT_DEPTH = 11

# A measure, its value, and whether that is good enough.
Target = tuple[str, float, bool]


class ComparisonError(Exception):
    pass


@dataclass
class Run:
    seconds: float
    nodes: int
    answers: list[int]


def output_of(command: list[str], stdin: str = "") -> str:
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise ComparisonError(f"{shlex.join(command)} exited with {done.returncode}: {done.stderr[-300:]}")
    return done.stdout


def find(pattern: str, text: str) -> re.Match[str]:
    found = re.search(pattern, text, re.MULTILINE)
    if not found:
        raise ComparisonError(f"unexpected output from Edax: {text[-300:]}")
    return found


def clock_seconds(text: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(text.split(":"))))


def monoku_perft(monoku: list[str], *options: str) -> Run:
    """Timed from launch to exit."""
    began = time.perf_counter()
    count = int(output_of([*monoku, "perft", "--game=othello", f"--depth={PERFT_DEPTH}", "--threads=1", *options]))
    return Run(time.perf_counter() - began, count, [count])


def with_own_book(edax: list[str], folder: Path) -> list[str]:
    """Edax saves its book on exit; this keeps that away from the user's own."""
    return [*edax, "-book-file", str(folder / "book.dat")]


def edax_perft(edax: list[str], command: str) -> Run:
    """Timed by Edax itself, for the last ply's count alone, so its start-up costs it nothing."""
    text = output_of([*edax, "-n", "1", "-book-usage", "off"], f"{command} {PERFT_DEPTH}\n")
    rows = re.findall(r"^ +(\d+), +(\d+), +(\d+), +(\d+), +(\d+), +(\d+),.*?(\d+:[\d:.]+)", text, re.MULTILINE)
    if len(rows) != PERFT_DEPTH:
        raise ComparisonError(f"unexpected output from Edax: {text[-300:]}")
    # Edax lists ended games apart; monoku counts each as one line of play.
    count = int(rows[-1][1]) + sum(int(ended) for row in rows for ended in row[3:6])
    return Run(clock_seconds(rows[-1][6]), count, [count])


def monoku_solve(solve: list[str], file: Path, threads: int) -> Run:
    text = output_of([*solve, "--json", f"--threads={threads}", f"--file={file}"])
    answers = [json.loads(line) for line in text.splitlines()]
    return Run(sum(a["seconds"] for a in answers), sum(a["nodes"] for a in answers), [a["score"] for a in answers])


def edax_solve(edax: list[str], file: Path, threads: int) -> Run:
    text = output_of([*edax, "-l", "60", "-n", str(threads), "-solve", str(file)])
    total = find(r"(\d+) nodes in +([\d:.]+)", text)
    scores = [int(score) for score in re.findall(r"^ *\d+\| +\d+ +([+-]\d+)", text, re.MULTILINE)]
    return Run(clock_seconds(total[2]), int(total[1]), scores)


def measure(jobs: dict[str, Callable[[], Run]], rounds: int) -> dict[str, Run]:
    """The median run of each job, once all have given the same answers."""
    runs: dict[str, list[Run]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            runs[name].append(job())
    answers = {name: {tuple(run.answers) for run in results} for name, results in runs.items()}
    if len(set().union(*answers.values())) > 1:
        raise ComparisonError(f"the answers differ: {answers}")
    medians = {}
    for name, results in runs.items():
        seconds = statistics.median_low(run.seconds for run in results)
        run = medians[name] = next(run for run in results if run.seconds == seconds)
        print(f"{name:<24}{seconds:8.3f} s {run.nodes:>13,} nodes {run.nodes / seconds / 1e6:8.1f} M/s", flush=True)
    return medians


def compare_perft(monoku: list[str], edax: list[str], rounds: int) -> list[Target]:
    perft = measure(
        {
            "monoku perft --plain": partial(monoku_perft, monoku, "--plain"),
            "Edax perft": partial(edax_perft, edax, "perft"),
            "monoku perft": partial(monoku_perft, monoku),
            "Edax count games": partial(edax_perft, edax, "count games"),
        },
        rounds,
    )
    plain = perft["monoku perft --plain"].seconds / perft["Edax perft"].seconds
    merged = perft["monoku perft"].seconds / perft["Edax count games"].seconds
    return [
        ("plain perft time against Edax (at most 1)", plain, plain <= 1),
        ("merged perft time against Edax (at most 1)", merged, merged <= 1),
    ]


def compare_solves(monoku: list[str], edax: list[str], file: Path, threads: list[int], rounds: int) -> list[Target]:
    jobs: dict[str, Callable[[], Run]] = {}
    for count in threads:
        jobs[f"monoku, threads {count}"] = partial(monoku_solve, monoku, file, count)
        jobs[f"Edax, threads {count}"] = partial(edax_solve, edax, file, count)
    runs = measure(jobs, rounds)
    targets = []
    for count in threads:
        ours, theirs = runs[f"monoku, threads {count}"], runs[f"Edax, threads {count}"]
        ratio = ours.seconds / theirs.seconds
        most = 0.45 if count == 1 else 0.5
        targets.append((f"time against Edax, threads {count} (at most {most})", ratio, ratio <= most))
        if count == 1:
            speed = ours.nodes / theirs.nodes / ratio
            targets.append(("nodes a second against Edax (at least 0.8)", speed, speed >= 0.8))
        if count == 2 and 1 in threads:
            scaling = runs["monoku, threads 1"].seconds / ours.seconds
            targets.append(("two threads against one (at least 1.9)", scaling, scaling >= 1.9))
    return targets


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edax", required=True, type=shlex.split, help="the command that runs Edax, with its options")
    parser.add_argument("--monoku", default="target/release/monoku", type=shlex.split, help="likewise for monoku")
    parser.add_argument("--perft", action="store_true", help=f"compare perft {PERFT_DEPTH}")
    parser.add_argument("--positions", type=Path, help="solve an OBF file, such as Edax's fforum-40-59.obf")
    parser.add_argument("--first", type=int, help="how many of its positions (default all)")
    parser.add_argument("--threads", default=[1, 2], type=int, nargs="+", help="the thread counts (default 1 2)")
    parser.add_argument("--hash", default=160, type=int, help="monoku's table in MB (default 160, like Edax's)")
    parser.add_argument("--rounds", default=3, type=int, help="how often to run everything (default 3)")
    args = parser.parse_args()
    if not (args.perft or args.positions) or args.rounds < 1 or (args.first is not None and args.first < 1):
        parser.error("give --perft or --positions; --first and --rounds must be at least 1")
    try:
        with tempfile.TemporaryDirectory() as folder:
            edax = with_own_book(args.edax, Path(folder))
            targets = compare_perft(args.monoku, edax, args.rounds) if args.perft else []
            if args.positions:
                file = Path(folder, "positions.obf")
                lines = [line.split(";")[0] for line in args.positions.read_text().splitlines() if ";" in line]
                file.write_text("".join(f"{line};\n" for line in lines[: args.first]))
                monoku = [*args.monoku, "solve", f"--hash={args.hash}"]
                targets += compare_solves(monoku, edax, file, args.threads, args.rounds)
    except (ComparisonError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    for name, ratio, met in targets:
        print(f"{name:<46}{ratio:5.2f}  {'met' if met else 'MISSED'}")
    return 0 if all(met for _, _, met in targets) else 1


if __name__ == "__main__":
    sys.exit(main())
