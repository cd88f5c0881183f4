#!/usr/bin/env python3
"""Prints five-in-a-row openings that ever deeper searches all find even, for matches.

An opening has five stones near the centre. One that is not even is won by the same colour in both games of a
pair, and so says nothing about the engines.
"""

import argparse
import json
import random
import subprocess

STONES = 5
REACH = 3
BATCH = 500
# Each search in turn: its nodes, and the most points that it may give either side.
SIEVES = [(3_000, 150), (30_000, 90), (400_000, 60)]

Point = tuple[int, int]


def random_opening(rng: random.Random, size: int) -> list[Point]:
    near = range(size // 2 - REACH, size // 2 + REACH + 1)
    return rng.sample([(x, y) for x in near for y in near], STONES)


def shape(opening: list[Point]) -> tuple[tuple[int, int, int], ...]:
    """The same for openings that differ only by order, rotation, reflection or a shift."""
    images = []
    for _ in range(4):
        opening = [(y, -x) for x, y in opening]
        for image in (opening, [(y, x) for x, y in opening]):
            left, bottom = min(x for x, _ in image), min(y for _, y in image)
            images.append(tuple(sorted((x - left, y - bottom, ply % 2) for ply, (x, y) in enumerate(image))))
    return min(images)


def text(opening: list[Point]) -> str:
    return " ".join(f"{chr(ord('a') + x)}{y + 1}" for x, y in opening)


def sieve(analyze: list[str], openings: list[str], nodes: int, points: int) -> list[str]:
    command = [*analyze, "--json", "--nodes", str(nodes), "--file", "-"]
    output = subprocess.run(command, input="\n".join(openings), stdout=subprocess.PIPE, text=True, check=True).stdout
    answers = map(json.loads, output.splitlines())
    return [answer["position"] for answer in answers if abs(answer["score"]) <= points]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--monoku", default="target/release/monoku")
    parser.add_argument("--game", required=True)
    parser.add_argument("--size", type=int, default=15)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    analyze = [args.monoku, "analyze", "--threads", "1", "--game", args.game, "--size", str(args.size)]
    rng = random.Random(args.seed)
    seen = set()
    even: list[str] = []
    while len(even) < args.count:
        openings = []
        for opening in (random_opening(rng, args.size) for _ in range(BATCH)):
            if shape(opening) not in seen:
                seen.add(shape(opening))
                openings.append(text(opening))
        for nodes, points in SIEVES:
            openings = sieve(analyze, openings, nodes, points)
        even += openings
    print(*even[: args.count], sep="\n")


if __name__ == "__main__":
    main()
