#!/usr/bin/env python3
"""Kill `monoku book add` and `grow` at random moments, and let them run out of room. Unix only.

After each, the book must pass `check` and have all that it had before. The exit code is 1 if it does not.
"""

import argparse
import random
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path


def contents(monoku: str, book: Path) -> list[int]:
    """The numbers of positions and games, if the book is sound."""
    report = subprocess.run([monoku, "book", "check", f"--book={book}"], stdout=subprocess.PIPE, check=True).stdout
    return [int(number) for number in re.findall(rb"\d+", report)]


def limit_files(size: int) -> None:
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", help="a file of at least 1,000 Othello games")
    parser.add_argument("--monoku", default="target/release/monoku", help="the program")
    parser.add_argument("--kills", default=100, type=int, help="(default 100)")
    args = parser.parse_args()
    rng = random.Random(1)
    killed = refused = 0
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder, "book")
        subprocess.run([args.monoku, "book", "note", f"--book={book}", "--label=a", "f5"], check=True)
        before = contents(args.monoku, book)
        while killed < args.kills or refused < 10:
            first = rng.randrange(1, 800)
            add = ["add", f"--pick={first}-{first + 200}", args.games]
            grow = ["grow", "--depth=2", "--threads=1", "--positions=100000", "f5"]
            is_killed = killed < args.kills
            command = [args.monoku, "book", *rng.choice([add, grow]), f"--book={book}"]
            limit = None if is_killed else partial(limit_files, rng.randrange(40_000, 400_000))
            quiet = subprocess.DEVNULL
            with subprocess.Popen(command, stdout=quiet, stderr=quiet, preexec_fn=limit) as child:
                if is_killed:
                    time.sleep(rng.uniform(0, 0.08))
                    child.kill()
            killed += child.returncode == -signal.SIGKILL
            refused += child.returncode == 1 and not is_killed
            after = contents(args.monoku, book)
            if any(new < old for old, new in zip(before, after, strict=True)):
                print(f"error: the book went from {before} to {after}", file=sys.stderr)
                return 1
            before = after
    print(f"sound after {killed} kills and {refused} failed writes, with {before[0]} positions and {before[1]} games")
    return 0


if __name__ == "__main__":
    sys.exit(main())
