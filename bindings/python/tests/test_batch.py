import copy

import numpy as np
import pytest

from monoku import Batch, Board


@pytest.mark.parametrize(
    "variant",
    [{"game": "othello"}, {"game": "othello", "size": 6, "blocked": "a1,f2"}, {"game": "renju", "size": 9}],
    ids=str,
)
def test_a_batch_plays_as_boards_do(variant):
    batch = Batch(count=5, **variant)
    boards = [Board(**variant) for _ in range(5)]
    finished = 0
    while finished < 10:
        assert [*batch] == boards
        assert np.array_equal(batch.planes(), [board.planes() for board in boards])
        assert batch.turns().tolist() == [board.turn == "white" for board in boards]
        for board, mask in zip(boards, batch.legal_mask(), strict=True):
            assert [board.move(action) for action in np.flatnonzero(mask)] == board.legal_moves
        actions = batch.random_actions()
        rewards, done = batch.step(actions)
        for index, board in enumerate(boards):
            mover = board.turn
            board.push(actions[index])
            assert done[index] == (board.outcome is not None)
            assert rewards[index] == {None: 0, "draw": 0, mover: 1}.get(board.outcome, -1)
            if done[index]:
                boards[index] = Board(**variant)
                finished += 1


def test_the_arrays_have_their_documented_form():
    batch = Batch("othello", 3)
    rewards, done = batch.step([37, 37, 19])
    forms = [(array.shape, array.dtype) for array in (batch.planes(), batch.legal_mask(), rewards, done)]
    assert forms == [((3, 3, 8, 8), np.uint8), ((3, 65), bool), ((3,), np.float32), ((3,), bool)]
    # White is to move, and the disc on f5 is the opponent's.
    assert batch.planes()[0, :, 4, 5].tolist() == [0, 1, 0]
    assert (batch[0], batch[-1]) == (Board("othello", "f5"), Board("othello", "d3"))


def test_a_game_can_be_set_up_and_its_fouls_are_masked():
    batch = Batch("renju", 2)
    batch[1] = Board("renju", "g8 a1 i8 a3 h7 a5 h9 a7")
    assert batch.legal_mask()[:, 7 * 15 + 7].tolist() == [True, False]
    with pytest.raises(ValueError, match="game 1, action 112: h8 is a foul"):
        batch.step([112, 112])
    with pytest.raises(ValueError, match="another game"):
        batch[0] = Board("othello")
    with pytest.raises(IndexError):
        batch[2]
    batch.reset()
    assert batch[1] == Board("renju")


@pytest.mark.parametrize(
    "actions",
    [
        np.array([37, 0, 37, 0])[::2],
        np.array([37, 37], dtype=np.uint8),
        np.array([37, 37], dtype=">i8"),
        np.frombuffer(b"\0" + np.array([37, 37], dtype=np.int64).tobytes(), dtype=np.int64, offset=1),
        (37, 37),
    ],
)
def test_any_whole_numbers_are_actions(actions):
    batch = Batch("othello", 2)
    batch.step(actions)
    assert batch[1] == Board("othello", "f5")


@pytest.mark.parametrize("actions", [[37], [37, 0], [37, 64], [37, 65], [37, -1], [37.0, 37.0], [[37, 37]], None])
def test_bad_actions_change_no_game(actions):
    batch = Batch("othello", 2)
    with pytest.raises(ValueError):
        batch.step(actions)
    assert batch[0] == Board("othello")


def test_a_seed_fixes_the_random_actions():
    one, other = Batch("renju", 50, seed=1), Batch("renju", 50, seed=2)
    twin = copy.deepcopy(one)
    assert one.random_actions().tolist() == twin.random_actions().tolist() != other.random_actions().tolist()


@pytest.mark.parametrize("count", [0, -1, 10**9, 10**30])
def test_a_batch_has_a_sane_size(count):
    with pytest.raises(ValueError):
        Batch("othello", count)
