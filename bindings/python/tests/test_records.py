import gzip
import io
import json
import pickle
import subprocess

import pytest

import monoku
from monoku import Board, Record


@pytest.mark.filterwarnings("ignore:.*the library ends inside its tree")
def test_every_format_is_read_as_the_shell_reads_it(data, program):
    paths = sorted((data / "seeds" / "records").iterdir())
    converted = subprocess.run([program, "convert", "--to", "json", *paths], capture_output=True).stdout
    games = [game for path in paths for game in monoku.read_games(path)]
    assert [game.to_dict() for game in games] == [json.loads(line) for line in converted.splitlines()]
    assert len(games) > len(paths) > 20
    for game in games:
        facts = game.to_dict()
        for name in ("game", "size", "black", "white", "event", "date", "result", "moves"):
            assert getattr(game, name) == facts[name]
        assert game.board() == game.boards()[-1]
        assert pickle.loads(pickle.dumps(game)).to_dict() == facts


@pytest.mark.filterwarnings("ignore:the .* format cannot hold")
@pytest.mark.parametrize(
    ("board", "formats"),
    [
        (Board("othello", "f5d6c3"), ["sgf", "ggf", "obf", "moves", "json", "csv", "pgn"]),
        (Board("renju", "h8 h9 j10"), ["sgf", "psq", "lib", "moves", "json", "csv", "pgn"]),
    ],
)
def test_every_format_is_written(board, formats, tmp_path):
    for name in formats:
        path, file = tmp_path / f"game.{name}", io.BytesIO()
        monoku.write_games(path, [board])
        monoku.write_games(file, [board], name)
        assert file.getvalue() == path.read_bytes()
        assert [game.board() for game in monoku.read_games(path)] == [board]


def test_a_record_is_made_of_a_board():
    board = Board("renju", "h8 h9 j10 swap g7", opening_rule="rif")
    game = monoku.parse_game(Record(board, black="高橋", white="B]ob", result="W+R").to_text())
    assert (game.black, game.white, game.result, game.outcome) == ("高橋", "B]ob", "W+R", "white")
    assert (game.opening, game.to_dict()["decisions"]) == ("Sosei", "rif h8 h9 j10 swap g7")
    assert (game.board(2).moves, game.board(-2).moves) == (["h8", "h9"], ["h8", "h9", "j10"])
    with pytest.raises(IndexError):
        game.board(5)
    with pytest.warns(UserWarning, match="cannot hold"):
        assert game.to_text("moves").startswith("h8 h9")


def test_variations_are_games():
    game = monoku.parse_game("(;GM[4];B[hh](;W[hg])(;W[ig]))")
    assert [line.moves for line in game.variations()] == [["h8", "h9"], ["h8", "i9"]]


def test_games_are_read_only_when_they_are_asked_for():
    class Endless:
        def read(self, _size):
            return b"(;GM[2];B[fe])\n" * 100

    assert next(monoku.read_games(Endless())).moves == ["f5"]


def test_bytes_and_open_files_are_read(tmp_path):
    text = "(;GM[4]CA[Shift_JIS]PB[高橋];B[hh])"
    with gzip.open(tmp_path / "games.gz", "wb") as file:
        file.write(text.encode("shift_jis"))
    with gzip.open(tmp_path / "games.gz") as file:
        for source in (file, text.encode("shift_jis"), io.StringIO(text)):
            assert [game.black for game in monoku.read_games(source)] == ["高橋"]


def test_an_error_of_a_file_is_raised_as_it_was():
    class Broken:
        def read(self, _size):
            raise KeyError("broken")

    with pytest.raises(KeyError):
        list(monoku.read_games(Broken(), skip_bad=True))


def test_a_bad_game_names_its_place_and_the_others_still_come(tmp_path):
    path = tmp_path / "games.sgf"
    path.write_text("(;GM[2];B[aa])\n(;GM[2];B[fe])")
    games = monoku.read_games(path)
    with pytest.raises(ValueError, match=r"games\.sgf: game 1.*a1 flips no disc"):
        next(games)
    assert next(games).moves == ["f5"]
    with pytest.warns(UserWarning, match="a1 flips no disc"):
        assert len(list(monoku.read_games(path, skip_bad=True))) == 1


def test_a_missing_file_is_the_usual_error(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        monoku.read_games(tmp_path / "missing.sgf")
    assert caught.value.filename == str(tmp_path / "missing.sgf")
    with pytest.raises(FileNotFoundError):
        monoku.write_games(tmp_path / "missing" / "games.sgf", [])


def test_a_failed_write_leaves_the_old_file_and_a_file_may_replace_itself(tmp_path):
    path = tmp_path / "games.ggf"
    monoku.write_games(path, ["f5d6", "f5f6"])
    with pytest.raises(ValueError, match="Othello"):
        monoku.write_games(path, [Board("othello"), Board("renju", "h8")])
    monoku.write_games(path, (game for game in monoku.read_games(path) if "f6" in game.moves))
    assert [game.moves for game in monoku.read_games(path)] == [["f5", "f6"]]
    assert list(tmp_path.iterdir()) == [path]


def test_one_line_makes_a_table(data):
    games = list(monoku.read_games(data / "club-games.pgn"))
    table = monoku.table(data / "club-games.pgn")
    assert list(table.black) == [game.black for game in games]
    assert list(table.moves) == [game.moves for game in games]
    assert table.equals(monoku.table(games))
    assert "outcome" in monoku.table([])
