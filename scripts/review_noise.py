#!/usr/bin/env python3
"""Review some games, and count the flagged mistakes that vanish when each is reviewed on ten times the time."""

import argparse
import json
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from typing import Any

Json = dict[str, Any]


def review(monoku: list[str], seconds: float, *options: str, games: str = "") -> list[Json]:
    command = [*monoku, "review", "--json", f"--time={seconds}", *options]
    finished = subprocess.run(command, input=games, capture_output=True, text=True, check=True)
    return [json.loads(line) for line in finished.stdout.splitlines()]


def review_again(monoku: list[str], seconds: float, game: Json, move: Json) -> Json:
    """The move alone, with nothing known of the rest of its game."""
    record = {"game": game["game"], "size": game["size"], "start": move["position"], "moves": [move["move"]]}
    again: Json = review(monoku, seconds, "--threads=1", games=json.dumps(record))[0]["moves"][0]
    return again


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", help="a file of games, in any format")
    parser.add_argument("--monoku", default="target/release/monoku", type=shlex.split, help="the engine's command")
    parser.add_argument("--pick", default="1-50", help="which games of the file (default 1-50)")
    parser.add_argument("--time", default=0.25, type=float, help="seconds for each search of the first review")
    parser.add_argument("--threads", default=2, type=int, help="how many reviews run at a time (default 2)")
    args = parser.parse_args()

    games = review(args.monoku, args.time, args.games, f"--pick={args.pick}", f"--threads={args.threads}")
    flagged = [(game, move) for game in games for move in game["moves"] if move["mistake"]]
    # No more time can change an exact score.
    unsure = [(game, move) for game, move in flagged if {move["proof"], move["best_proof"]} != {"exact"}]
    with ThreadPoolExecutor(args.threads) as pool:
        again = list(pool.map(lambda pair: review_again(args.monoku, 10 * args.time, *pair), unsure))
    vanished = sum(not move["mistake"] for move in again)

    print(f"{len(games)} games, {sum(len(game['moves']) for game in games)} moves, {len(flagged)} flagged")
    print(f"{len(unsure)} of those are not exact, and {vanished} of them vanish")
    print(f"that is {vanished / max(1, len(flagged)):.1%} of all, and {vanished / max(1, len(unsure)):.1%} of those")


if __name__ == "__main__":
    main()
