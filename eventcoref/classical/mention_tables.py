"""The mentions of a batch's documents as tables, with their labels as columns."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from eventcoref.classical.lazy import lazy
from eventcoref.classical.tables import Array, Indices, Spans
from eventcoref.document import EventMention, Mention
from eventcoref.learning.features import Column, encode

if TYPE_CHECKING:
    from eventcoref.classical.batch import Batch


def ranges(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Every number of each range, and the range that it belongs to."""
    sizes = ends - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(owners)) + (ends - sizes.cumsum())[owners], owners


class _Labelled(Spans):
    def paint(self, codes: Column) -> Column:
        """Spread each span's code over its tokens, leaving 0 elsewhere."""
        tokens, spans = ranges(self.first, np.where(self.readable, self.last + 1, self.first))
        painted = np.zeros(len(self.batch.words), np.int64)
        painted[tokens] = codes[spans]
        return painted


class EntityMentions(_Labelled):
    """Entities, times and values, document by document and in text order."""

    def __init__(self, batch: "Batch", mentions: Sequence[Sequence[Mention]]) -> None:
        self.items = list(chain.from_iterable(mentions))
        super().__init__(batch, *batch.locate([[(m.start, m.end) for m in own] for own in mentions]), "last")

    @lazy
    def text_of(self) -> dict[Mention, str]:
        """Each mention as it reads in the working copy."""
        return dict(zip(self.items, self.texts, strict=True))

    @lazy
    def kind(self) -> Column:
        return encode([mention.kind for mention in self.items])

    @lazy
    def type(self) -> Column:
        return encode([mention.type or mention.kind for mention in self.items])

    @lazy
    def subtype(self) -> Column:
        return encode([mention.subtype or mention.type or mention.kind for mention in self.items])

    @lazy
    def form(self) -> Column:
        return encode([mention.form or mention.kind for mention in self.items])

    @lazy
    def compound(self) -> Indices:
        """The last of the run of touching mentions, such as 美国|总统|拜登, that each mention is in."""
        apart = np.concatenate([self.first[1:] > self.last[:-1] + 1, [True]])[: len(self)]
        apart[:-1] |= self.column("sentence")[1:] != self.column("sentence")[:-1]
        ends = np.flatnonzero(apart)
        return ends[ends.searchsorted(np.arange(len(self)))]

    @lazy
    def modifies(self) -> Array:
        """The type of the mention that ends its run, or 0 if it is that mention."""
        return np.where(self.compound == np.arange(len(self)), 0, self.type[self.compound])


class Triggers(_Labelled):
    """Event mentions, document by document and in text order. One in pieces stands on its first."""

    def __init__(self, batch: "Batch", mentions: Sequence[Sequence[EventMention]]) -> None:
        self.items = list(chain.from_iterable(mentions))
        spans = [[m.pieces[0] if m.pieces else (m.start, m.end) for m in own] for own in mentions]
        super().__init__(batch, *batch.locate(spans), "first")

    @lazy
    def type(self) -> Column:
        return encode([mention.type or "event" for mention in self.items])

    @lazy
    def subtype(self) -> Column:
        return encode([mention.subtype or "event" for mention in self.items])
