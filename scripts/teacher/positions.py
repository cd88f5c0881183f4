"""Positions from `monoku samples`, as tensors. docs/teacher.md gives the layout of the stream."""

import struct
from collections.abc import Iterator
from typing import IO, NamedTuple

import torch
from torch import Tensor

LABELS = 4
HEADER_BYTES = 4 * LABELS + 4
POINT_BYTES = 5
CANDIDATE_BIT = 8


class Batch(NamedTuple):
    labels: Tensor
    best: Tensor
    """The number of the search's move, or -1."""
    side: Tensor
    """Twice the rule, and one more if the mover can foul."""
    points: Tensor
    """By position, row and column: the point's facts, and its shapes along each of the four lines."""


def record_bytes(size: int) -> int:
    return HEADER_BYTES + POINT_BYTES * size * size


def read_exactly(stream: IO[bytes], count: int) -> bytearray:
    data = bytearray(stream.read(count))
    if len(data) < count:
        raise SystemExit("monoku stopped before the end of its positions")
    return data


def read_blocks(stream: IO[bytes]) -> Iterator[tuple[int, Tensor]]:
    """Each size of board, with a row of bytes for each position on it."""
    while True:
        size, count = struct.unpack("<II", read_exactly(stream, 8))
        if count == 0:
            return
        data = read_exactly(stream, count * record_bytes(size))
        yield size, torch.frombuffer(data, dtype=torch.uint8).view(count, -1)


def unpack(size: int, records: Tensor) -> Batch:
    header = records[:, :HEADER_BYTES].contiguous()
    return Batch(
        labels=header.view(torch.float32)[:, :LABELS].contiguous(),
        best=header.view(torch.int16)[:, 2 * LABELS].long(),
        side=2 * header[:, -2].long() + header[:, -1],
        points=records[:, HEADER_BYTES:].contiguous().view(-1, size, size, POINT_BYTES),
    )


def mirrored(batch: Batch, symmetry: int) -> Batch:
    """Under one of the eight symmetries. The lines are the row, the column and the two diagonals."""
    points, size = batch.points, batch.points.shape[1]
    y, x = batch.best // size, batch.best % size
    facts, row, column, rising, falling = points.unbind(-1)
    if symmetry & 1:
        row, column = column, row
    if bool(symmetry & 2) != bool(symmetry & 4):
        rising, falling = falling, rising
    points = torch.stack([facts, row, column, rising, falling], -1)
    if symmetry & 1:
        points, y, x = points.transpose(1, 2), x, y
    if symmetry & 2:
        points, y = points.flip(1), size - 1 - y
    if symmetry & 4:
        points, x = points.flip(2), size - 1 - x
    return batch._replace(points=points.contiguous(), best=torch.where(batch.best < 0, -1, y * size + x))
