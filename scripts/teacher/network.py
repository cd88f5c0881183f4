"""The teacher: a residual network with a policy, and a value for each of several hindsights."""

from pathlib import Path

import torch
from positions import CANDIDATE_BIT, LABELS, Batch
from torch import Tensor, nn
from torch.nn import functional

SHAPES = 14
FACTS = 4
SIDES = 10
# The planes of the four lines' shapes for both colours, the facts and the side, and two that mark the board.
PLANES = 8 * SHAPES + FACTS + SIDES + 2
HEAD_UNITS = 256
NO_MOVE = -1e4


class Convolution(nn.Module):
    """Three by three, on channels that come last. The weights are a matrix, which is what Muon takes."""

    def __init__(self, inputs: int, outputs: int, gain: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(outputs, 9 * inputs) * gain / (9 * inputs) ** 0.5)

    def forward(self, planes: Tensor) -> Tensor:
        weight = self.weight.to(planes.dtype).view(len(self.weight), 3, 3, -1).permute(0, 3, 1, 2)
        return functional.conv2d(planes.permute(0, 3, 1, 2), weight, padding=1).permute(0, 2, 3, 1)


def normalised(planes: Tensor) -> Tensor:
    """At each point alone, so that a position's answer does not depend on its batch."""
    return functional.rms_norm(planes.float(), planes.shape[-1:], eps=1e-4)


class Stem(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.convolution = Convolution(PLANES, channels, gain=3.0)

    def forward(self, points: Tensor, side: Tensor) -> Tensor:
        def one_hot(numbers: Tensor, count: int) -> Tensor:
            return numbers.unsqueeze(-1) == torch.arange(count, device=numbers.device)

        lines, board = points[..., 1:], points.shape[:3]
        bits = 1 << torch.arange(FACTS, device=points.device)
        planes = [
            one_hot(lines & 15, SHAPES).flatten(3),
            one_hot(lines >> 4, SHAPES).flatten(3),
            points[..., :1] & bits != 0,
            one_hot(side, SIDES)[:, None, None].expand(*board, SIDES),
            points.new_ones(*board, 2, dtype=torch.bool),
        ]
        # A processor is slow in half precision.
        precision = torch.bfloat16 if points.is_cuda else torch.float32
        features: Tensor = self.convolution(torch.cat(planes, -1).to(precision))
        return features


class Block(nn.Module):
    """Two convolutions. The mean over the board biases the second, so that each point knows who has the initiative."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(channels))
        self.first = Convolution(channels, channels, gain=1.4)
        self.pooled = nn.Linear(channels, channels)
        self.second = Convolution(channels, channels, gain=0.4)

    def forward(self, trunk: Tensor) -> Tensor:
        inputs = (normalised(trunk) + self.bias).relu().to(trunk.dtype)
        bias = self.pooled(inputs.mean((1, 2), dtype=torch.float32))[:, None, None]
        change: Tensor = self.second((self.first(inputs) + bias).relu().to(trunk.dtype))
        return trunk + change


class Heads(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(channels))
        self.policy = nn.Parameter(torch.zeros(channels))
        self.hidden = nn.Linear(2 * channels, HEAD_UNITS)
        self.values = nn.Linear(HEAD_UNITS, LABELS)

    def forward(self, trunk: Tensor, points: Tensor) -> tuple[Tensor, Tensor]:
        features = (normalised(trunk) + self.bias).relu().flatten(1, 2)
        is_candidate = points[..., 0].flatten(1) & CANDIDATE_BIT != 0
        policy = torch.where(is_candidate, (features * self.policy).sum(-1), NO_MOVE)
        pooled = torch.cat([features.mean(1), features.square().mean(1)], -1)
        return self.values(self.hidden(pooled).relu()), policy


class Teacher(nn.Module):
    def __init__(self, blocks: int, channels: int) -> None:
        super().__init__()
        self.shape = [blocks, channels]
        self.stem = Stem(channels)
        self.blocks = nn.ModuleList(Block(channels) for _ in range(blocks))
        self.heads = Heads(channels)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The natural logarithms of the mover's odds, and of each point's odds of being the best move."""
        trunk = self.stem(batch.points, batch.side)
        for block in self.blocks:
            trunk = block(trunk)
        answers: tuple[Tensor, Tensor] = self.heads(trunk, batch.points)
        return answers

    def on_best_device(self) -> "Teacher":
        if not torch.cuda.is_available():
            return self
        torch.backends.cudnn.benchmark = True
        torch.set_float32_matmul_precision("high")
        # The blocks share their code, so compiling each part takes a tenth of the time of compiling the whole.
        for part in [self.stem, *self.blocks, self.heads]:
            part.compile(dynamic=False)
        return self.cuda()

    @property
    def device(self) -> torch.device:
        return self.heads.bias.device

    def save(self, path: Path) -> None:
        weights = {name: tensor.half().cpu() for name, tensor in self.state_dict().items()}
        unfinished = path.with_name(path.name + ".part")
        torch.save({"shape": self.shape, "weights": weights}, unfinished)
        unfinished.replace(path)

    @staticmethod
    def load(path: Path) -> "Teacher":
        saved = torch.load(path, weights_only=True)
        teacher = Teacher(*saved["shape"])
        teacher.load_state_dict(saved["weights"])
        return teacher
