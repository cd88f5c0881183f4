import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

import monoku


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parents[3]


@pytest.fixture(scope="session")
def data(root):
    return root / "tests" / "data"


@pytest.fixture(scope="session")
def engine():
    return monoku.Engine(threads=1)


@pytest.fixture(scope="session")
def program():
    """The program that was installed with the package."""
    path = shutil.which("monoku", path=sysconfig.get_path("scripts"))
    assert path is not None
    return os.fspath(path)


@pytest.fixture(scope="session")
def shell(program):
    """The objects that a command prints with --json."""

    def run(*arguments):
        printed = subprocess.run([program, *map(str, arguments), "--json"], check=True, capture_output=True).stdout
        return [json.loads(line) for line in printed.splitlines()]

    return run
