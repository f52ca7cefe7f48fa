"""The candidate pairs of a batch, as a table whose columns are the pair features."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

from eventcoref.classical import discourse_features, remedies  # noqa: F401 (they add to PAIR_FEATURES)
from eventcoref.classical.batch import Batch
from eventcoref.classical.pair_features import BAGS, PAIR_FEATURES
from eventcoref.classical.profiles import Context, Pair, Profile
from eventcoref.classical.tables import Array, Table
from eventcoref.learning.features import encode, encode_bags


def candidate_pairs(batch: Batch, *, window: int, within_subtype: bool) -> list[Pair]:
    """Each event mention with the `window` mentions before it, nearest first."""
    profiles, pairs = Context(batch).profiles, []
    for left, right in pairwise(batch.triggers.bounds):
        earlier: dict[str, list[Profile]] = defaultdict(list)
        for second in profiles[left:right]:
            candidates = earlier[second.subtype if within_subtype else ""]
            pairs += [Pair(first, second, rank) for rank, first in enumerate(candidates[: -window - 1 : -1])]
            candidates.append(second)
    return pairs


class PairTable(Table):
    def __init__(self, pairs: list[Pair]) -> None:
        self.pairs = pairs
        self._columns: dict[str, Array] = {}

    def column(self, atom: str) -> Array:
        if atom not in self._columns:
            values: Any = map(PAIR_FEATURES[atom], self.pairs)
            self._columns[atom] = encode_bags(list(values)) if atom in BAGS else encode(values)
        return self._columns[atom]


def describe(pair: Pair, template: str, slot: int) -> str:
    """A feature as a reader would want it, such as "roles with same entity: Victim"."""
    parts = []
    for atom in template.split():
        value: Any = PAIR_FEATURES[atom](pair)
        value = value[slot] if atom in BAGS else value
        words = [{True: "yes", False: "no"}[v] if isinstance(v, bool) else str(v) for v in _flat(value)]
        parts.append(f"{atom.replace('_', ' ')}: {' / '.join(words)}")
    return ", ".join(parts)


def _flat(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)
