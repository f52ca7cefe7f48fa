"""Tables whose columns are the atoms of feature templates.

An atom is a path through tables, as in "trigger.previous_verb.lemma". A column is worked out when a
template first names it, once for the whole batch.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from eventcoref.classical.lazy import lazy
from eventcoref.learning.features import ABSENT, Memo, split_atom

if TYPE_CHECKING:
    from eventcoref.classical.batch import Batch

Indices = NDArray[np.int64]
Array = NDArray[Any]

# Token columns end in two extra entries, which these indices reach.
BEYOND = -1  # past the end of the sentence
NOWHERE = -2  # no token: the feature is absent

_WINDOW = np.arange(1, 6)[:, None]
_GAPS = np.searchsorted([2, 4, 8], np.arange(9), side="right")
_DISTANCE_BUCKETS = np.searchsorted([1, 2, 3, 4, 6, 9, 13, 20, 30], np.arange(32), side="right")


def distance_bucket(distances: Indices) -> Indices:
    return _DISTANCE_BUCKETS.take(distances, mode="clip")


_ATTRIBUTES: Memo[Any, frozenset[str]] = Memo(lambda kind: frozenset(dir(kind)))


class Table:
    """Each attribute is a column or another table."""

    def column(self, atom: str) -> Any:
        found = self._atoms.get(atom)
        if found is None:
            name, _, rest = atom.partition(".")
            found = self._atoms[atom] = self.column(name).column(rest) if rest else self.find(name)
        return found

    def find(self, name: str) -> Any:
        return getattr(self, name)

    @lazy
    def _atoms(self) -> dict[str, Any]:
        return {}


class Fixed(Table):
    """Columns that are already worked out."""

    def __init__(self, columns: Mapping[str, Array]) -> None:
        self.columns = columns

    def find(self, name: str) -> Array:
        return self.columns[name]


class Rows(Table):
    """Some rows of another table, in any order."""

    def __init__(self, table: Table, rows: Indices) -> None:
        self.table, self.rows = table, rows

    def column(self, atom: str) -> Array:
        return self.table.column(atom).take(self.rows, axis=-1)


class Tokens(Table):
    """Runs of tokens. "word" reads the head, "word[-1]" the token before a run and "word[+1]" the one after.

    "previous_verb" and "next_verb" are the nearest such token in the sentence; `Batch.marks` has the kinds.
    """

    def __init__(
        self, batch: "Batch", first: Indices, last: Indices, head: Indices, origin: Indices | None = None
    ) -> None:
        self.batch, self.first, self.last, self.head = batch, first, last, head
        self._origin = origin
        self._at = {0: head}

    def __len__(self) -> int:
        return len(self.head)

    def find(self, name: str) -> Any:
        if name in _ATTRIBUTES[type(self)] or name in self.__dict__:
            return getattr(self, name)
        direction, _, kind = name.partition("_")
        if direction in ("previous", "next"):
            origin = self.first if direction == "previous" else self.last
            return self._single(self.batch.nearest(kind, direction)[origin], origin)
        name, offset = split_atom(name)
        if offset not in self._at:
            self._at[offset] = self._step(self.first if offset < 0 else self.last, offset, BEYOND)
        return self.batch.column(name)[self._at[offset]]

    def _step(self, origin: Indices, offsets: int | Indices, outside: int) -> Indices:
        first, after = self.batch.sentence_bounds
        target = origin + offsets
        return np.where((first[origin] <= target) & (target < after[origin]), target, outside)

    def _single(self, tokens: Indices, origin: Indices) -> "Tokens":
        return Tokens(self.batch, tokens, tokens, tokens, origin)

    @lazy
    def left(self) -> "Tokens":
        """The five tokens before, as a bag."""
        return self._single(self._step(self.first, -_WINDOW, NOWHERE), self.first)

    @lazy
    def right(self) -> "Tokens":
        return self._single(self._step(self.last, _WINDOW, NOWHERE), self.last)

    @lazy
    def opening(self) -> "Tokens":
        """The first token of the run."""
        return self._single(self.first, self.first)

    @lazy
    def closing(self) -> "Tokens":
        return self._single(self.last, self.last)

    @lazy
    def governor(self) -> "Tokens":
        return self._single(self.batch.governors[self.head], self.head)

    @lazy
    def in_clause(self) -> "Tokens":
        """These tokens, where no punctuation parts them from the one they were reached from."""
        clause = self.batch.column("clause")
        assert self._origin is not None
        same = clause[self.head] == clause[self._origin]
        return self._single(np.where(same, self.head, BEYOND), self._origin)

    @lazy
    def found(self) -> Array:
        return self.head >= 0

    @lazy
    def gap(self) -> Indices:
        """The distance from the token that these were reached from: 0 to 3 in its clause, 4 outside."""
        assert self._origin is not None
        clause = self.batch.column("clause")
        gaps = _GAPS.take(np.abs(self.head - self._origin), mode="clip")
        gaps[clause[self.head] != clause[self._origin]] = 4
        gaps[self.head < 0] = ABSENT
        return gaps


class Spans(Tokens):
    """Spans of a batch's text, which may begin or end inside a token."""

    def __init__(self, batch: "Batch", starts: Indices, ends: Indices, owners: Indices, head: str) -> None:
        self.starts, self.ends, self.owners = starts, ends, owners
        lowest, highest = batch.first_tokens[owners], batch.first_tokens[owners + 1] - 1
        first = np.minimum(np.maximum(batch.ends.searchsorted(starts, side="right"), lowest), highest)
        last = np.minimum(np.maximum(batch.starts.searchsorted(ends) - 1, first), highest)
        super().__init__(batch, first, last, first if head == "first" else last)

    @lazy
    def texts(self) -> list[str]:
        text = self.batch.text
        return [text[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]

    @lazy
    def own(self) -> Table:
        """The span's text taken as a word: "own.word" is 死 where "word" is 炸死."""
        return Fixed(self.batch.lexicons.columns(self.texts))

    @lazy
    def alignment(self) -> Indices:
        """0 for one whole token; plus 1 if it starts inside one, 2 if it ends in one, 4 for several."""
        batch = self.batch
        inside = (self.starts > batch.starts[self.first]) + 2 * (self.ends < batch.ends[self.last])
        return inside + 4 * (self.last > self.first)

    @lazy
    def size(self) -> Indices:
        return np.minimum(self.last - self.first, 4)

    @lazy
    def readable(self) -> Array:
        """False for a span outside the prose, such as the date in a document's header."""
        return self.ends > self.starts

    @lazy
    def bounds(self) -> list[int]:
        """Where each document's spans begin, and where the last end."""
        return self.owners.searchsorted(np.arange(len(self.batch.documents) + 1)).tolist()
