"""Cutting a text into flat runs, so that spans may nest, cross or coincide and the page stays linear."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple

from eventcoref.display.passages import paragraphs, passage
from eventcoref.document import Document, EventMention, Span


class Run(NamedTuple):
    """Text that no span starts or ends within."""

    text: str
    trigger: EventMention | None  # the shortest that covers it
    ending: Sequence[EventMention]  # the triggers whose badges follow it


class Runs:
    """A document's paragraphs as runs. A span is then a range of run numbers."""

    def __init__(self, document: Document, triggers: Sequence[EventMention], others: Iterable[Span]) -> None:
        pieces = sorted(
            (*span, index) for index, trigger in enumerate(triggers) for span in spans_of(trigger)
        )
        blocks = paragraphs(document, triggers)
        cuts = sorted({edge for span in (*pieces, *others, *blocks) for edge in span[:2]})
        edges = [cuts[bisect_left(cuts, start) : bisect_left(cuts, end) + 1] for start, end in blocks]
        self._starts = [start for block in edges for start in block[:-1]]
        self._ends = [end for block in edges for end in block[1:]]

        endings = defaultdict(list)
        for trigger in triggers:
            endings[max(bisect_left(self._starts, trigger.end) - 1, 0)].append(trigger)

        self.paragraphs: list[list[Run]] = []
        covering: list[tuple[int, int, int]] = []
        opened = number = 0
        for block in edges:
            self.paragraphs.append([])
            for start, end in pairwise(block):
                while opened < len(pieces) and pieces[opened][0] <= start:
                    left, right, index = pieces[opened]
                    heappush(covering, (right - left, index, right))
                    opened += 1
                while covering and covering[0][2] <= start:
                    heappop(covering)
                shortest = triggers[covering[0][1]] if covering else None
                run = Run(passage(document, start, end), shortest, endings.get(number, ()))
                self.paragraphs[-1].append(run)
                number += 1

    def ranges(self, spans: Iterable[Span]) -> str:
        """The runs of some spans, as the page's script reads them: "3-4 6-8", ends exclusive."""
        return " ".join(
            f"{bisect_left(self._starts, start)}-{bisect_left(self._ends, end + 1)}" for start, end in spans
        )


def spans_of(trigger: EventMention) -> tuple[Span, ...]:
    return trigger.pieces or (trigger.span,)
