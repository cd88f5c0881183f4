#!/usr/bin/env python3
"""Gives five-in-a-row samples the teacher's labels, for `monoku train --samples`. Repeat the command to resume it."""

import argparse
import math
import subprocess
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from network import Teacher
from positions import read_blocks, unpack
from torch import Tensor

DRAWS = 8
# The point of a position with no candidate must be empty all the same.
STONE_BITS = 3


def draws_from(policy: Tensor) -> Tensor:
    """Moves at even steps through the probabilities, which is as fair as independent draws but far less noisy."""
    totals = policy.double().softmax(1).cumsum(1)
    offsets = 0.001 + 0.998 * torch.rand(len(policy), 1, device=policy.device)
    return torch.searchsorted(totals, (torch.arange(DRAWS, device=policy.device) + offsets.double()) / DRAWS)


@torch.no_grad()
def answer(teacher: Teacher, size: int, records: Tensor, count: int) -> bytes:
    """For each position, its value with the most hindsight in bits, and the draws."""
    records, answers = records.to(teacher.device), []
    for start in range(0, len(records), count):
        # Batches of one length need the network compiled only once.
        rows = torch.arange(start, start + count, device=teacher.device).clamp(max=len(records) - 1)
        batch = unpack(size, records[rows])
        values, policy = teacher(batch)
        policy = policy.masked_fill(batch.points[..., 0].flatten(1) & STONE_BITS != 0, -math.inf)
        bits = values[:, -1:] / math.log(2)
        answers.append(torch.cat([bits.view(torch.uint8), draws_from(policy).short().view(torch.uint8)], 1))
    return torch.cat(answers)[: len(records)].cpu().numpy().tobytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds files of samples, at any depth")
    parser.add_argument("--teacher", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True, help="the folder for the labelled files")
    parser.add_argument("--monoku", default="monoku")
    parser.add_argument("--walks", type=int, default=50, help="as in `monoku samples relabel`")
    parser.add_argument("--batch", type=int, default=2048)
    parser.add_argument("--processes", type=int, default=12)
    args = parser.parse_args()

    teacher, device_lock = Teacher.load(args.teacher).on_best_device(), threading.Lock()
    args.out.mkdir(parents=True, exist_ok=True)

    def label(path: Path) -> None:
        name = "-".join(path.relative_to(args.folder).parts)
        if (args.out / name).exists():
            return
        options = ["--out", args.out / name, "--walks", str(args.walks), "--seed", str(zlib.crc32(name.encode()))]
        command = [args.monoku, "samples", "relabel", path, *options]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            assert process.stdin and process.stdout
            blocks = list(read_blocks(process.stdout))
            with device_lock:
                answers = [answer(teacher, size, records, args.batch) for size, records in blocks]
            process.stdin.writelines(answers)
        if process.returncode:
            raise SystemExit(f"{path} was not labelled")

    # By name first, so that a run that is cut short has labelled as much of each folder.
    paths = sorted(args.folder.rglob("*.samples"), key=lambda path: (path.name, path))
    with ThreadPoolExecutor(args.processes) as workers:
        list(workers.map(label, paths))


if __name__ == "__main__":
    main()
