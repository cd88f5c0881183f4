"""Othello and Renju: boards, game records, an engine, and batches of games for reinforcement learning.

>>> board = Board("renju", "h8 h9")
>>> board.push("i9")
>>> Engine().analyze(board, depth=8).move in board.legal_moves
True
"""

from ._answer import Answer
from ._monoku import (
    Answers,
    Batch,
    Board,
    Book,
    Engine,
    GameReader,
    Iterations,
    Proof,
    Record,
    __version__,
    parse_game,
    read_games,
    verify,
    write_games,
)
from ._table import table

__all__ = [
    "Answer",
    "Answers",
    "Batch",
    "Board",
    "Book",
    "Engine",
    "GameReader",
    "Iterations",
    "Proof",
    "Record",
    "__version__",
    "parse_game",
    "read_games",
    "table",
    "verify",
    "write_games",
]
