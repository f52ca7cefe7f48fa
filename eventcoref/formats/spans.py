"""Check that offsets hold the text that a file says they hold, and repair those that have slipped."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from html import unescape
from typing import NamedTuple

from eventcoref.document import Span
from eventcoref.formats.markup import printable
from eventcoref.formats.report import Report

Claim = tuple[int, int, str]  # start, exclusive end, and the text said to be there

MOVED = "spans moved to fit their text"
REFERENCE = r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,30});"
_REACH = 2000  # how far from the expected place to look, white space aside
_CANDIDATES = 3  # occurrences tried on each side of that place
_JUMP = 30  # a change of shift costs its size, up to this


class _Trail(NamedTuple):
    """One way to place the spans so far, the last of them first."""

    cost: float
    shift: int
    claim: Claim | None = None
    span: Span | None = None
    before: "_Trail | None" = None


class SpanChecker:
    """Finds spans in one text, ignoring white space and `&amp;` escaping. Repairs are counted here.

    Offsets slip by amounts that change slowly along a text. So where a short word stands in several
    places, the one that best keeps the shift of its neighbours is taken.
    """

    def __init__(self, text: str, report: Report) -> None:
        self._text = text
        self._report = report

    def locate_all(self, claims: Iterable[Claim]) -> dict[Claim, Span | None]:
        """Where each span really is; None if its text is nowhere near, which the caller counts as a drop."""
        places: dict[Claim, Span | None] = dict.fromkeys(claims)
        if all(self._holds(*claim) for claim in places):
            return {claim: claim[:2] for claim in places}
        trails = [_Trail(0, 0)]
        for claim in sorted(places):
            spans = self._candidates(claim, trails[0].shift)
            trails = sorted((self._extend(trails, claim, span) for span in spans), key=_cost) or trails
        trail: _Trail | None = trails[0]
        while trail and trail.claim:
            places[trail.claim] = trail.span
            self._report.add(MOVED, trail.span != trail.claim[:2])
            trail = trail.before
        return places

    def _holds(self, start: int, end: int, expected: str) -> bool:
        if not 0 <= start < end <= len(self._text):
            return False
        found = self._text[start:end]
        if found == expected or printable(found) == expected:
            return True
        return _squeeze(found) == _squeeze(expected) != "" and found == found.strip()

    def _candidates(self, claim: Claim, shift: int) -> list[Span]:
        start, end, expected = claim
        spans = {start: (start, end)} if self._holds(*claim) else {}
        if not (wanted := _squeeze(expected)):
            return list(spans.values())
        squeezed, starts, ends = self._squeezed
        centre = bisect_left(starts, start + shift)
        after, before = centre - 1, centre
        found = []
        for _ in range(_CANDIDATES):
            found.append(squeezed.find(wanted, after + 1, centre + _REACH + len(wanted)))
            found.append(squeezed.rfind(wanted, max(0, centre - _REACH), before + len(wanted) - 1))
            after, before = max(after, found[-2]), found[-1] if found[-1] >= 0 else before
        for index in found:
            if index >= 0:
                spans.setdefault(starts[index], (starts[index], ends[index + len(wanted) - 1]))
        return list(spans.values())

    def _extend(self, trails: list[_Trail], claim: Claim, span: Span) -> _Trail:
        shift = span[0] - claim[0]
        # Equal evidence favours the offsets as they are given, and whole words.
        doubt = 0 if span == claim[:2] else 0.1 + abs(shift) / 1e6 + _JUMP * self._cuts_word(span)
        steps = (
            _Trail(t.cost + min(abs(shift - t.shift), _JUMP) + doubt, shift, claim, span, t) for t in trails
        )
        return min(steps, key=_cost)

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


def _cost(trail: _Trail) -> float:
    return trail.cost


def resolve_references(text: str) -> str:
    """Turn `&amp;` and the like into characters. Unlike `html.unescape`, this leaves "R&D&copy" alone."""
    return re.sub(REFERENCE, lambda found: unescape(found[0]), text) if "&" in text else text


def _squeeze(text: str) -> str:
    return "".join(printable(resolve_references(text)).split())
