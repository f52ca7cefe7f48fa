"""The small layers from which the heads are built."""

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

NEVER = -1e4  # the score of what is ruled out; finite, so that differences of scores stay numbers
BUCKETS = 10


class Dropout(nn.Module):
    """Dropout that draws one random number for eight values. Torch's own took a sixth of a training step."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self._dropped = round(256 * rate)  # of a byte's values

    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and self._dropped):
            return values
        draws = values.new_empty(values.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = draws.view(torch.uint8)[: values.numel()].view(values.shape) >= self._dropped
        return values * kept.to(values.dtype).mul_(256 / (256 - self._dropped))


class Scorer(nn.Sequential):
    """One hidden ReLU layer."""

    def __init__(self, inputs: int, hidden: int, outputs: int, dropout: float) -> None:
        super().__init__(nn.Linear(inputs, hidden), nn.ReLU(), Dropout(dropout), nn.Linear(hidden, outputs))


class PairScorer(nn.Module):
    """A scorer on two vectors and their product. A vector's own share is computed once, not once a pair."""

    def __init__(self, size: int, hidden: int, outputs: int, dropout: float) -> None:
        super().__init__()
        self.own, self.other, self.product = (nn.Linear(size, hidden) for _ in range(3))
        self.output = nn.Sequential(nn.ReLU(), Dropout(dropout), nn.Linear(hidden, outputs))

    def forward(self, own: Tensor, others: Tensor, chosen: Tensor, extra: Tensor) -> Tensor:
        """Score each of `own` with the `others` in its row of `chosen`. `extra` joins the hidden layer."""
        hidden = self.own(own)[:, None] + pick(self.other(others), chosen) + extra
        return self.output(hidden + self.product(own[:, None] * pick(others, chosen)))


class Bilinear(nn.Module):
    """A score cheap enough for every pair, by which candidates are pruned."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.weights = nn.Linear(size, size)

    def forward(self, own: Tensor, others: Tensor) -> Tensor:
        return self.weights(own) @ others.T / others.shape[1] ** 0.5


class Lookup(nn.Module):
    """An embedding of few entries, as a product: on a GPU its gradient is far cheaper than a scatter's."""

    def __init__(self, entries: int, size: int) -> None:
        super().__init__()
        self.table = nn.Parameter(0.02 * torch.randn(entries, size))

    def forward(self, numbers: Tensor) -> Tensor:
        return one_hot(numbers, len(self.table)).to(self.table.dtype) @ self.table


def one_hot(numbers: Tensor, size: int) -> Tensor:
    """A negative number gives a row of False."""
    return numbers[..., None] == torch.arange(size, device=numbers.device)


def bucket(distances: Tensor) -> Tensor:
    """0, 1, 2, 3, 4, 5-7, 8-15, 16-31, 32-63 and 64 or more, as the numbers 0 to 9."""
    distances = distances.clamp(min=0)
    return torch.where(distances < 5, distances, (distances + 0.5).log2().long() + 3).clamp(max=BUCKETS - 1)


def pick(values: Tensor, rows: Tensor) -> Tensor:
    """`values[rows]`, with a cheaper gradient."""
    return values.index_select(0, rows.flatten()).view(*rows.shape, *values.shape[1:])


def after_none(scores: Tensor) -> Tensor:
    """Put the choice of nothing, whose score is fixed at 0, before the others."""
    return nn.functional.pad(scores, (1, 0))


def to_device(values: ArrayLike, device: torch.device, dtype: type = np.int64) -> Tensor:
    """Copy without waiting for the device, which would cost more than the copy."""
    return torch.from_numpy(np.asarray(values, dtype=dtype)).to(device, non_blocking=True)
