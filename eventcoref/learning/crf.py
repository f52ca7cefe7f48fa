"""A linear-chain CRF: crfsuite learns it, and a batched Viterbi in numpy runs it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from eventcoref.learning.features import Keys
from eventcoref.learning.index import KeyIndex
from eventcoref.learning.linear import Arrays, LinearModel, Scores

_STEP = 1 / 8192
_SEQUENCES_AT_ONCE = 512


class Crf:
    """Labels sequences. `sequences` gives each item's sequence; the items of one are consecutive."""

    def __init__(self, states: LinearModel, transitions: Scores) -> None:
        self.states = states
        self.transitions = transitions  # from the row's label to the column's

    @property
    def labels(self) -> list[str]:
        return self.states.labels

    def tag(self, blocks: Iterable[Keys], sequences: NDArray[np.int64]) -> NDArray[np.intp]:
        """Each item's label on the best path, as an index into `labels`."""
        scores = self.states.scores(blocks)
        bounds = _bounds(sequences)
        starts, lengths = bounds[:-1], np.diff(bounds)
        longest_first = np.argsort(-lengths, kind="stable")
        best = np.zeros(len(scores), np.intp)
        for first in range(0, len(starts) if len(scores) else 0, _SEQUENCES_AT_ONCE):
            chosen = longest_first[first : first + _SEQUENCES_AT_ONCE]
            self._viterbi(scores, starts[chosen], lengths[chosen], best)
        return best

    def _viterbi(
        self, scores: Scores, starts: NDArray[np.intp], lengths: NDArray[np.intp], best: NDArray[np.intp]
    ) -> None:
        # Items are laid out step by step, so that the sequences still running are always a prefix.
        running = np.arange(lengths[0])[:, None] < lengths
        items = (np.arange(lengths[0])[:, None] + starts)[running]
        steps = list(pairwise([0, *running.sum(axis=1).cumsum().tolist()]))
        totals = np.ascontiguousarray(scores[items].T)
        transitions, by_step = self.transitions[:, :, None], [totals[:, start:end] for start, end in steps]
        for before, current in pairwise(by_step):
            current += np.maximum.reduce(before[:, None, : current.shape[1]] + transitions)
        path = [np.zeros(0, np.intp)]
        for current in reversed(by_step):
            continuing = current[:, : len(path[-1])]
            continuing += self.transitions.take(path[-1], 1)
            path.append(current.argmax(0))
        best[items] = np.concatenate(path[::-1])

    def to_arrays(self) -> Arrays:
        return {**self.states.to_arrays(), "transitions": self.transitions}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(LinearModel.from_arrays(arrays), arrays["transitions"])

    @classmethod
    def from_crfsuite(cls, trained: Any, index: KeyIndex, negligible: float = 0.0) -> Self:
        """Take the weights of a sklearn_crfsuite.CRF whose attributes are rows of `index`."""
        labels = sorted(trained.classes_)
        number = {label: position for position, label in enumerate(labels)}
        weights = np.zeros((len(index), len(labels)), np.float32)
        for (attribute, label), weight in trained.state_features_.items():
            weights[int(attribute) - 1, number[label]] = weight
        transitions = np.zeros((len(labels), len(labels)), np.float32)
        for (before, after), weight in trained.transition_features_.items():
            transitions[number[before], number[after]] = weight
        states = LinearModel.rounded(labels, index.keys, weights, np.zeros(len(labels)), _STEP, negligible)
        return cls(states, transitions)


def fit_crf(
    keys: Keys,
    labels: Sequence[str],
    sequences: NDArray[np.int64],
    *,
    min_count: int = 2,
    negligible: float = 0.0,
    c1: float = 0.05,
    c2: float = 0.1,
    max_iterations: int = 60,
) -> Crf:
    """Train with L-BFGS. crfsuite's other trainers shuffle with the C library's unseeded generator."""
    from sklearn_crfsuite import CRF

    index = KeyIndex.of_frequent(keys, min_count)
    trained = CRF(c1=c1, c2=c2, max_iterations=max_iterations, all_possible_transitions=True)
    bounds = list(pairwise(_bounds(sequences).tolist()))
    trained.fit(crfsuite_items(keys, sequences, index), (labels[start:end] for start, end in bounds))
    return Crf.from_crfsuite(trained, index, negligible)


def crfsuite_items(keys: Keys, sequences: NDArray[np.int64], index: KeyIndex) -> Iterable[list[list[bytes]]]:
    """Each sequence as crfsuite takes it: for every item, the names of its known features."""
    names = np.array([b"", *(b"%d" % row for row in range(1, len(index) + 1))], dtype=object)
    rows = index.find(keys).T
    for start, end in pairwise(_bounds(sequences).tolist()):
        yield [list(filter(None, item)) for item in names[rows[start:end]].tolist()]


def _bounds(sequences: NDArray[np.int64]) -> NDArray[np.intp]:
    return np.concatenate([[0], np.flatnonzero(sequences[1:] != sequences[:-1]) + 1, [len(sequences)]])
