"""Decide which event mentions of a key and a response are the same, as the KBP scorer does."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from eventcoref.document import EventMention

ANYTHING = ("", "notannotated")  # in a key, these agree with every label


class Twins(NamedTuple):
    """A response mention and a key mention, by position, and how much they overlap."""

    response: int
    key: int
    dice: float


@lru_cache(maxsize=4096)
def plain(label: str | None) -> str:
    """A label in lower case, with only its letters and digits."""
    return "".join(filter(str.isalnum, (label or "").lower()))


def spellings(mention: EventMention) -> tuple[str, str]:
    """A mention's subtype, alone and after its type: `arrestjail` and `justicearrestjail`."""
    return plain(mention.subtype), plain(mention.type) + plain(mention.subtype)


def same_subtype(key: EventMention, response: EventMention) -> bool:
    if key.subtype == response.subtype:
        return True
    expected, found = spellings(key), spellings(response)
    return expected[0] in ANYTHING or expected[0] == found[0] or expected[1] == found[1]


def same_realis(key: EventMention, response: EventMention) -> bool:
    return plain(key.attributes.get("realis")) in (*ANYTHING, plain(response.attributes.get("realis")))


class Alignment:
    """The overlapping mentions of one document, from which any kind of match is drawn."""

    def __init__(self, keys: Sequence[EventMention], responses: Sequence[EventMention]) -> None:
        self.keys, self.responses = keys, responses
        self._candidates = _overlapping(keys, responses)

    def twins(self, match: str, overlap: float = 0.0, *, subtypes_first: bool = False) -> list[Twins]:
        """Pair mentions one to one, greedily: by overlap, then by the response's order, then the key's.

        With `subtypes_first`, equal subtypes come before order, so that the order in which the two events
        of one span are listed cannot matter.
        """
        keys, responses, candidates = self.keys, self.responses, self._candidates
        if "subtype" in match:
            candidates = [c for c in candidates if same_subtype(keys[c.key], responses[c.response])]
        if "realis" in match:
            candidates = [c for c in candidates if same_realis(keys[c.key], responses[c.response])]
        if subtypes_first:
            candidates = sorted(
                candidates, key=lambda c: (-c.dice, not same_subtype(keys[c.key], responses[c.response]))
            )
        accepted: dict[int, Twins] = {}
        taken = set()
        for pair in candidates:
            if pair.dice >= overlap and pair.key not in accepted and pair.response not in taken:
                accepted[pair.key] = pair
                taken.add(pair.response)
        return list(accepted.values())


def _overlapping(keys: Sequence[EventMention], responses: Sequence[EventMention]) -> list[Twins]:
    waiting = sorted(range(len(keys)), key=lambda index: -keys[index].start)
    near: list[int] = []
    found = []
    for position, response in sorted(enumerate(responses), key=lambda item: item[1].start):
        while waiting and keys[waiting[-1]].start < response.end:
            near.append(waiting.pop())
        near = [index for index in near if keys[index].end > response.start]
        for index in near:
            if dice := _dice(keys[index], response):
                found.append((-dice, position, index))
    return [Twins(position, index, -dice) for dice, position, index in sorted(found)]


def _dice(key: EventMention, response: EventMention) -> float:
    if key.start == response.start and key.end == response.end and key.pieces == response.pieces:
        return 1.0
    first, second = (
        {offset for start, end in mention.pieces or [mention.span] for offset in range(start, end)}
        for mention in (key, response)
    )
    return 2 * len(first & second) / (len(first) + len(second))
