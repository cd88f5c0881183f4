import ast
import contextlib
import doctest
import inspect
import io
import random
import re
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest

import monoku

PUBLIC = [getattr(monoku, name) for name in monoku.__all__ if callable(getattr(monoku, name))]


def members(owner):
    return [(name, member) for name, member in vars(owner).items() if not name.startswith("_")]


def test_importing_loads_nothing_heavy():
    script = "import sys; before = set(sys.modules); import monoku; print(*(set(sys.modules) - before))"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {name.split(".")[0] for name in loaded.split()} == {"monoku"}


def test_everything_has_a_docstring():
    for item in PUBLIC:
        assert item.__doc__, item
        for name, _ in members(item) if inspect.isclass(item) else []:
            assert getattr(item, name).__doc__, (item, name)


def test_each_option_in_the_stubs_is_taken(tmp_path):
    """The stub checker cannot see into `**options`."""
    stubs = ast.parse(Path(monoku.__file__).with_name("_monoku.pyi").read_text())
    classes = {node.name: node for node in stubs.body if isinstance(node, ast.ClassDef)}

    def options_of(name):
        if name not in classes:
            return []
        return [field.target.id for field in classes[name].body] + options_of(classes[name].bases[0].id)

    checked = 0
    book = monoku.Book(tmp_path / "book", write=True)
    for owner in (monoku.Engine(), book):
        for method in classes[type(owner).__name__].body:
            for option in options_of(method.args.kwarg.annotation.slice.id) if method.args.kwarg else []:
                arguments = [book if argument.arg == "book" else "f5" for argument in method.args.args[1:]]
                with pytest.raises((TypeError, ValueError), match=f"^{option}: "):
                    getattr(owner, method.name)(*arguments, **{option: object()})
                checked += 1
    assert checked > 100


def test_the_manual_replays(root, data, tmp_path, monkeypatch):
    shutil.copy(data / "seeds/records/othello.wtb", tmp_path / "WTH_2024.wtb")
    (tmp_path / "games").mkdir()
    (tmp_path / "games/club.sgf").write_text("(;GM[4]PB[Ann]PW[Bob];B[hh];W[bn];B[ih];W[bm];B[gh];W[bl];B[oa];W[bk])")
    monkeypatch.chdir(tmp_path)
    page = (root / "docs/python.md").read_text(encoding="utf-8")
    sessions = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    examples = doctest.DocTestParser().get_doctest(sessions, {}, "python.md", None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(examples)
    assert results.failed == 0 and results.attempted > 30
    assert doctest.testmod(monoku) == (0, 3)


def test_odd_arguments_raise_only_the_usual_exceptions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    board, record = monoku.Board("renju", "h8 h9 j10", opening_rule="rif"), monoku.parse_game("f5d6")
    odd = [None, True, -1, 0, 3, 255, 2**63, 10**30, 1.5, float("inf"), b"", b"\xff(;", [], ["f5"], [None], {}]
    odd += ["", "\0", "\ud800", "é" * 999, "a0", "z255", "pass", "swap", "f5", "h8", "black", "renju", "othello"]
    odd += [board, record, monoku.Board("othello", "d3c3b3d2e1d6d7e3f4"), np.zeros((2, 2)), io.BytesIO()]
    owners = [board, record, monoku.Batch("othello", 1), monoku.Engine(1), monoku.Book("book", write=True)]
    calls = [getattr(owner, name) for owner in owners for name, _ in members(type(owner)) if name != "close"]
    chooser = random.Random(1)
    for call in [call for call in calls if callable(call)] + [item for item in PUBLIC if item is not monoku.Answer]:
        has_limits = isinstance(getattr(call, "__self__", None), monoku.Engine)
        options = {"time": 0} if has_limits and call.__name__ not in ("evaluate", "stop") else {}
        for arguments in [[first] for first in odd] + [chooser.choices(odd, k=chooser.randint(2, 3)) for _ in odd]:
            with warnings.catch_warnings(), contextlib.suppress(ValueError, TypeError, IndexError, OSError):
                warnings.simplefilter("ignore")
                result = call(*arguments, **options)
                if hasattr(result, "__next__"):
                    list(result)
    assert monoku.Board("renju", "h8").turn == "white"
