"""Where a document's events differ from a key's, mention by mention."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from eventcoref.document import Document, EventMention, Layer, chains_of
from eventcoref.errors import InputError
from eventcoref.given import twins_of_events

Fault = Literal["wrong link", "missed link", "spurious trigger", "missed trigger", "wrong subtype"]
Twins = dict[EventMention, EventMention]


class Difference(NamedTuple):
    """One fault. Its mentions are the document's own, or the key's where the document lacks them."""

    fault: Fault
    mention: EventMention
    other: EventMention | None = None  # the earlier end of a link, or the key's twin of a wrong subtype


def differences(document: Document, key: Document) -> list[Difference]:
    """Compare in text order. Mentions match by span, and only where the key was labelled."""
    _check(document, key)
    judged = [mention for mention in document.event_mentions if key.is_labelled(*mention.span)]
    twins = twins_of_events(judged, key.event_mentions)
    owns = {twin: own for own, twin in twins.items()}
    found = [Difference("spurious trigger", own) for own in judged if own not in twins]
    found += [Difference("missed trigger", twin) for twin in key.event_mentions if twin not in owns]
    found += [
        Difference("wrong subtype", own, twin)
        for own, twin in twins.items()
        if twin.subtype is not None and own.subtype != twin.subtype
    ]
    found += [*_wrong_links(judged, twins), *_missed_links(key, owns)]
    return sorted(found, key=lambda difference: difference.mention.span)


def links(chain: list[EventMention]) -> Iterator[tuple[EventMention, EventMention]]:
    """Each later mention with its antecedent: the one a resolver chose, or else the one before it."""
    by_id = {mention.id: mention for mention in chain}
    for previous, mention in pairwise(chain):
        yield mention, by_id.get(mention.antecedent, previous) if mention.antecedent else previous


def _check(document: Document, key: Document) -> None:
    if Layer.CHAINS not in key.layers:
        raise InputError(f"{key.name}: has no event chains, so it can't be a key; give a labelled file")
    for twin in key.event_mentions:
        there = document.text[twin.start : twin.end]
        if not twin.pieces and "".join(there.split()) != "".join(twin.text.split()):
            raise InputError(
                f"{key.name}: has {twin.text!r} at {twin.start}-{twin.end}, where {document.name} has "
                f"{there!r}; a key must label the same text"
            )


def _wrong_links(judged: list[EventMention], twins: Twins) -> Iterator[Difference]:
    for chain in chains_of(judged):
        for mention, antecedent in links(chain):
            first, second = twins.get(antecedent), twins.get(mention)
            if not (first and second and first.chain and first.chain == second.chain):
                yield Difference("wrong link", mention, antecedent)


def _missed_links(key: Document, owns: Twins) -> Iterator[Difference]:
    """One link for each further piece that a key's chain has fallen into, as MUC counts them."""
    for chain in chains_of(key.event_mentions):
        pieces: set[str | EventMention] = set()
        for index, twin in enumerate(chain):
            own = owns.get(twin)
            piece = own.chain if own and own.chain else twin
            if pieces and piece not in pieces:
                yield Difference("missed link", own or twin, owns.get(chain[index - 1], chain[index - 1]))
            pieces.add(piece)
