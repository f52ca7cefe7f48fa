"""A document's text as a reader wants it: in paragraphs, with wrapped lines joined."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from eventcoref.display.cells import one_line, width_of
from eventcoref.document import Document, EventMention, Span
from eventcoref.summary import tidy

FULL_LINE = 0.6  # in wrapped text, a line under this share of the longest ends its paragraph
STRAY_CONTEXT = 40  # characters shown around a trigger that lies outside the prose

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_BLANK_OR_INDENT = re.compile(r"(?:\r\n?+|\n)[^\S\r\n]*+[\r\n]|\u3000$")
_SENTENCE_ENDS = tuple(".!?\"'”’。！？」』")


def paragraphs(document: Document, triggers: Iterable[EventMention]) -> list[Span]:
    """The paragraphs of the prose in order, with whatever else it takes to show every trigger."""
    size = len(document.text)
    prose = _merged([(0, size)] if document.prose is None else document.prose)
    strays = []
    for trigger in triggers:
        index = bisect_right(prose, (trigger.start, size)) - 1
        if index < 0 or prose[index][1] < trigger.end:
            strays.append((max(0, trigger.start - STRAY_CONTEXT), min(size, trigger.end + STRAY_CONTEXT)))
    return [span for block in _merged(prose + strays) for span in _split(document.text, *block)]


def passage(document: Document, start: int, end: int) -> str:
    """A span on one safe line. A space at its edge stays, unless Chinese was wrapped there."""
    text = document.text
    before, after = _stand_in(text[start - 1 : start]), _stand_in(text[end : end + 1])
    return one_line(tidy(before + text[start:end] + after, document.escaped)[1:-1])


def wording(document: Document, trigger: EventMention) -> str:
    """A trigger's words, without what stands between its pieces."""
    pieces = [document.text[start:end] for start, end in trigger.pieces] or [trigger.text]
    return one_line("…".join(tidy(piece, document.escaped) for piece in pieces))


def _stand_in(neighbour: str) -> str:
    return "文" if width_of(neighbour) == 2 else "|"


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _split(text: str, start: int, end: int) -> Iterator[Span]:
    block: list[Span] = []
    for line in _LINE.finditer(text, start, end):
        if block and _BLANK_OR_INDENT.search(text, block[-1][1], line.start()):
            yield from _unwrap(text, block)
            block = []
        block.append(line.span())
    yield from _unwrap(text, block)


def _unwrap(text: str, lines: list[Span]) -> Iterator[Span]:
    """Lines that mostly stop in mid-sentence were wrapped; otherwise each is a paragraph."""
    unfinished = sum(not text.endswith(_SENTENCE_ENDS, start, end) for start, end in lines[:-1])
    if not unfinished or 2 * unfinished < len(lines) - 1:
        yield from lines
        return
    full = FULL_LINE * max(end - start for start, end in lines)
    first = 0
    for index, (start, end) in enumerate(lines):
        if end - start < full or index == len(lines) - 1:
            yield lines[first][0], end
            first = index + 1
