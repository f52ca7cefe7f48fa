"""A hash table from 64-bit keys to row numbers, probed a whole array at a time."""

import numpy as np
from numpy.typing import NDArray

from eventcoref.learning.features import Keys

_SLOTS_PER_KEY = 8
_CROWDED = -1
_LARGEST = (1 << 64) - 1  # stands after the last key, and ends every search


class KeyIndex:
    """Numbers sorted, distinct, evenly spread keys from 1. Any other key gets 0."""

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self._by_row = np.pad(keys, 1, constant_values=np.array([0, _LARGEST], np.uint64))
        bits = max(len(keys) * _SLOTS_PER_KEY // 2, 2).bit_length()
        self._shift = np.uint64(64 - bits)
        slots = (keys >> self._shift).view(np.int64)
        rows = np.arange(1, len(keys) + 1, dtype=np.int32)
        # Sorted keys that share a slot are neighbours: the slot holds the first, negated if others follow.
        shared = slots[1:] == slots[:-1]
        rows[:-1][shared] *= _CROWDED
        first = np.concatenate([[True], ~shared])[: len(keys)]
        self._table = np.zeros(1 << bits, np.int32)
        self._table[slots[first]] = rows[first]

    @classmethod
    def of_frequent(cls, keys: Keys, min_count: int = 1) -> "KeyIndex":
        """Index the keys that occur often enough."""
        distinct, counts = np.unique(keys, return_counts=True)
        return cls(distinct[(counts >= min_count) & (distinct != 0)])

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, keys: Keys) -> NDArray[np.int32]:
        wanted = keys.ravel()
        entries = self._table.take((wanted >> self._shift).view(np.int64))
        rows = np.abs(entries)
        stored = self._by_row.take(rows)
        further = ((entries < 0) & (stored < wanted)).nonzero()[0]
        while further.size:
            following = rows[further] = rows[further] + 1
            candidates = stored[further] = self._by_row[following]
            further = further[candidates < wanted[further]]
        rows *= stored == wanted
        return rows.reshape(keys.shape)
