"""Replace stretches of a document's text, and move its labels with them."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import accumulate

from eventcoref.document import Argument, Chained, Document, Span


def rewrite(document: Document, replacements: Mapping[Span, str]) -> Document:
    """A copy with new words and the same labels.

    A label around a replaced stretch grows or shrinks with it. A stretch in which a label starts or ends is
    left as it is, since that label would have no place.
    """
    edges = {edge for span in _spans(document) for edge in span}
    edits: list[tuple[int, int, str]] = []
    for (start, end), new in sorted(replacements.items()):
        if edges.isdisjoint(range(start + 1, end)) and (not edits or edits[-1][1] <= start):
            edits.append((start, end, new))
    ends = [end for _, end, _ in edits]
    shifts = [0, *accumulate(len(new) - (end - start) for start, end, new in edits)]
    kept_from = [0, *ends]
    text = "".join(
        document.text[left:start] + new for left, (start, _, new) in zip(kept_from, edits, strict=False)
    )
    text += document.text[kept_from[-1] :]

    def move(span: Span) -> Span:
        start, end = span
        return start + shifts[bisect_right(ends, start)], end + shifts[bisect_right(ends, end)]

    def moved(mention: Chained) -> Chained:
        start, end = move(mention.span)
        extent = mention.extent and move(mention.extent)
        return replace(mention, start=start, end=end, text=text[start:end], extent=extent)

    mentions = {mention: moved(mention) for mention in document.mentions}
    events = [moved(event) for event in document.event_mentions]
    for event in events:
        event.pieces = tuple(map(move, event.pieces))
        event.arguments = [Argument(a.role, mentions[a.mention]) for a in event.arguments]
    prose, regions = (spans and tuple(map(move, spans)) for spans in (document.prose, document.regions))
    return replace(
        document,
        text=text,
        mentions=list(mentions.values()),
        event_mentions=events,
        prose=prose,
        regions=regions,
    )


def _spans(document: Document) -> Iterator[Span]:
    yield from (*(document.prose or ()), *(document.regions or ()))
    for mention in document.mentions:
        yield from (mention.span, mention.extent or mention.span)
    for event in document.event_mentions:
        yield from (event.span, event.extent or event.span, *event.pieces)
