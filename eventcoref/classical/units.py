"""The smallest pieces that a span is made of: characters in Chinese, and tokens in English."""

from typing import TYPE_CHECKING

import numpy as np

from eventcoref.classical.lazy import lazy
from eventcoref.classical.mention_tables import ranges
from eventcoref.classical.tables import Array, Indices, Spans

if TYPE_CHECKING:
    from eventcoref.classical.batch import Batch


class Units:
    """The units of a batch, in text order. White space is in none."""

    def __init__(self, batch: "Batch") -> None:
        self.batch = batch
        self.characters = np.frombuffer(batch.text.encode("utf-32-le", "surrogatepass"), np.uint32)
        if batch.language == "zh":
            self.starts, self.tokens = ranges(batch.starts, batch.ends)
            self.ends = self.starts + 1
        else:
            self.starts, self.ends, self.tokens = batch.starts, batch.ends, np.arange(len(batch.starts))

    def __len__(self) -> int:
        return len(self.tokens)

    def spelling(self, column: str) -> Array:
        """The characters of Chinese text, or this column of English tokens."""
        if self.batch.language == "zh":
            return self.characters[self.starts].astype(np.int64)
        return self.batch.tokens(column)

    @lazy
    def sentences(self) -> Indices:
        return self.batch.tokens("sentence")[self.tokens]

    def covering(self, spans: Spans) -> tuple[Indices, Indices]:
        """The first unit of each span, and the unit after its last."""
        first = self.ends.searchsorted(spans.starts, side="right")
        return first, np.where(spans.readable, np.maximum(self.starts.searchsorted(spans.ends), first), first)

    def offsets(self, first: Indices, after: Indices) -> tuple[Indices, Indices, Indices]:
        """The starts, ends and owners of runs of units."""
        return self.starts[first], self.ends[after - 1], self.batch.owners[self.tokens[first]]
