#!/usr/bin/env python3
"""Measures the CPU time of `book show` and `book games` on a large book.

The book is made of the moves of a real collection, repeated under made-up names, years and events.
"""

import argparse
import csv
import json
import random
import resource
import statistics
import subprocess
from pathlib import Path

PLAYERS = 5000
EVENTS = 1500
RUNS = 9
PLAYER = ["--player", "Given7 Family7"]
EVERY_FILTER = [*PLAYER, "--color", "black", "--year", "1990-2020", "--event", "open"]
QUESTIONS = [
    ["show"],
    ["show", *PLAYER],
    ["show", "--year", "2020-2024"],
    ["show", "--event", "open"],
    ["show", *EVERY_FILTER],
    ["games", *PLAYER],
    ["games", *EVERY_FILTER],
]


def make_book(options: argparse.Namespace) -> None:
    convert = [options.monoku, "convert", "--to", "json", "--until", str(options.until), options.collection]
    lines = subprocess.run(convert, check=True, capture_output=True, text=True).stdout.splitlines()
    games = [json.loads(line) for line in lines]
    rng = random.Random(1)
    table = options.book.with_suffix(".csv")
    with table.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["black", "white", "event", "date", "result", "moves"])
        for number in range(options.games):
            black, white = (f"Family{player} Given{player}" for player in rng.sample(range(PLAYERS), 2))
            event = f"Town{rng.randrange(EVENTS)} {rng.choice(['Open', 'Cup'])}"
            moves = " ".join(games[number % len(games)]["moves"])
            writer.writerow([black, white, event, rng.randint(1977, 2024), rng.choice(["1-0", "0-1"]), moves])
    subprocess.run([options.monoku, "book", "add", "--book", options.book, table], check=True)
    table.unlink()


def cpu_milliseconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", help="a file of games")
    parser.add_argument("book", type=Path, help="it is made if there is none")
    parser.add_argument("--monoku", default="target/release/monoku")
    parser.add_argument("--games", type=int, default=130_000)
    parser.add_argument("--until", type=int, default=999, help="cut each game after so many moves")
    parser.add_argument("--position", default="f5", help="the more games reach it, the slower")
    options = parser.parse_args()
    if not options.book.exists():
        make_book(options)
    for question in QUESTIONS:
        command = [options.monoku, "book", *question, "--book", str(options.book), options.position]
        median = statistics.median(cpu_milliseconds(command) for _ in range(RUNS))
        print(f"{median:5.0f} ms  book {' '.join(question)}")


if __name__ == "__main__":
    main()
