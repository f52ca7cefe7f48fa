"""A linear model's weights, and scoring with them: a gather and a sum."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from eventcoref.learning.features import Keys
from eventcoref.learning.index import KeyIndex

Arrays = dict[str, NDArray[Any]]
Scores = NDArray[np.float32]


class LinearModel:
    """Scores each label of each item.

    Weights are whole multiples of `step`. Their sums are exact, so a score depends neither on the rest of
    the batch nor on the processor, and saving loses nothing.
    """

    def __init__(
        self, labels: Sequence[str], keys: Keys, weights: NDArray[np.int16], step: float, bias: Scores
    ) -> None:
        self.labels = list(labels)
        self.index = KeyIndex(keys)
        self.weights = weights  # row 0, for unknown features, is all zeros
        self.step = np.float32(step)
        self.bias = bias

    @classmethod
    def rounded(
        cls,
        labels: Sequence[str],
        keys: Keys,
        weights: NDArray[np.floating],
        bias: NDArray[np.floating],
        step: float,
        negligible: float = 0.0,
    ) -> Self:
        """Round learned weights, dropping the features whose weights are all negligible."""
        largest = np.abs(weights).max(axis=1, initial=0)
        step = max(step, float(largest.max(initial=0)) / np.iinfo(np.int16).max)
        kept = largest > max(negligible, step / 2)
        steps = np.rint(weights[kept] / step).astype(np.int16)
        return cls(labels, keys[kept], np.pad(steps, ((1, 0), (0, 0))), step, bias.astype(np.float32))

    def scores(self, blocks: Iterable[Keys]) -> Scores:
        """One row an item, one column a label."""
        sums = [self.weights.take(self.index.find(keys), axis=0).sum(0, np.int32) for keys in blocks]
        return np.concatenate(sums, dtype=np.float32) * self.step + self.bias

    def contributions(self, keys: Keys, label: int) -> Scores:
        """What each feature of each item adds to one label's score."""
        return self.weights[self.index.find(keys), label] * self.step

    def to_arrays(self) -> Arrays:
        present = self.weights != 0
        return {
            "labels": np.array(self.labels, dtype=str),
            "keys": self.index.keys,
            "present": np.packbits(present),
            "weights": self.weights[present],
            "step": np.array(self.step),
            "bias": self.bias,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        labels, keys = arrays["labels"].tolist(), arrays["keys"]
        weights = np.zeros((len(keys) + 1, len(labels)), np.int16)
        present = np.unpackbits(arrays["present"], count=weights.size).view(bool)
        weights.ravel()[np.flatnonzero(present)] = arrays["weights"]
        return cls(labels, keys, weights, float(arrays["step"]), arrays["bias"])
