"""A lexicon learned from labels: how often each phrase is a mention, and of what."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from eventcoref.classical.tables import Array, Indices
from eventcoref.classical.units import Units
from eventcoref.learning.features import Keys, code, scramble
from eventcoref.learning.index import KeyIndex
from eventcoref.learning.linear import Arrays

_LONGEST = 12  # units
_RATE_BUCKETS = (0.05, 0.15, 0.3, 0.5, 0.7, 0.85)


@dataclass
class LabelledPhrases:
    """The mentions of one batch, as runs of its units."""

    units: Units
    first: Indices
    after: Indices
    labels: Sequence[str]
    counted: Array  # the tokens where a phrase that is no mention is known not to be one


class Phrases:
    """Finds every known phrase in a batch. Row 0 of each column describes an unknown phrase."""

    def __init__(self, arrays: Mapping[str, Array], column: str) -> None:
        self._column = column
        self._index = KeyIndex(arrays["phrase_keys"])
        self.hits, self.seen, self.label = arrays["hits"], arrays["seen"], arrays["label"]
        self.rate = self.hits / (self.seen + 0.5)
        self.rate_bucket = np.where(self.hits > 0, 1 + np.searchsorted(_RATE_BUCKETS, self.rate), 0)

    @classmethod
    def learn(cls, batches: Iterable[LabelledPhrases], column: str) -> Arrays:
        """`column` names the English token column that phrases are spelt in."""
        batches = list(batches)
        labels: dict[int, Counter[str]] = defaultdict(Counter)
        prefixes = [np.zeros(0, np.uint64)]
        for batch in batches:
            steps = _prefix_keys(batch.units.spelling(column), batch.first, batch.after)
            prefixes.append(steps.ravel())
            for key, label in zip(
                _whole(steps, batch.after - batch.first).tolist(), batch.labels, strict=True
            ):
                labels[key][label] += 1
        index = KeyIndex.of_frequent(np.concatenate(prefixes))
        counts = [Counter(), *(labels.get(key, Counter()) for key in index.keys.tolist())]
        hits = np.array([count.total() for count in counts], np.int32)
        commonest = np.array(
            [code(min(count, key=lambda n: (-count[n], n))) if count else 0 for count in counts]
        )
        arrays: Arrays = {
            "phrase_keys": index.keys,
            "hits": hits,
            "seen": np.zeros_like(hits),
            "label": commonest,
        }
        phrases = cls(arrays, column)
        for batch in batches:
            first, _, rows = phrases.find(batch.units)
            arrays["seen"] += np.bincount(rows[batch.counted[batch.units.tokens[first]]], minlength=len(hits))
        arrays["seen"] = np.maximum(arrays["seen"], hits)
        return arrays

    def find(self, units: Units) -> tuple[Indices, Indices, Indices]:
        """The first unit, the unit after, and the row of each occurrence; shorter phrases come first."""
        spelling = units.spelling(self._column).view(np.uint64)
        sentences = np.append(units.sentences, -1)
        first, keys = np.arange(len(units)), np.zeros(len(units), np.uint64)
        found = []
        for length in range(1, _LONGEST + 1):
            keys = scramble(spelling[first + length - 1], keys)
            rows = self._index.find(keys)
            whole = self.hits[rows] > 0
            found.append((first[whole], first[whole] + length, rows[whole]))
            going = (rows > 0) & (sentences[first + length] == sentences[first])
            first, keys = first[going], keys[going]
            if not len(first):
                break
        starts, ends, entries = (np.concatenate(column) for column in zip(*found, strict=True))
        return starts, ends, entries

    def rows(self, units: Units, first: Indices, after: Indices) -> Indices:
        """The row of each run of units."""
        return self._index.find(self.keys(units, first, after)).astype(np.int64)

    def keys(self, units: Units, first: Indices, after: Indices) -> Keys:
        return _whole(_prefix_keys(units.spelling(self._column), first, after), after - first)


def _prefix_keys(spelling: Array, first: Indices, after: Indices) -> Keys:
    """Row n has the key of each run's first n units, or 0 if the run is shorter."""
    sizes = after - first
    steps = np.zeros((min(sizes.max(initial=0), _LONGEST) + 2, len(first)), np.uint64)
    for length in range(1, len(steps) - 1):
        steps[length] = scramble(spelling.take(first + length - 1, mode="clip"), steps[length - 1])
        steps[length] *= sizes >= length
    return steps


def _whole(steps: Keys, sizes: Indices) -> Keys:
    return steps[np.minimum(sizes, len(steps) - 1), np.arange(len(sizes))]
