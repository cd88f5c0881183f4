#!/usr/bin/env python3
"""Play random games of Othello through the installed package's Board and Batch, and through OpenSpiel.

At each move they must agree on the side to move, the discs and the legal moves, and at the end on the result.
"""

import argparse
import importlib
import random
import sys

import numpy as np

import monoku

RETURNS = {"black": [1, -1], "white": [-1, 1], "draw": [0, 0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    args = parser.parse_args()
    othello = importlib.import_module("pyspiel").load_game("othello")
    chooser, batch, moves, passes = random.Random(1), monoku.Batch("othello", 1), 0, 0
    for number in range(1, args.games + 1):
        board, state = monoku.Board("othello"), othello.new_initial_state()
        while not state.is_terminal():
            actions, mover = state.legal_actions(), state.current_player()
            # OpenSpiel's planes are the empty squares, the mover's discs and the opponent's.
            discs = np.reshape(state.observation_tensor(mover), (3, 8, 8))[1:]
            agreements = [
                board.turn == ["black", "white"][mover],
                [board.action(move) for move in board.legal_moves] == actions,
                np.flatnonzero(batch.legal_mask()).tolist() == actions,
                np.array_equal(board.planes()[:2], discs),
                np.array_equal(batch.planes()[0, :2], discs),
            ]
            action = chooser.choice(actions)
            state.apply_action(action)
            board.push(action)
            rewards, done = batch.step([action])
            agreements += [done[0] == state.is_terminal(), rewards[0] == state.returns()[mover]]
            if not all(agreements):
                sys.exit(f"game {number} differs at the last move of {' '.join(board.moves)}")
        if board.outcome is None or RETURNS[board.outcome] != state.returns():
            sys.exit(f"game {number} has another result: {' '.join(board.moves)}")
        moves += len(board.moves)
        passes += board.moves.count("pass")
    print(f"{args.games} games agree, with {moves} moves of which {passes} are passes")


if __name__ == "__main__":
    main()
