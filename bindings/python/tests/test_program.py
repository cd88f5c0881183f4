import json
import os
import select
import shutil
import signal
import subprocess
import sys

import pytest

import monoku

needs_unix = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix signals and descriptors")


def run(*command, text=""):
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=120)


def test_the_program_has_the_version_of_the_package(program):
    for command in ([program], [sys.executable, "-m", "monoku"]):
        assert run(*command, "--version").stdout == f"monoku {monoku.__version__}\n"


def test_the_exit_codes_are_the_programs(program):
    commands = [["forbid", "h8"], ["forbid", "h8 h8"], ["forbid", "--wrong"]]
    assert [run(program, *command).returncode for command in commands] == [0, 1, 2]


def test_it_speaks_the_protocols(program):
    brain = shutil.which("pbrain-monoku", path=os.path.dirname(program))
    assert run(program, "--game", "othello", text="name\nquit\n").stdout.startswith("= monoku")
    assert run(brain, text="START 15\nEND\n").stdout == "OK\n"


@needs_unix
def test_an_interrupt_gives_the_answer_so_far(program):
    command = [program, "analyze", "--infinite", "--stream", "--json", "--threads", "1", "h8 h9"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        printed, errors = process.stdout.read(), process.stderr.read()
    assert (json.loads(printed.splitlines()[-1])["final"], errors, process.returncode) == (True, b"", 130)


@needs_unix
def test_an_interrupt_ends_a_command_that_does_not_catch_it(program):
    def default_interrupt():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [program, "forbid", "--file", "-"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, preexec_fn=default_interrupt
    ) as process:
        process.stdin.write(b"h8\n")
        process.stdin.flush()
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=120) == -signal.SIGINT


@needs_unix
def test_a_killed_match_leaves_no_engine_behind(program, tmp_path):
    pipe = tmp_path / "alive"
    os.mkfifo(pipe)
    engine = tmp_path / "engine.sh"
    engine.write_text(f"#!/bin/sh\nexec 3>'{pipe}'\nread line\necho >&3\nexec sleep 100\n")
    engine.chmod(0o755)
    (tmp_path / "openings").write_text("f5")
    command = [program, "match", "--game", "othello", "--openings", tmp_path / "openings", "--games", "2"]
    command += ["--depth", "1", "--concurrency", "1"]
    command += ["--engine", f"cmd={engine}", "--engine", f"cmd={program}", "--out", tmp_path / "match"]
    with subprocess.Popen(command) as process, open(pipe, "rb", buffering=0) as alive:
        alive.read(1)
        process.kill()
        # The pipe ends when its last writer does.
        assert select.select([alive], [], [], 60)[0] and alive.read() == b""
