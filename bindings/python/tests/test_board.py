import copy
import pickle
import random
from xml.etree import ElementTree

import pytest

from monoku import Board

DOUBLE_THREE = "g8 a1 i8 a3 h7 a5 h9 a7"
VARIANTS = [
    *({"game": "othello", "size": size} for size in (4, 6, 8, 10)),
    {"game": "othello", "blocked": "random", "seed": 3},
    *({"game": game} for game in ("renju", "freestyle", "standard", "caro", "caro-exact")),
    {"game": "renju", "size": 5},
    {"game": "freestyle", "size": 22},
]


def test_a_game_is_played_and_taken_back():
    board = Board("othello", "f5d6")
    assert (board.turn, board.moves, board.outcome) == ("black", ["f5", "d6"], None)
    assert board.legal_moves == ["c3", "c4", "c5", "c6", "c7"]
    board.push("C3")
    board.push(board.action("d3"))
    board.push("c4")
    assert board.opening == "Tiger"
    assert [board.pop() for _ in range(5)] == ["c4", "d3", "c3", "d6", "f5"]
    assert board == Board("reversi")
    assert (board.pieces("black"), board.piece("d4"), board.piece("a1")) == (["e4", "d5"], "white", None)
    with pytest.raises(IndexError):
        board.pop()


def test_a_forced_pass_is_a_move():
    board = Board("othello", "f5f6d3g5h5h4f7h6")
    assert board.legal_moves == ["pass"]
    board.push("pass")
    reply = board.legal_moves[0]
    assert Board("othello", "f5f6d3g5h5h4f7h6" + reply).moves[-2:] == ["pass", reply]


def test_fouls_are_named_and_refused():
    board = Board("renju", DOUBLE_THREE)
    assert (board.fouls(), board.foul("h8"), board.foul("b1")) == (["h8"], "double-three", None)
    assert "h8" not in board.legal_moves and not board.is_legal("h8")
    with pytest.raises(ValueError, match="h8 is a foul"):
        board.push("h8")
    assert Board("freestyle", DOUBLE_THREE).fouls() == []
    assert Board("renju", DOUBLE_THREE + " h8").outcome == "white"


def test_an_opening_rule_is_followed():
    board = Board("renju", "h8 h9", opening_rule="rif")
    assert len(board.legal_moves) == 23
    board.push("j10")
    assert (board.task, board.legal_moves, board.turn) == ("swap or stay", ["swap", "stay"], "white")
    for step in ["swap", "g7", "offer i11 k9"]:
        board.push(step)
    assert (board.legal_moves, board.player("black")) == (["keep i11", "keep k9"], "second")
    assert pickle.loads(pickle.dumps(board)).legal_moves == board.legal_moves
    board.push("keep k9")
    board.push("a1")
    assert (board.task, board.moves) == (None, ["h8", "h9", "j10", "g7", "k9", "a1"])
    assert [board.pop() for _ in range(3)] == ["a1", "keep k9", "offer i11 k9"]


def check_copies(board):
    for twin in (pickle.loads(pickle.dumps(board)), copy.copy(board), copy.deepcopy(board), eval(repr(board))):
        assert (twin, hash(twin), twin.moves) == (board, hash(board), board.moves)
    assert Board(board.game, board.position, board.size) == board


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_copies_text_and_symmetries_keep_a_random_game(variant):
    chooser = random.Random(1)
    board, symmetry = Board(**variant), 0
    while moves := board.legal_moves:
        symmetry = (symmetry + 1) % 8
        image = board.transformed(symmetry)
        assert {board.transform_move(move, symmetry, inverse=True) for move in image.legal_moves} == set(moves)
        canonical, leads_there = image.canonical()
        assert canonical == board.canonical()[0] == image.transformed(leads_there)
        board.push(chooser.choice(moves))
        if len(board.moves) % 7 == 0:
            check_copies(board)
    check_copies(board)
    assert board.outcome in ("black", "white", "draw")


@pytest.mark.parametrize(
    "text",
    ["h8 pass", "h8 pass pass", DOUBLE_THREE + " h8", "black: h8 h9; turn: white; moves: a1", "Kagetsu g7"],
)
def test_what_the_stones_do_not_tell_is_kept(text):
    board = Board("renju", text)
    check_copies(board)
    without_history = board.transformed(0)
    assert pickle.loads(pickle.dumps(without_history)) == board


def test_boards_are_equal_by_their_positions():
    assert len({Board("othello", "d3 c3 c4"), Board("othello", "c4 c3 d3")}) == 1
    assert Board("renju") != Board("standard") != Board("standard", size=20) != "standard"
    assert Board("renju", "h8 h9 j10", opening_rule="rif") != Board("renju", "h8 h9 j10")


def test_a_random_move_is_any_legal_one_and_follows_the_seed():
    def choices(board):
        random.seed(1)
        return [board.random_move() for _ in range(200)]

    for board in (Board("othello", "f5d6"), Board("renju", "h8 h9 j10", opening_rule="swap2")):
        assert sorted(set(choices(board))) == sorted(board.legal_moves)
        assert choices(board) == choices(board)
    assert Board("renju", "pass pass").random_move() is None


def test_a_copy_goes_its_own_way():
    board = Board("renju", "h8")
    board.copy().push("h9")
    assert board.moves == ["h8"]


def test_a_board_draws_itself():
    board = Board("othello", "f5")
    assert " 5 . . . X X(X). ." in str(board)
    assert ElementTree.fromstring(board._repr_svg_()).tag.endswith("svg")
    assert board.svg(numbers=True) != board.svg()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"game": "chess"}, "unknown game"),
        ({}, "cannot tell which game"),
        ({"game": "othello", "position": "f5 a1"}, "column 4: a1 flips no disc"),
        ({"game": "othello", "size": 9}, "sizes 4, 6, 8 and 10"),
        ({"game": "renju", "size": -1}, "out of range"),
        ({"game": "renju", "blocked": ["a1"]}, "only othello"),
        ({"game": "othello", "opening_rule": "rif"}, "no opening rules"),
    ],
)
def test_a_bad_board_names_the_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Board(**arguments)


@pytest.mark.parametrize("move", ["a1", "z99", "", "pass", "swap", "f5 d6", 65, -1, 10**30])
def test_a_bad_move_changes_nothing(move):
    board = Board("othello")
    assert not board.is_legal(move)
    with pytest.raises(ValueError):
        board.push(move)
    assert board.moves == []
