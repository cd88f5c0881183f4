import itertools
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import monoku
from monoku import Board, Engine

ENDGAME = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X"
FOUR_THREE = "black: e8 f8 g8 h9 h10; white: d8; turn: black"


def timeless(answer):
    return {key: value for key, value in answer.items() if key != "seconds"}


def flags(options):
    for name, value in options.items():
        yield "--" + name.replace("_", "-")
        if value is not True:
            yield value


@pytest.mark.parametrize(
    ("command", "position", "options"),
    [
        ("analyze", "f5d6", {"depth": 5, "multipv": 3}),
        ("analyze", "f5d6", {"depth": 3, "only": "c4,c7"}),
        ("analyze", "t20 j10", {"game": "freestyle", "size": 20, "nodes": 3000}),
        ("analyze", "f5", {"blocked": "a1,h8", "depth": 3}),
        ("solve", ENDGAME, {"all": True}),
        ("solve", ENDGAME, {"wld": True}),
        ("solve", FOUR_THREE, {"mode": "vcf", "shortest": True}),
        ("solve", FOUR_THREE, {"turns": 1, "unique": True}),
        ("solve", FOUR_THREE, {"move": "a1", "mode": "vcf"}),
        ("solve", "h8 a1 i8 a3", {"threats": True, "nodes": 50000}),
        ("opening", "h8 h9 j10", {"opening_rule": "rif", "nodes": 5000}),
        ("review", "f5d6c3d3c4f4", {"depth": 3, "view": "white", "skip": 1}),
    ],
)
def test_an_answer_is_the_shells(engine, shell, command, position, options):
    [expected] = shell(command, "--threads", 1, position, *flags(options))
    assert timeless(getattr(engine, command)(position, **options)) == timeless(expected)


def test_an_answer_is_a_dict_with_attributes(engine):
    board = Board("renju", "h8 h9")
    answer = engine.analyze(board, depth=4, multipv=2)
    assert answer.move == answer["move"] == answer.pv[0] == answer.moves[0].move
    assert (answer.proof, answer.position) == ("estimate", board.position)
    assert json.loads(json.dumps(answer)) == answer
    assert pickle.loads(pickle.dumps(answer)).moves[1].score == answer.moves[1].score
    assert not hasattr(answer, "confidence")


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"depth": 0}, ValueError, "depth: it must be at least 1"),
        ({"nodes": -1}, ValueError, "nodes: the number is out of range"),
        ({"time": float("nan")}, ValueError, "time: "),
        ({"depth": 3, "infinite": True}, ValueError, "infinite: "),
        ({"only": ["a1"]}, ValueError, "a1 flips no disc"),
        ({"only": []}, ValueError, "only: expected a move"),
        ({"depth": "3"}, TypeError, "depth: "),
        ({"dept": 3}, TypeError, "unexpected keyword argument 'dept'"),
    ],
)
def test_a_bad_option_is_named(engine, options, error, cause):
    with pytest.raises(error, match=cause):
        engine.analyze("f5", **options)


@pytest.mark.parametrize("settings", [{"threads": 0}, {"threads": 257}, {"level": 11}, {"hash": 0}, {"seed": -1}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(ValueError):
        Engine(**settings)


def test_iterations_deepen_to_the_answer(engine):
    steps = list(engine.iterations("f5d6", depth=6))
    assert [step.final for step in steps] == [False] * (len(steps) - 1) + [True]
    assert steps[0].depth < steps[-1].depth == 6
    assert steps[-1].pv == engine.analyze("f5d6", depth=6).pv


def test_an_endless_search_streams_and_holds_up_no_other_call(engine):
    steps = engine.iterations("h8 h9", infinite=True)
    assert not next(steps).final
    assert engine.solve(ENDGAME).score == 2
    steps.stop()
    assert list(steps)[-1].final


def test_another_thread_runs_during_a_search_and_can_stop_it(engine):
    with ThreadPoolExecutor() as pool:
        future = pool.submit(engine.analyze, "h8 h9", infinite=True)
        while not future.done():
            engine.stop()
            threading.Event().wait(0.01)
    assert future.result().move in Board("renju", "h8 h9").legal_moves
    assert engine.analyze("f5", depth=4).depth == 4


@pytest.mark.skipif(sys.platform == "win32", reason="needs Unix signals")
@pytest.mark.parametrize(
    "call",
    [
        "engine.analyze('h8 h9', infinite=True)",
        "engine.solve('f5')",
        "list(engine.iterations('f5', infinite=True))",
        "list(engine.analyze_many(itertools.repeat('f5'), depth=2))",
        "list(engine.solve_many(['f5']))",
        "engine.review('f5d6', depth=60)",
    ],
)
def test_ctrl_c_ends_a_call_and_the_engine_still_works(call):
    script = f"""
import itertools, os, signal, threading, monoku
signal.signal(signal.SIGINT, signal.default_int_handler)
engine = monoku.Engine(threads=2)
try:
    threading.Timer(0.2, os.kill, (os.getpid(), {int(signal.SIGINT)})).start()
    {call}
except KeyboardInterrupt:
    print(engine.analyze('f5', depth=3).depth)
"""
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (finished.stdout, finished.stderr, finished.returncode) == ("3\n", "", 0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_an_engine_works_in_a_forked_process():
    script = """
import os, monoku
engine = monoku.Engine(threads=2)
engine.analyze('f5', depth=3)
if os.fork() == 0:
    print(engine.analyze('f5', depth=9).depth, flush=True)
    os._exit(0)
os.wait()
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120).stdout == b"9\n"


def test_many_answers_come_in_order_and_do_not_depend_on_the_threads(engine, data):
    boards = [board for game in monoku.read_games(data / "club-games.pgn") for board in game.boards()]
    boards.append(Board("renju", "h8 h9"))
    answers = Engine(threads=3).analyze_many(boards, depth=2)
    assert [timeless(answer) for answer in answers] == [timeless(engine.analyze(board, depth=2)) for board in boards]


def test_many_positions_are_streamed(engine):
    numbers = itertools.count()
    answers = engine.analyze_many(("f5" for _ in numbers), depth=1)
    assert len(list(itertools.islice(answers, 2000))) == 2000
    assert next(numbers) <= 2000 + 512
    engine.stop()
    assert len(list(answers)) <= 512


def test_a_bad_position_among_many_is_raised_in_its_turn(engine):
    answers = engine.analyze_many(["f5", "f5 a1", "d3", "f5"], depth=1, only="f6")
    assert next(answers).move == "f6"
    with pytest.raises(ValueError, match="position 2, column 4: a1 flips no disc"):
        next(answers)
    with pytest.raises(ValueError, match="position 3, f6 flips no disc"):
        next(answers)
    assert [answer.position for answer in answers] == ["f5"]


def test_an_error_in_the_source_comes_after_the_answers_before_it(engine):
    answers = engine.solve_many([ENDGAME][index] for index in range(2))
    assert next(answers).score == 2
    with pytest.raises(IndexError):
        next(answers)


def test_a_proof_is_found_saved_and_verified(engine, data, tmp_path):
    proof = engine.prove(FOUR_THREE)
    assert (proof.winner, proof.pv[:2]) == ("black", ["h8", "i8"])
    (tmp_path / "win.sgf").write_text(proof.to_sgf())
    for source in (proof.to_bytes(), tmp_path / "win.sgf"):
        assert [checked.board() for checked in monoku.verify(source)] == [Board("renju", FOUR_THREE)]
    assert engine.prove("h8", mode="vcf") is None
    for source in (data / "unchecked-branch.proof", b"nonsense"):
        with pytest.raises(ValueError):
            monoku.verify(source)


def test_summaries_and_puzzles_are_the_shells(engine, shell, data):
    path = data / "club-games.pgn"
    games = list(monoku.read_games(path))
    expected = shell("review", "--summary", "--depth", 1, "--exact", 4, path)
    assert Engine(threads=2).summarize(games, depth=1, exact=4) == expected
    puzzles = [puzzle for game in games for puzzle in engine.puzzles(game, empties=8)]
    assert puzzles == shell("puzzles", "--empties", 8, path)
    board = Board("othello", puzzles[0].position)
    assert [move for move in board.legal_moves if engine.judge(board, move).verdict == "right"] == [puzzles[0].move]


def test_a_higher_level_beats_a_lower_one():
    engine, board = Engine(level=1), Board("othello")
    while board.outcome is None:
        board.push(engine.best_move(board, level=6 if board.turn == "white" else None))
    assert (board.outcome, engine.best_move(board)) == ("white", None)


def test_the_static_evaluation_is_for_the_side_to_move(engine):
    assert engine.evaluate("black: h8 i8 h9 i9; white: a1; turn: black") > 100
    assert engine.evaluate("black: h8 i8 h9 i9; white: a1; turn: white") < -100
    assert abs(engine.evaluate(Board("othello"))) < 3
    assert engine.evaluate("d3c3b3d2e1d6d7e3f4") == -64


def test_other_weights_change_the_evaluation(engine, data, tmp_path):
    board = Board("othello", size=4)
    assert Engine(weights=[data / "release-0.1.0/othello-4x4.weights"]).evaluate(board) != engine.evaluate(board)
    with pytest.raises(FileNotFoundError):
        Engine(weights=tmp_path / "missing")
    with pytest.raises(ValueError, match=r"club-games\.pgn"):
        Engine(weights=data / "club-games.pgn")
