"""Tables whose columns are the atoms of feature templates.

An atom is a path through tables, as in "trigger.previous_verb.lemma". A column is worked out when a
template first names it, once for the whole batch.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from eventcoref.learning.features import ABSENT, split_atom

if TYPE_CHECKING:
    from eventcoref.classical.batch import Batch

Indices = NDArray[np.int64]
Array = NDArray[Any]

# Token columns end in two extra entries, which these indices reach.
BEYOND = -1  # past the end of the sentence
NOWHERE = -2  # no token: the feature is absent

_WINDOW = np.arange(1, 6)[:, None]
_DISTANCE_BUCKETS = np.searchsorted([1, 2, 3, 4, 6, 9, 13, 20, 30], np.arange(32), side="right")


def distance_bucket(distances: Indices) -> Indices:
    return _DISTANCE_BUCKETS.take(distances, mode="clip")


class Table:
    """Each attribute is a column or another table."""

    def column(self, atom: str) -> Array:
        name, _, rest = atom.partition(".")
        found = self.find(name)
        return found.column(rest) if rest else found

    def find(self, name: str) -> Any:
        return getattr(self, name)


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
        self._found: dict[str | int, Any] = {0: head}

    def __len__(self) -> int:
        return len(self.head)

    def find(self, name: str) -> Any:
        if name not in self._found:
            self._found[name] = self._work_out(name)
        return self._found[name]

    def _work_out(self, name: str) -> Any:
        if hasattr(type(self), name) or name in vars(self):
            return getattr(self, name)
        direction, _, kind = name.partition("_")
        if direction in ("previous", "next"):
            origin = self.first if direction == "previous" else self.last
            return self._single(self.batch.nearest(kind, direction)[origin], origin)
        name, offset = split_atom(name)
        if offset not in self._found:
            self._found[offset] = self._step(offset, BEYOND)
        return self.batch.column(name)[self._found[offset]]

    def _step(self, offsets: int | Indices, outside: int) -> Indices:
        origin = self.first if np.all(offsets < 0) else self.last
        sentence = self.batch.column("sentence")
        target = origin + offsets
        inside = (origin >= 0) & (target >= 0) & (sentence.take(target, mode="clip") == sentence[origin])
        return np.where(inside, target, outside)

    def _single(self, tokens: Indices, origin: Indices) -> "Tokens":
        return Tokens(self.batch, tokens, tokens, tokens, origin)

    @cached_property
    def left(self) -> "Tokens":
        """The five tokens before, as a bag."""
        return self._single(self._step(-_WINDOW, NOWHERE), self.first)

    @cached_property
    def right(self) -> "Tokens":
        return self._single(self._step(_WINDOW, NOWHERE), self.last)

    @cached_property
    def opening(self) -> "Tokens":
        """The first token of the run."""
        return self._single(self.first, self.first)

    @cached_property
    def governor(self) -> "Tokens":
        return self._single(self.batch.governors[self.head], self.head)

    @cached_property
    def in_clause(self) -> "Tokens":
        """These tokens, where no punctuation parts them from the one they were reached from."""
        clause = self.batch.column("clause")
        assert self._origin is not None
        same = clause[self.head] == clause[self._origin]
        return self._single(np.where(same, self.head, BEYOND), self._origin)

    @cached_property
    def found(self) -> Array:
        return self.head >= 0

    @cached_property
    def gap(self) -> Indices:
        """The distance from the token that these were reached from: 0 to 3 in its clause, 4 outside."""
        assert self._origin is not None
        near = np.searchsorted([2, 4, 8], np.abs(self.head - self._origin), side="right")
        return np.where(self.found, np.where(self.in_clause.found, near, 4), ABSENT)


class Spans(Tokens):
    """Spans of a batch's text, which may begin or end inside a token."""

    def __init__(self, batch: "Batch", starts: Indices, ends: Indices, owners: Indices, head: str) -> None:
        self.starts, self.ends, self.owners = starts, ends, owners
        lowest, highest = batch.first_tokens[owners], batch.first_tokens[owners + 1] - 1
        first = np.minimum(np.maximum(batch.ends.searchsorted(starts, side="right"), lowest), highest)
        last = np.minimum(np.maximum(batch.starts.searchsorted(ends) - 1, first), highest)
        super().__init__(batch, first, last, first if head == "first" else last)

    @cached_property
    def texts(self) -> list[str]:
        text = self.batch.text
        return [text[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]

    @cached_property
    def own(self) -> Table:
        """The span's text taken as a word: "own.word" is 死 where "word" is 炸死."""
        return Fixed(self.batch.lexicons.columns(self.texts))

    @cached_property
    def alignment(self) -> Indices:
        """0 for one whole token; plus 1 if it starts inside one, 2 if it ends in one, 4 for several."""
        batch = self.batch
        inside = (self.starts > batch.starts[self.first]) + 2 * (self.ends < batch.ends[self.last])
        return inside + 4 * (self.last > self.first)

    @cached_property
    def size(self) -> Indices:
        return np.minimum(self.last - self.first, 4)

    @cached_property
    def readable(self) -> Array:
        """False for a span outside the prose, such as the date in a document's header."""
        return self.ends > self.starts

    @cached_property
    def bounds(self) -> list[int]:
        """Where each document's spans begin, and where the last end."""
        return self.owners.searchsorted(np.arange(len(self.batch.documents) + 1)).tolist()
