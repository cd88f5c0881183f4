#!/usr/bin/env python3
"""Measure how promptly monoku answers: after launch, after a stop, against a turn limit, and in JSON."""

import argparse
import json
import shlex
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial

QUIET_BOARD = "BOARD\n2,2,1\n3,3,2\n12,11,1\n11,11,2\nDONE"
DEEP_HINT = "nboard 2\nset depth 60\nhint 1"
JSON_REQUESTS: list[dict[str, object]] = [
    {"id": 1, "do": "moves", "position": "f5d6c3"},
    {"id": 1, "do": "analyze", "position": "f5d6c3", "depth": 2},
    {"id": 1, "do": "analyze", "position": "h8 h9 j10 g7", "nodes": 100},
]


def reply_time(command: list[str], before: str, request: str, is_reply: Callable[[str], bool]) -> float:
    """Milliseconds from `request` to its reply. With nothing to send `before`, the launch is timed too."""
    began = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as engine:
        assert engine.stdin and engine.stdout
        if before:
            print(before, file=engine.stdin)
            time.sleep(0.2)
            began = time.perf_counter()
        print(request, file=engine.stdin)
        next(line for line in engine.stdout if is_reply(line))
        elapsed = time.perf_counter() - began
        engine.kill()
    return 1000 * elapsed


def json_overhead(command: list[str], request: dict[str, object], count: int) -> float:
    """Microseconds for each of a stream of requests, less the time that their searches report."""
    requests = (json.dumps(request).encode() + b"\n") * count
    began = time.perf_counter()
    replies = subprocess.run(command, input=requests, stdout=subprocess.PIPE, check=True).stdout
    elapsed = time.perf_counter() - began
    searching: float = sum(json.loads(reply).get("seconds", 0) for reply in replies.splitlines())
    return 1e6 * (elapsed - searching) / count


def is_move(line: str) -> bool:
    return line[0].isdigit()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--monoku", default="target/release/monoku", type=shlex.split, help="the engine's command")
    parser.add_argument("--rounds", default=30, type=int, help="how often to time each case (default 30)")
    args = parser.parse_args()
    timed = partial(reply_time, args.monoku)
    start = "START 15\nINFO rule 4\nINFO timeout_turn"
    cases = {
        "launch to the first reply": partial(timed, "", "START 15", bool),
        "launch to a move, timeout_turn 0": partial(timed, "", f"{start} 0\n{QUIET_BOARD}", is_move),
        "a move, timeout_turn 200": partial(timed, f"{start} 200", QUIET_BOARD, is_move),
        "YXSTOP to the move": partial(timed, f"{start} 600000\n{QUIET_BOARD}", "YXSTOP", is_move),
        "NBoard ping to pong": partial(timed, DEEP_HINT, "ping 1", lambda line: line.startswith("pong")),
    }
    for name, case in cases.items():
        times = [case() for _ in range(args.rounds)]
        print(f"{name:<36}median {statistics.median(times):6.1f} ms   worst {max(times):6.1f} ms")
    for request in JSON_REQUESTS:
        name = f"JSON {request['do']} {request['position']}"
        print(f"{name:<36}mean   {json_overhead(args.monoku, request, 20_000):6.1f} µs beyond the search")


if __name__ == "__main__":
    main()
