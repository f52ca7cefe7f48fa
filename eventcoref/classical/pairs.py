"""The candidate pairs of a batch, as a table whose columns are the pair features."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

import numpy as np

from eventcoref.classical import discourse_features, remedies  # noqa: F401 (they add to PAIR_FEATURES)
from eventcoref.classical.batch import Batch
from eventcoref.classical.lazy import lazy
from eventcoref.classical.pair_features import BAGS, PAIR_FEATURES
from eventcoref.classical.profiles import Context, Pair, Profile
from eventcoref.classical.tables import Array, Indices, Table
from eventcoref.learning.features import EDGE, code, encode, encode_bags


def candidate_pairs(batch: Batch, *, window: int, within_subtype: bool) -> list[Pair]:
    """Each event mention with the `window` mentions before it, nearest first."""
    context, pairs = Context(batch), []
    profiles = [Profile(context, index) for index in range(len(batch.triggers))]
    for left, right in pairwise(batch.triggers.bounds):
        earlier: dict[str, list[Profile]] = defaultdict(list)
        for second in profiles[left:right]:
            candidates = earlier[second.subtype if within_subtype else ""]
            pairs += [Pair(first, second, rank) for rank, first in enumerate(candidates[: -window - 1 : -1])]
            candidates.append(second)
    return pairs


class PairTable(Table):
    """An atom is a pair feature, or a column of the "earlier" or "later" trigger, or as a bag of "either"."""

    def __init__(self, batch: Batch, pairs: list[Pair]) -> None:
        self._batch, self._pairs = batch, pairs

    def column(self, atom: str) -> Array:
        if atom not in self._atoms:
            self._atoms[atom] = self._work_out(atom)
        return self._atoms[atom]

    def describe(self, row: int, template: str, slot: int) -> str:
        """A feature of one pair as a reader would want it, such as "roles with same entity: Victim"."""
        return ", ".join(self._describe_atom(row, atom, slot) for atom in template.split())

    def _work_out(self, atom: str) -> Array:
        side, _, rest = atom.partition(".")
        if side == "either":
            return np.vstack([self.column(f"{each}.{rest}") for each in self._sides])
        if rest:
            return self._batch.triggers.column(rest).take(self._sides[side], axis=-1)
        values: Any = map(PAIR_FEATURES[atom], self._pairs)
        return encode_bags(list(values)) if atom in BAGS else encode(values)

    def _describe_atom(self, row: int, atom: str, slot: int) -> str:
        value: Any
        if atom in PAIR_FEATURES:
            value = PAIR_FEATURES[atom](self._pairs[row])
            value = value[slot] if atom in BAGS else value
        else:
            codes = np.atleast_2d(self.column(atom))[:, row].tolist()
            value = codes[slot if len(codes) > 1 else 0]
            value = self._spellings.get(value, value)
        parts = value if isinstance(value, tuple) else (value,)
        words = [("yes" if part else "no") if isinstance(part, bool) else str(part) for part in parts]
        name = atom.replace("[-1]", " before").replace("[+1]", " after").replace("_", " ").replace(".", " ")
        return f"{name}: {' / '.join(words)}"

    @lazy
    def _sides(self) -> dict[str, Indices]:
        earlier = np.array([pair.first.index for pair in self._pairs], np.int64)
        return {"earlier": earlier, "later": np.array([pair.second.index for pair in self._pairs], np.int64)}

    @lazy
    def _spellings(self) -> dict[int, str]:
        lemmas = dict(zip(self._batch.tokens("lemma").tolist(), self._batch.lemmas, strict=True))
        triggers = {code(text.lower()): text.lower() for text in self._batch.triggers.texts}
        return {EDGE: "(none)", **lemmas, **triggers}
