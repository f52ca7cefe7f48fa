"""Check that offsets hold the text that a file says they hold, and repair those that have slipped."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from html import unescape

from eventcoref.document import Span
from eventcoref.formats.markup import printable
from eventcoref.formats.report import Report

Claim = tuple[int, int, str]  # start, exclusive end, and the text said to be there

MOVED = "spans moved to fit their text"
REFERENCE = r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,30});"
_REACH = 2000  # how far from the expected place to look, white space aside


class SpanChecker:
    """Finds spans in one text, ignoring white space and `&amp;` escaping. Repairs are counted here.

    Offsets slip by amounts that change slowly along a text, so check spans in text order where you can.
    """

    def __init__(self, text: str, report: Report) -> None:
        self._text = text
        self._report = report
        self._shift = 0

    def locate(self, start: int, end: int, expected: str) -> Span | None:
        """Where the span really is; None if its text is nowhere near, which the caller counts as a drop."""
        for shift in (self._shift, 0):
            left, right = start + shift, end + shift
            if 0 <= left < right <= len(self._text):
                found = self._text[left:right]
                if found == expected or _squeeze(found) == _squeeze(expected) != "":
                    break
        else:
            if (nearest := self._nearest(start + self._shift, _squeeze(expected))) is None:
                return None
            left, right = nearest
        self._shift = left - start
        if (left, right) != (start, end):
            self._report.add(MOVED)
        return left, right

    def locate_all(self, claims: Iterable[Claim]) -> dict[Claim, Span | None]:
        """Check spans that come in any order. Of those that start together, the longest is the surest."""
        return {
            claim: self.locate(*claim) for claim in sorted(set(claims), key=lambda c: (c[0], -c[1], c[2]))
        }

    def _nearest(self, position: int, wanted: str) -> Span | None:
        if not wanted:
            return None
        squeezed, starts, ends = self._squeezed
        centre = bisect_left(starts, position)
        after = squeezed.find(wanted, centre, centre + _REACH + len(wanted))
        before = squeezed.rfind(wanted, max(0, centre - _REACH), centre + len(wanted) - 1)
        spans = [(starts[index], ends[index + len(wanted) - 1]) for index in (after, before) if index >= 0]
        return min(spans, key=lambda span: (self._cuts_word(span), abs(span[0] - position)), default=None)

    def _cuts_word(self, span: Span) -> bool:
        return any(re.fullmatch("[A-Za-z]{2}", self._text[max(0, edge - 1) : edge + 1]) for edge in span)

    @cached_property
    def _squeezed(self) -> tuple[str, list[int], list[int]]:
        """The text as `_squeeze` gives it, and where each of its characters starts and ends."""
        characters, starts, ends = [], [], []
        for found in re.finditer(rf"{REFERENCE}|\S", printable(self._text)):
            for character in _squeeze(found[0]) if len(found[0]) > 1 else found[0]:
                characters.append(character)
                starts.append(found.start())
                ends.append(found.end())
        return "".join(characters), starts, ends


def resolve_references(text: str) -> str:
    """Turn `&amp;` and the like into characters. Unlike `html.unescape`, this leaves "R&D&copy" alone."""
    return re.sub(REFERENCE, lambda found: unescape(found[0]), text) if "&" in text else text


def _squeeze(text: str) -> str:
    return "".join(printable(resolve_references(text)).split())
