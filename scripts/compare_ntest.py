#!/usr/bin/env python3
"""Play monoku on a clock against NTest at a fixed depth, and check that monoku took no more CPU time.

Repeating the command resumes the match. The exit code is 1 if a target is missed.
"""

import argparse
import json
import subprocess
import sys

TARGET_SCORE = 0.65


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ntest", required=True, help='its engine keys, such as "cmd=ntest/ntest arg=x dir=ntest"')
    parser.add_argument("--monoku", default="target/release/monoku", help="the program")
    parser.add_argument("--openings", required=True, help="an XOT list")
    parser.add_argument("--seconds", required=True, help="monoku's clock for a game")
    parser.add_argument("--depth", default="18", help="NTest's depth (default 18)")
    parser.add_argument("--games", default="200", help="(default 200)")
    parser.add_argument("--concurrency", default="1", help="games at the same time (default 1)")
    parser.add_argument("--out", default="ntest.sgf", help="where the match is saved (default ntest.sgf)")
    args = parser.parse_args()
    command = [
        *[args.monoku, "match", "--game=othello", "--json", "--shuffle"],
        *[f"--{name}={vars(args)[name]}" for name in ["openings", "games", "concurrency", "out"]],
        f'--engine=cmd="{args.monoku}" name=monoku tc={args.seconds}',
        f"--engine={args.ntest} name=NTest protocol=nboard depth={args.depth}",
    ]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        return 2
    ours, theirs = json.loads(done.stdout)["engines"]
    for engine in (ours, theirs):
        cpu = engine["cpu_seconds"] / engine["games"]
        print(f"{engine['name']:<8}{engine['score']:6.1%}  {cpu:.2f} CPU s a game  faults {engine['faults']}")
    print(f"+{ours['wins']} ={ours['draws']} -{ours['losses']}, Elo {ours['elo']} in {ours['elo_interval']}")
    met = ours["score"] >= TARGET_SCORE and ours["cpu_seconds"] <= theirs["cpu_seconds"]
    print(f"at least {TARGET_SCORE:.0%} in no more CPU time: {'met' if met else 'MISSED'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
