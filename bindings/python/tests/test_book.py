import json
import subprocess

import pytest

from monoku import Board, Book, Engine, Record


def test_a_book_keeps_games_and_notes(shell, tmp_path):
    path = tmp_path / "club.book"
    with Book(path, write=True) as book:
        assert book.add(["f5d6c3", Board("othello", "f5f6e6"), "f5d6c5"]) == 3
        book.note("f5f6", label="!", comment="Diagonal")
    with pytest.raises(ValueError, match="closed"):
        book.lookup("f5")
    with Book(path) as book:
        summary = book.lookup("f5")
        assert [(move.move, move.games) for move in summary.moves] == [("d6", 2), ("f6", 1)]
        assert [summary] == shell("book", "show", "--book", path, "f5")
        assert [game.moves for game in book.games("c4 c3")] == [["f5", "f6", "e6"]]
        assert Engine(book=book).best_move("f5") == Engine(book=path).best_move("f5") == "f6"
        with pytest.raises(ValueError):
            book.add("f5f4")


def test_a_filter_chooses_the_games_that_count(tmp_path):
    book = Book(tmp_path / "club.book", write=True)
    ann_as_black = Record(Board("othello", "f5d6"), black="Ann Lee", white="Bob", date="2020", event="Open")
    book.add([ann_as_black, Record(Board("othello", "f5f6"), black="Bob", white="Ann Lee", date="2024")])
    assert book.lookup("f5", player="lee ann").games == 2
    for only_the_first in ({"player": "ann", "color": "black"}, {"year": 2020}, {"year": (0, 2021)}, {"event": "open"}):
        assert [game.moves for game in book.games("f5", **only_the_first)] == [["f5", "d6"]]
        assert book.lookup("f5", **only_the_first).games == 1


def test_a_branch_is_listed_saved_and_removed(tmp_path):
    book = Book(tmp_path / "club.book", write=True)
    book.add(["f5d6c3", "f5f6e6", "f5d6c5"])
    assert sorted(line.moves for line in book.lines("f5d6")) == [["f5", "d6", "c3"], ["f5", "d6", "c5"]]
    book.save_branch("f5d6", tmp_path / "branch.book")
    assert book.remove("f5d6").games == 2
    assert (book.lookup("f5").games, Book(tmp_path / "branch.book").lookup("f5").games) == (1, 2)


def test_an_audit_is_the_shells(engine, program, tmp_path):
    path = tmp_path / "claims.book"
    # After Black's open three, White's o1 is rightly called lost, and a1 is wrongly called won.
    with Book(path, write=True) as book:
        book.add("(;GM[4];B[hh];W[gi];B[gh];W[hg];B[ih](;W[oo]N[L8])(;W[ao]N[W40]))")
    command = [program, "book", "audit", "--book", path, "--threads", "1", "--nodes", "2000", "--json"]
    expected = [json.loads(line) for line in subprocess.run(command, capture_output=True).stdout.splitlines()]
    audits = engine.audit(Book(path), nodes=2000)
    assert audits == expected
    assert sorted(audit.verdict for audit in audits) == ["proven", "refuted"]


def test_analysis_uses_a_book_only_if_one_is_given(engine):
    assert Engine(book="built-in").analyze("f5", depth=2).book
    assert "book" not in engine.analyze("f5", depth=2)
    assert Book.built_in("othello").lookup("f5").move in Board("othello", "f5").legal_moves


def test_what_is_no_book_is_refused(data, tmp_path):
    with pytest.raises(FileNotFoundError):
        Book(tmp_path / "missing.book")
    with pytest.raises(ValueError, match=r"club-games\.pgn"):
        Engine(book=data / "club-games.pgn")
