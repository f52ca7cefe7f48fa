"""The terminal view: each event once, with its summary and its mentions in context."""

import os
from bisect import bisect_right
from collections.abc import Iterator
from itertools import cycle
from typing import IO, Any

from eventcoref.display.captions import STATUS, counted, label_of, role_of, tally, title_of
from eventcoref.display.cells import fitting, one_line, width_of
from eventcoref.display.passages import paragraphs, passage, wording
from eventcoref.document import Document, Event, EventMention
from eventcoref.summary import SLOTS, Filler

DEFAULT_WIDTH, NARROWEST, WIDEST = 100, 40, 120
MOST_REASONS = 6

# The terminal's own palette, so that its theme decides what is legible.
_BOLD, _DIM, _GREEN, _RED = "1", "2", "32", "31"
_CHAIN_COLOURS = ("1;36", "1;35", "1;32", "1;34", "1;33", "1;31")
_INDENT = "    "


def wants_colour(stream: IO[Any]) -> bool:
    """Whether a stream is a terminal whose user has not turned colour off."""
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def width_for(stream: IO[Any]) -> int:
    """The columns to fill: a terminal's own, or a fixed number so that saved output never varies."""
    columns = os.get_terminal_size(stream.fileno()).columns if stream.isatty() else 0
    return min(columns or DEFAULT_WIDTH, WIDEST)


def render(document: Document, *, colour: bool = False, width: int = DEFAULT_WIDTH) -> str:
    """Show a document's events, and the reasons for those links that have them. Ends in a blank line."""
    return "\n".join(_View(document, colour, max(width, NARROWEST)).lines()) + "\n"


class _View:
    def __init__(self, document: Document, colour: bool, width: int) -> None:
        self.document, self.colour, self.width = document, colour, width
        self.paragraphs = paragraphs(document, document.event_mentions) if document.event_mentions else []
        self.by_id = {mention.id: mention for mention in document.event_mentions}

    def lines(self) -> Iterator[str]:
        document, events = self.document, self.document.events
        name = one_line(document.name) if document.source or document.id else "Text"
        yield f"{self.paint(name, _BOLD)}: {tally(document, events).lower()}"
        if heading := " · ".join(filter(None, (document.date, title_of(document)))):
            yield self.paint(_head(one_line(heading), self.width), _DIM)
        yield ""
        colours = cycle(_CHAIN_COLOURS)
        for number, event in enumerate(events, 1):
            yield from self.event(number, event, next(colours) if len(event.mentions) > 1 else _BOLD)
            yield ""

    def event(self, number: int, event: Event, style: str) -> Iterator[str]:
        summary, count = event.summary, len(event.mentions)
        notes = [counted(count, "mention") if count > 1 else "", STATUS[summary.status]]
        title = _head(f"{number:>2}. {one_line(label_of(event))}", self.width)
        rest = _head("".join(f" · {note}" for note in notes if note), self.width - width_of(title))
        yield self.paint(title, style) + rest
        for slot in SLOTS:
            if fillers := getattr(summary, slot):
                yield from self.slot(slot, fillers)
        rails = "─" if count == 1 else "┌" + "├" * (count - 2) + "└"
        for rail, mention in zip(rails, event.mentions, strict=True):
            yield f"{_INDENT}{self.paint(rail, style)} {self.in_context(mention, style)}"
            if mention.reasons:
                margin = _INDENT + ("  " if rail in "─└" else self.paint("│ ", style))
                yield from (margin + line for line in self.reasons(mention))

    def slot(self, slot: str, fillers: tuple[Filler, ...]) -> Iterator[str]:
        room = self.width - len(_INDENT) - 8
        line, used = f"{_INDENT}{self.paint(slot.ljust(7), _DIM)}", 0
        for filler in fillers:
            role = f" ({_head(one_line(filler.role), room // 2)})" if role_of(filler) else ""
            name = _head(one_line(str(filler)), room - width_of(role))
            needed = width_of(name + role)
            if used and used + 2 + needed > room:
                yield line + ","
                line, used = _INDENT + " " * 7, 0
            line += (", " if used else "") + name + self.paint(role, _DIM)
            used += needed + (2 if used else 0)
        yield line

    def in_context(self, mention: EventMention, style: str) -> str:
        """One line of the paragraph. Triggers start in the same column, so a chain reads downwards."""
        score = "" if mention.link_score is None else f"  link {mention.link_score:.2f}"
        room = self.width - len(_INDENT) - 2
        left_room = room * 2 // 5
        right_room = room - left_room - len(score)
        trigger = f"[{_head(wording(self.document, mention), right_room - 2)}]"
        right_room -= width_of(trigger)

        reach = 3 * self.width  # more than can show, and no more however long the paragraph is
        start = max(self.paragraph_at(mention.start)[0], mention.start - reach)
        end = min(self.paragraph_at(mention.end - 1)[1], mention.end + reach)
        left = _tail(passage(self.document, start, mention.start), left_room)
        right = _head(passage(self.document, mention.end, end), right_room)
        if score:
            right += " " * (right_room - width_of(right)) + self.paint(score, _DIM)
        return " " * (left_room - width_of(left)) + left + self.paint(trigger, style) + right

    def paragraph_at(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self.paragraphs, (offset, len(self.document.text))) - 1
        return self.paragraphs[index] if index >= 0 else (offset, offset)

    def reasons(self, mention: EventMention) -> Iterator[str]:
        room = self.width - len(_INDENT) - 4
        antecedent = self.by_id.get(mention.antecedent or "")
        target = f" to [{wording(self.document, antecedent)}]" if antecedent else ""
        yield "  " + self.paint(_head(f"linked{target} by:", room), _DIM)
        for name, weight in mention.reasons[:MOST_REASONS]:
            figure = f"{weight:+7.2f}"
            name = _head(one_line(name), room - len(figure) - 2)
            yield f"  {self.paint(figure, _GREEN if weight > 0 else _RED)}  {name}"
        if rest := mention.reasons[MOST_REASONS:]:
            total = sum(weight for _, weight in rest)
            yield "  " + self.paint(f"{total:+7.2f}  {counted(len(rest), 'weaker feature')}", _DIM)

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and text else text


def _head(text: str, columns: int) -> str:
    """As much of a text's start as fits, cut between words where there are any."""
    if fitting(text, columns) == len(text):
        return text
    cut = fitting(text, columns - 1)
    space = text.rfind(" ", max(cut - 12, 1), cut + 1)
    return text[: cut if space < 0 else space] + "…" * (columns > 0)


def _tail(text: str, columns: int) -> str:
    return _head(text[::-1], columns)[::-1]
