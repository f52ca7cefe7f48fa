"""How far a score, or the gap between two, could be chance. Documents are resampled, never rescored."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from eventcoref.errors import UsageError
from eventcoref.scoring.scores import Scores

SAMPLES = 1000
BLOCK = 100  # samples drawn at once, which bounds the memory


class Comparison(NamedTuple):
    """The second system's F1 minus the first's, its 95% interval, and the two-sided p of no difference."""

    difference: float
    low: float
    high: float
    p: float


def interval(scores: Scores, name: str | None = None, *, seed: int = 0) -> tuple[float, float]:
    """The 95% bootstrap interval of an F1, by default the headline's."""
    draws = _resamples(len(scores.ids), seed)
    return _middle([scores.weighted(name or scores.headline, weights) for weights in draws])


def compare(first: Scores, second: Scores, name: str | None = None, *, seed: int = 0) -> Comparison:
    """Compare two systems on the same documents.

    The interval is a paired bootstrap. The p is from approximate randomisation (Noreen 1989): how often a
    gap as wide comes from swapping the two systems' outputs on a random half of the documents.
    """
    if list(first.ids) != list(second.ids) or first.scoring != second.scoring:
        raise UsageError("two systems are compared on the same documents, scored in the same way")
    name, size = name or first.headline, len(first.ids)
    difference = second[name].f1 - first[name].f1
    gaps = [second.weighted(name, drawn) - first.weighted(name, drawn) for drawn in _resamples(size, seed)]
    shared = first.counts.keys() & second.counts.keys()
    stacked = {part: np.vstack([first.counts[part], second.counts[part]]) for part in shared}
    both = Scores(first.scoring, [*first.ids, *second.ids], stacked)
    random, as_wide = np.random.default_rng(seed), 0
    for _ in range(SAMPLES // BLOCK):
        swapped = random.integers(2, size=(BLOCK, size))
        one = np.hstack([swapped, 1 - swapped])
        gap = both.weighted(name, one) - both.weighted(name, 1 - one)
        as_wide += int((np.abs(gap) >= abs(difference) - 1e-9).sum())
    return Comparison(difference, *_middle(gaps), (as_wide + 1) / (SAMPLES + 1))


def paired_t_test(first: Sequence[float], second: Sequence[float]) -> float | None:
    """The two-sided p that two series, such as two systems' scores on each fold, have the same mean.

    None if there are fewer than two pairs.
    """
    from scipy.special import stdtr

    gaps = np.subtract(second, first)
    if len(gaps) < 2:
        return None
    error = gaps.std(ddof=1) / np.sqrt(len(gaps))
    if error < 1e-12:
        return 1.0 if abs(gaps.mean()) < 1e-12 else 0.0
    return float(2 * stdtr(len(gaps) - 1, -abs(gaps.mean()) / error))


def _resamples(size: int, seed: int) -> Iterator[np.ndarray]:
    random = np.random.default_rng(seed)
    for _ in range(SAMPLES // BLOCK):
        yield np.array(
            [np.bincount(row, minlength=size) for row in random.integers(size, size=(BLOCK, size))]
        )


def _middle(blocks: list[np.ndarray]) -> tuple[float, float]:
    low, high = np.percentile(np.concatenate(blocks), [2.5, 97.5])
    return float(low), float(high)
