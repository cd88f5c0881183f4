#!/usr/bin/env python3
"""Solve Othello positions on more and more threads, and print the speed-up and the extra nodes against one.

The speed-up means something only up to the machine's number of cores. Run it on a quiet machine.
"""

import argparse
import json
import os
import subprocess
import sys


def solve(args: argparse.Namespace, threads: int) -> tuple[float, int, list[int]]:
    """The seconds, the nodes and the scores."""
    command = [args.monoku, "solve", "--json", f"--threads={threads}", f"--hash={args.hash}", f"--file={args.file}"]
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    answers = [json.loads(line) for line in lines]
    return sum(a["seconds"] for a in answers), sum(a["nodes"] for a in answers), [a["score"] for a in answers]


def main() -> int:
    doublings = [2**power for power in range(1, (os.cpu_count() or 1).bit_length())]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="positions, such as Edax's fforum-40-59.obf")
    parser.add_argument("--monoku", default="target/release/monoku", help="the program")
    parser.add_argument("--threads", default=doublings, type=int, nargs="+", help="(default 2, 4, ... up to the cores)")
    parser.add_argument("--hash", default=2048, type=int, help="the table in MB, the same for all (default 2048)")
    args = parser.parse_args()
    alone_seconds, alone_nodes, scores = solve(args, 1)
    print(f"  1 thread  {alone_seconds:9.2f} s {alone_nodes:>17,} nodes", flush=True)
    for threads in args.threads:
        seconds, nodes, found = solve(args, threads)
        if found != scores:
            print(f"error: the scores differ on {threads} threads", file=sys.stderr)
            return 1
        ratios = f"{alone_seconds / seconds:5.2f} times as fast, {nodes / alone_nodes:4.2f} times the nodes"
        print(f"{threads:3} threads {seconds:9.2f} s {nodes:>17,} nodes  {ratios}", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
