"""Find known phrases in a text without analysing it, whatever their case and spacing."""

import re
from collections.abc import Iterable, Iterator

from eventcoref.document import Document, Span

Phrase = tuple[str, ...]

# A word of Latin letters or a number; anything else, Chinese included, goes by the character.
_UNIT = re.compile(r"[0-9A-Za-z\xc0-\u024f]+|\S")


def phrase(text: str) -> Phrase:
    return tuple(_UNIT.findall(text.lower()))


class Lexicon:
    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self._phrases = set(phrases) - {()}
        self._longest: dict[str, int] = {}
        for known in self._phrases:
            self._longest[known[0]] = max(len(known), self._longest.get(known[0], 0))

    def find(self, document: Document) -> Iterator[tuple[Span, Phrase]]:
        """The longest phrases in the document's labelled prose, from left to right, without overlaps."""
        for left, right in [(0, len(document.text))] if document.prose is None else document.prose:
            matches = list(_UNIT.finditer(document.text, left, right))
            units = [match[0].lower() for match in matches]
            reached = 0
            for first, unit in enumerate(units):
                if first < reached:
                    continue
                for last in range(min(len(units), first + self._longest.get(unit, 0)), first, -1):
                    if (found := tuple(units[first:last])) in self._phrases:
                        span, reached = (matches[first].start(), matches[last - 1].end()), last
                        if document.is_labelled(*span):
                            yield span, found
                        break
