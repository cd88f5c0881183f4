#!/usr/bin/env python3
"""Trains the teacher on five-in-a-row samples. It takes up new files, so games can be played meanwhile."""

import argparse
import random
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import torch
from network import NO_MOVE, Convolution, Teacher
from positions import Batch, mirrored, read_blocks, unpack
from torch import Tensor
from torch.nn import functional

# Beside the policy's. A label with more hindsight is noisier, and soon learnt by heart if it counts for much.
VALUE_WEIGHTS = [1.5, 1.0, 0.7, 0.6]
WARM_UP_STEPS = 100
# The rate falls to nothing over this share of the time.
COOL_DOWN = 0.6
LOOK_SECONDS = 5
REPORT_SECONDS = 60
FILES_IN_A_BATCH = 32
# The part that `monoku train` holds out too.
HELD_OUT = "00000.samples"


class Library:
    """The samples in some folders. For each size of board it holds each file's records, in order of arrival."""

    def __init__(self, monoku: str, folders: list[Path], device: torch.device) -> None:
        self.monoku, self.folders, self.device = monoku, folders, device
        self.fitted: dict[int, list[Tensor]] = {}
        self.held_out: dict[int, list[Tensor]] = {}
        self.known: set[Path] = set()
        self.reading: dict[Path, Future[list[tuple[int, Tensor]]]] = {}
        self.readers = ThreadPoolExecutor(6)

    def read(self, path: Path) -> list[tuple[int, Tensor]]:
        with subprocess.Popen([self.monoku, "samples", "planes", path], stdout=subprocess.PIPE) as process:
            assert process.stdout
            return list(read_blocks(process.stdout))

    def look(self, wait: bool) -> None:
        """Starts to read the new files, and takes in those that are read."""
        new = sorted({path for folder in self.folders for path in folder.rglob("*.samples")} - self.known)
        random.shuffle(new)
        self.known.update(new)
        self.reading.update((path, self.readers.submit(self.read, path)) for path in new)
        for path in [path for path, blocks in self.reading.items() if wait or blocks.done()]:
            shelves = self.held_out if path.name == HELD_OUT else self.fitted
            for size, records in self.reading.pop(path).result():
                shelves.setdefault(size, []).append(records)

    def draw(self, count: int, recency: float) -> Batch:
        """Positions on one size of board, under one symmetry."""
        [size] = random.choices(list(self.fitted), [sum(map(len, files)) for files in self.fitted.values()])
        weights = [len(records) * age**recency for age, records in enumerate(self.fitted[size], 1)]
        files = random.choices(self.fitted[size], weights, k=FILES_IN_A_BATCH)
        records = torch.cat([file.index_select(0, torch.randint(len(file), [count // len(files)])) for file in files])
        if self.device.type == "cuda":
            # The copy then need not wait for the last step.
            records = records.pin_memory().to(self.device, non_blocking=True)
        return mirrored(unpack(size, records), random.randrange(8))

    def held_out_batches(self, count: int) -> Iterator[Batch]:
        for size, files in self.held_out.items():
            for records in torch.split(torch.cat(files), count):
                if len(records) == count:
                    yield unpack(size, records.to(self.device))


def policy_losses(policy: Tensor, best: Tensor) -> Tensor:
    """Zero where there is no best move among the candidates."""
    moves = best.clamp(min=0)
    counts = (best >= 0) & (policy.gather(1, moves[:, None])[:, 0] > NO_MOVE)
    return functional.cross_entropy(policy, moves, reduction="none") * counts


def measure(teacher: Teacher, library: Library, count: int) -> str:
    errors, accuracies = [], []
    for batch in library.held_out_batches(count):
        # Without gradients the network would be compiled again.
        values, policy = (answer.detach() for answer in teacher(batch))
        errors.append((values.sigmoid() - batch.labels).square().mean(0))
        accuracies.append((policy.argmax(1) == batch.best)[batch.best >= 0])
    if not errors:
        return "too few held-out positions"
    by_hindsight = " ".join(f"{error:.4f}" for error in torch.stack(errors).mean(0).sqrt().tolist())
    return f"held-out errors {by_hindsight}, {torch.cat(accuracies).float().mean():.1%} of moves foreseen"


def make_optimisers(teacher: Teacher, rate: float) -> list[torch.optim.Optimizer]:
    matrices = [module.weight for module in teacher.modules() if isinstance(module, Convolution)]
    others = [tensor for tensor in teacher.parameters() if all(tensor is not matrix for matrix in matrices)]
    return [
        torch.optim.Muon(matrices, rate, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, rate, betas=(0.9, 0.99), weight_decay=0.01, fused=True),
    ]


def train(teacher: Teacher, library: Library, args: argparse.Namespace) -> None:
    optimisers = make_optimisers(teacher, args.rate)
    value_weights = torch.tensor(VALUE_WEIGHTS, device=teacher.device)
    start = last_look = last_report = time.monotonic()
    steps, errors, is_over = 0, [], False
    while not is_over:
        steps += 1
        left = max(0, 1 - (time.monotonic() - start) / args.seconds)
        batch = library.draw(args.batch, args.recency)
        values, policy = teacher(batch)
        value_losses = functional.binary_cross_entropy_with_logits(values, batch.labels, reduction="none")
        torch.autograd.backward((value_losses @ value_weights + policy_losses(policy, batch.best)).mean())
        errors.append((values.detach().sigmoid() - batch.labels)[:, -1].square().mean())
        torch.nn.utils.clip_grad_norm_(teacher.parameters(), 2.0)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = args.rate * min(steps / WARM_UP_STEPS, left / COOL_DOWN, 1)
            optimiser.step()
            optimiser.zero_grad()

        now, is_over = time.monotonic(), left == 0
        if now - last_look > LOOK_SECONDS:
            library.look(wait=False)
            last_look = now
        if now - last_report > REPORT_SECONDS or is_over:
            positions = sum(len(records) for files in library.fitted.values() for records in files)
            fitted = f"error {torch.stack(errors).mean().sqrt():.4f} on {positions} positions"
            print(f"{now - start:.0f} s, {steps} steps: {fitted}, {measure(teacher, library, args.batch)}", flush=True)
            teacher.save(args.out)
            errors, last_report = [], now


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="folders of `monoku train`")
    parser.add_argument("--out", type=Path, required=True, help="the teacher's weights, saved every minute")
    parser.add_argument("--from", dest="start", type=Path, help="go on from these weights")
    parser.add_argument("--monoku", default="monoku")
    parser.add_argument("--seconds", type=float, default=1200)
    parser.add_argument("--blocks", type=int, default=10)
    parser.add_argument("--channels", type=int, default=128)
    parser.add_argument("--batch", type=int, default=2048)
    parser.add_argument("--rate", type=float, default=0.002)
    parser.add_argument("--recency", type=float, default=0, help="1 favours new files, which have been seen less")
    args = parser.parse_args()

    teacher = (Teacher.load(args.start) if args.start else Teacher(args.blocks, args.channels)).on_best_device()
    library = Library(args.monoku, args.folders, teacher.device)
    library.look(wait=True)
    if not library.fitted:
        parser.error(f"the folders hold no samples but {HELD_OUT}, which is held out")
    train(teacher, library, args)
    library.readers.shutdown(cancel_futures=True)


if __name__ == "__main__":
    main()
