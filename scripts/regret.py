"""Compare two settings of the five-in-a-row search by what a far deeper search thinks of the moves that they choose.

Both search the same positions, and every iteration's move counts. So the same precision takes a fraction of the time
that games would. The deep scores are kept in a file, and most are needed again.
"""

import json
import math
import os
import random
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The win rate that a move gains when the time is doubled.
DOUBLING = 0.009
# The moves count from an eighth of the nodes on.
SPAN = 8
DEEP_FACTOR = 8
# A move gets a deep search once one setting holds it for this much more of the span than the other does.
LEAST_SHARE = 0.4
# Until then it is taken to be this much worse than the position's other moves.
RARE_MOVE_LOSS = 0.03
OPEN_POINTS = 280
PLIES = range(5, 50)

Shares = dict[str, float]


@dataclass
class Trial:
    # For each position, the share of the span for which each move was the best.
    shares: list[Shares]
    nodes_per_second: float


def shares_of(iterations: list[dict[str, Any]], nodes: int) -> Shares:
    starts = [min(max(iteration["nodes"], nodes / SPAN), nodes) for iteration in iterations[1:]]
    shares: Shares = defaultdict(float)
    for iteration, start, end in zip(iterations, [nodes / SPAN, *starts], [*starts, nodes], strict=True):
        shares[iteration["move"]] += math.log(end / start, SPAN)
    return shares


class Judge:
    def __init__(self, analyze: list[str], nodes: int, scores_file: Path) -> None:
        self.analyze = analyze
        self.nodes = nodes
        self.scores_file = scores_file
        lines = scores_file.read_text().splitlines() if scores_file.exists() else []
        # By position, the win rate of the side that has just moved.
        self.scores: dict[str, float] = dict(json.loads(line) for line in lines)

    def search(self, positions: list[str], options: list[str], values: dict[str, int]) -> list[dict[str, Any]]:
        command = [*self.analyze, "--file=-", "--json", "--threads=1", "--hash=8", "--book=none", *options]
        settings = os.environ | {f"MONOKU_{name}": str(value) for name, value in values.items()}
        text = "".join(f"{position}\n" for position in positions)
        answers = subprocess.run(command, input=text, env=settings, stdout=subprocess.PIPE, text=True, check=True)
        return [json.loads(line) for line in answers.stdout.splitlines()]

    def open_positions(self, games: list[str], count: int, rng: random.Random) -> list[str]:
        """Up to `count` positions from the games in which neither side is far ahead."""
        lists = [game.split() for game in games]
        starts = sorted({" ".join(moves[:plies]) for moves in lists for plies in PLIES if plies < len(moves)})
        drawn = rng.sample(starts, min(3 * count, len(starts)))
        answers = self.search(drawn, ["--nodes=1000"], {})
        pairs = zip(drawn, answers, strict=True)
        return [position for position, answer in pairs if abs(answer["score"]) < OPEN_POINTS][:count]

    def trial(self, positions: list[str], values: dict[str, int]) -> Trial:
        # The first search pays for the program's start, so it is done twice.
        answers = self.search([positions[0], *positions], [f"--nodes={self.nodes}", "--stream"], values)
        searches: list[list[dict[str, Any]]] = [[]]
        for answer in answers:
            searches[-1].append(answer)
            if answer["final"]:
                searches.append([])
        searches = searches[1:-1]
        nodes, seconds = (sum(search[-1][field] for search in searches) for field in ("nodes", "seconds"))
        return Trial([shares_of(search, self.nodes) for search in searches], nodes / seconds)

    def score_deeply(self, positions: list[str]) -> None:
        new = [position for position in positions if position not in self.scores]
        if not new:
            return
        answers = self.search(new, [f"--nodes={DEEP_FACTOR * self.nodes}"], {})
        with self.scores_file.open("a") as file:
            for position, answer in zip(new, answers, strict=True):
                self.scores[position] = 1 - answer["winrate"]
                print(json.dumps([position, self.scores[position]]), file=file, flush=True)

    def gain(self, position: str, first: Shares, second: Shares) -> float:
        """The win rate by which the first setting's moves are better."""
        moves = sorted(first.keys() | second.keys())
        known = {move: self.scores[f"{position} {move}"] for move in moves if f"{position} {move}" in self.scores}
        mean = sum(known.values()) / max(len(known), 1)
        usual = max(moves, key=lambda move: first[move] + second[move])
        guesses = {move: mean if move == usual else mean - RARE_MOVE_LOSS for move in moves}
        return sum((first[move] - second[move]) * known.get(move, guesses[move]) for move in moves)

    def lead(self, positions: list[str], first: dict[str, int], second: dict[str, int]) -> float:
        """How many doublings of its time the second setting would need to play as well as the first."""
        one, other = self.trial(positions, first), self.trial(positions, second)
        rows = list(zip(positions, one.shares, other.shares, strict=True))
        disputed = [
            f"{position} {move}"
            for position, ours, theirs in rows
            for move in sorted(ours.keys() | theirs.keys())
            if abs(ours[move] - theirs[move]) > LEAST_SHARE
        ]
        self.score_deeply(disputed)
        gain = sum(self.gain(*row) for row in rows) / len(rows)
        return gain / DOUBLING + math.log2(one.nodes_per_second / other.nodes_per_second)
