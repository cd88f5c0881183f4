#!/usr/bin/env python3
"""Time the installed Python package beside its peers from PyPI and beside the shell, on one core.

The peers are open_spiel, pgx, creversi, rust-reversi and renju; those that are missing are left out. The rounds take
turns, and each figure is the best round's, in CPU time. The exit code is 1 if a target is missed.
"""

# The peers have no types.
# ruff: noqa: ANN401

import argparse
import contextlib
import importlib
import importlib.util
import itertools
import os
import random
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import monoku

GAMES_AT_ONCE = 1024
# Plays for a short while, and returns the number of moves.
Player = Callable[[], int]


def batch_with_own_choice(game: str) -> Player:
    batch = monoku.Batch(game, GAMES_AT_ONCE)

    def play() -> int:
        batch.step(batch.random_actions())
        return GAMES_AT_ONCE

    return play


def batch_with_arrays(game: str) -> Player:
    """Also fetches all that a network would be given."""
    batch = monoku.Batch(game, GAMES_AT_ONCE)

    def play() -> int:
        batch.planes()
        batch.legal_mask()
        batch.step(batch.random_actions())
        return GAMES_AT_ONCE

    return play


def batch_with_numpy_choice(game: str) -> Player:
    batch, generator = monoku.Batch(game, GAMES_AT_ONCE), np.random.default_rng(1)

    def play() -> int:
        mask = batch.legal_mask()
        batch.step((generator.random(mask.shape, dtype=np.float32) + mask).argmax(axis=1))
        return GAMES_AT_ONCE

    return play


def board_with_list(game: str) -> Player:
    def play() -> int:
        board, count, choice = monoku.Board(game), 0, random.choice
        while moves := board.legal_moves:
            board.push(choice(moves))
            count += 1
        return count

    return play


def board_with_own_choice(game: str) -> Player:
    def play() -> int:
        board, count = monoku.Board(game), 0
        while move := board.random_move():
            board.push(move)
            count += 1
        return count

    return play


def open_spiel(module: Any) -> Player:
    game = module.load_game("othello")

    def play() -> int:
        state, count, choice = game.new_initial_state(), 0, random.choice
        while actions := state.legal_actions():
            state.apply_action(choice(actions))
            count += 1
        return count

    return play


def creversi(module: Any) -> Player:
    def play() -> int:
        board, count, choice = module.Board(), 0, random.choice
        while not board.is_game_over():
            board.move(choice(list(board.legal_moves)))
            count += 1
        return count

    return play


def rust_reversi_with_list(module: Any) -> Player:
    def play() -> int:
        board, count, choice = module.Board(), 0, random.choice
        while True:
            if moves := board.get_legal_moves_vec():
                board.do_move(choice(moves))
            elif board.is_game_over():
                return count
            else:
                board.do_pass()
            count += 1

    return play


def rust_reversi_with_own_choice(module: Any) -> Player:
    def play() -> int:
        board, count = module.Board(), 0
        while True:
            if not board.is_pass():
                board.do_move(board.get_random_move())
            elif board.is_game_over():
                return count
            else:
                board.do_pass()
            count += 1

    return play


def pgx(module: Any) -> Player:
    """Whole games in one compiled loop. Moves in games that have ended already are counted too."""
    jax, steps = importlib.import_module("jax"), 60
    environment = module.make("othello")

    def step(state: Any, key: Any) -> tuple[Any, None]:
        actions = (jax.random.uniform(key, state.legal_action_mask.shape) + state.legal_action_mask).argmax(axis=1)
        return jax.vmap(environment.step)(state, actions), None

    def games(key: Any) -> Any:
        start = jax.vmap(environment.init)(jax.random.split(key, GAMES_AT_ONCE))
        return jax.lax.scan(step, start, jax.random.split(key, steps))[0].rewards

    compiled = jax.jit(games)

    def play() -> int:
        compiled(jax.random.PRNGKey(random.getrandbits(31))).block_until_ready()
        return steps * GAMES_AT_ONCE

    return play


def renju(module: Any) -> Player:
    """It lists no legal moves, so it gets any empty point, and looks only at that one for a foul."""

    def play() -> int:
        board, points = module.RenjuBoard(), list(itertools.product(range(15), repeat=2))
        random.shuffle(points)
        while board.status == module.BoardStatus.ONGOING and points:
            board.play_move(*points.pop())
        return len(board)

    return play


PEERS: dict[str, tuple[str, Callable[[Any], Player]]] = {
    "othello: OpenSpiel": ("pyspiel", open_spiel),
    "othello: pgx": ("pgx", pgx),
    "othello: creversi": ("creversi", creversi),
    "othello: rust-reversi, random.choice": ("rust_reversi", rust_reversi_with_list),
    "othello: rust-reversi, get_random_move": ("rust_reversi", rust_reversi_with_own_choice),
    "renju: renju": ("renju", renju),
}
OURS: dict[str, Callable[[str], Player]] = {
    "Batch, random_actions": batch_with_own_choice,
    "Batch, random_actions, planes and mask": batch_with_arrays,
    "Batch, NumPy's choice from the mask": batch_with_numpy_choice,
    "Board, random.choice": board_with_list,
    "Board, random_move": board_with_own_choice,
}


def moves_per_second(play: Player, seconds: float) -> float:
    began, moves = time.process_time(), 0
    while (spent := time.process_time() - began) < seconds:
        moves += sum(play() for _ in range(10))
    return moves / spent


def cpu_seconds(command: list[str | Path]) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return used() - before


def own_cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def best_of(rounds: int, measures: dict[str, Callable[[], float]], best: Callable[..., float]) -> dict[str, float]:
    results = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {name: best(result[name] for result in results) for name in measures}


def meets(what: str, ratio: float, target: float) -> bool:
    print(f"{what:<66}{ratio:8.2f}  target {target:g}{'' if ratio >= target else '  MISSED'}")
    return ratio >= target


def compare_moves(rounds: int) -> list[bool]:
    players = {f"{game}: {name}": make(game) for game in ("othello", "renju") for name, make in OURS.items()}
    for name, (module, make_peer) in PEERS.items():
        if importlib.util.find_spec(module):
            players[name] = make_peer(importlib.import_module(module))
        else:
            print(f"{name} is not installed")
    for play in players.values():
        play()
    speeds = best_of(rounds, {name: partial(moves_per_second, play, 0.5) for name, play in players.items()}, max)
    for name in sorted(speeds):
        print(f"{name:<62}{speeds[name]:12,.0f} moves a second")

    othello_peers = [name for name in PEERS if name.startswith("othello")]
    targets = [
        ("othello: Batch, random_actions", ["othello: OpenSpiel"], 10),
        ("othello: Batch, random_actions", othello_peers, 2),
        ("renju: Batch, random_actions", ["renju: renju"], 50),
        ("othello: Board, random.choice", ["othello: creversi", "othello: rust-reversi, random.choice"], 1),
        ("othello: Board, random_move", othello_peers, 1),
        ("renju: Board, random.choice", ["renju: renju"], 1),
    ]
    verdicts = []
    for ours, peers, target in targets:
        if fastest := max((name for name in peers if name in speeds), key=speeds.__getitem__, default=None):
            verdicts.append(meets(f"{ours} / {fastest.split(': ')[1]}", speeds[ours] / speeds[fastest], target))
    return verdicts


def compare_with_shell(program: Path, games: Path, count: int, rounds: int) -> list[bool]:
    boards = (board for game in monoku.read_games(games) for board in game.boards() if board.outcome is None)
    texts = [board.position for board in itertools.islice(boards, count)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "positions.txt")
        file.write_text("\n".join(texts))
        analysis: list[str | Path] = [program, "analyze", "--threads", "1", "--depth", "6", "--json", "--file", file]

        def analyze() -> object:
            return [answer.score for answer in monoku.Engine(threads=1).analyze_many(texts, depth=6)]

        def read() -> object:
            return [(game.black, game.white, game.result, game.moves) for game in monoku.read_games(games)]

        measures: dict[str, Callable[[], float]] = {
            "analyze_many": partial(own_cpu_seconds, analyze),
            "monoku analyze": partial(cpu_seconds, analysis),
            "read_games": partial(own_cpu_seconds, read),
            "monoku convert": partial(cpu_seconds, [program, "convert", "--to", "moves", games]),
        }
        seconds = best_of(rounds, measures, min)
    print(f"{len(texts)} positions, and {games.name}")
    for name, spent in seconds.items():
        print(f"{name:<62}{spent:12.3f} s")
    pairs = [("analyze_many", "monoku analyze"), ("read_games", "monoku convert")]
    return [meets(f"{shell} / {ours}", seconds[shell] / seconds[ours], 0.91) for ours, shell in pairs]


def compare_starts(program: Path) -> list[bool]:
    commands: dict[str, list[str | Path]] = {
        "python": [sys.executable, "-c", "pass"],
        "python, with import monoku": [sys.executable, "-c", "import monoku"],
        "the package's monoku --version": [Path(sys.executable).with_name("monoku"), "--version"],
        "the shell's monoku --version": [program, "--version"],
    }
    seconds = best_of(20, {name: partial(cpu_seconds, command) for name, command in commands.items()}, min)
    for name, spent in seconds.items():
        print(f"{name:<62}{1000 * spent:12.1f} ms")
    return [meets("30 ms / python, with import monoku", 0.030 / seconds["python, with import monoku"], 1)]


def interrupt_delay(call: Callable[[], object]) -> float:
    """By the wall clock, from Ctrl-C to the exception."""
    sent = []

    def interrupt() -> None:
        sent.append(time.perf_counter())
        os.kill(os.getpid(), signal.SIGINT)

    with contextlib.suppress(KeyboardInterrupt):
        threading.Timer(0.3, interrupt).start()
        call()
    return time.perf_counter() - sent[0]


def compare_interrupts() -> list[bool]:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    engine = monoku.Engine(threads=2)
    calls: list[Callable[[], object]] = [
        lambda: engine.analyze("h8 h9", infinite=True),
        lambda: engine.solve("f5"),
        lambda: engine.solve("h8", mode="full"),
        lambda: engine.review("f5d6", depth=60),
        lambda: list(engine.analyze_many(itertools.repeat("f5"), depth=6)),
    ]
    slowest = max(interrupt_delay(call) for call in calls)
    print(f"{'the slowest answer to Ctrl-C':<62}{1000 * slowest:12.1f} ms")
    return [meets("100 ms / the slowest answer to Ctrl-C", 0.1 / slowest, 1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--monoku", type=Path, help="a release build of the program, to compare with the shell")
    parser.add_argument("--games", type=Path, help="a file of Othello games for that, such as WTH_2024.wtb")
    parser.add_argument("--positions", type=int, default=100_000, help="how many of its positions to analyse")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if bool(args.monoku) != bool(args.games):
        parser.error("--monoku and --games go together")
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    verdicts = compare_moves(args.rounds) + compare_interrupts()
    if args.monoku:
        verdicts += compare_with_shell(args.monoku, args.games, args.positions, args.rounds)
        verdicts += compare_starts(args.monoku)
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
