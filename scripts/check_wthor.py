#!/usr/bin/env python3
"""Solve the games of a WTHOR file where it gives their theoretical scores, and compare.

Edax judges each difference. The exit code is 1 if it does not side with monoku.
"""

import argparse
import shlex
import sys
import tempfile
from pathlib import Path

from compare_edax import ComparisonError, edax_solve, monoku_solve, output_of, with_own_book

HEADER_BYTES = 16
GAME_BYTES = 68


def read_games(path: Path, count: int) -> tuple[int, list[tuple[str, int]]]:
    """The number of empty squares, and for each game its moves until then and Black's theoretical margin."""
    data = path.read_bytes()
    if len(data) < HEADER_BYTES + count * GAME_BYTES or data[12] not in (0, 8):
        raise ComparisonError(f"{path} does not hold {count} games on an 8x8 board")
    # Files from before 2001 leave the depth at zero.
    empties = data[14] or 22
    games = []
    for start in range(HEADER_BYTES, HEADER_BYTES + count * GAME_BYTES, GAME_BYTES):
        squares = data[start + 8 : start + GAME_BYTES - empties].rstrip(b"\0")
        moves = " ".join(f"{chr(ord('a') + square % 10 - 1)}{square // 10}" for square in squares)
        games.append((moves, 2 * data[start + 7] - 64))
    return empties, games


def boards_after(monoku: list[str], games: list[str]) -> list[str]:
    replies = output_of(monoku, "".join(f"monoku-position {moves}\nmonoku-position\n" for moves in games))
    if "?" in replies:
        raise ComparisonError(f"a game is illegal: {replies[replies.index('?') :].splitlines()[0]}")
    return [line[2:] for line in replies.splitlines() if len(line) > 64]


def check(monoku: list[str], edax: list[str], path: Path, count: int, folder: Path) -> bool:
    empties, games = read_games(path, count)
    boards = boards_after(monoku, [moves for moves, _ in games])
    file = folder / "positions.obf"
    file.write_text("".join(f"{board};\n" for board in boards))
    run = monoku_solve([*monoku, "solve"], file, 2)
    equal, confirmed = 0, 0
    for number, (board, (_, margin), score) in enumerate(zip(boards, games, run.answers, strict=True), 1):
        listed = margin if board.endswith("X") else -margin
        if score == listed:
            equal += 1
            continue
        file.write_text(f"{board};\n")
        (second,) = edax_solve(edax, file, 2).answers
        confirmed += second == score
        print(f"game {number}: WTHOR {listed:+}, monoku {score:+}, Edax {second:+}")
    print(f"{count} games at {empties} empties in {run.seconds:.1f} s: {equal} equal, {confirmed} confirmed by Edax")
    return equal + confirmed == count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wtb", type=Path, help="a WTHOR game file")
    parser.add_argument("--edax", required=True, type=shlex.split, help="the command that runs Edax, with its options")
    parser.add_argument("--monoku", default="target/release/monoku", type=shlex.split, help="likewise for monoku")
    parser.add_argument("--first", default=50, type=int, help="how many games (default 50)")
    args = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            return 0 if check(args.monoku, with_own_book(args.edax, folder), args.wtb, args.first, folder) else 1
    except (ComparisonError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
