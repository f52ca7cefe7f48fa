"""Score a corpus."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from eventcoref.document import Document, Layer
from eventcoref.errors import InputError
from eventcoref.scoring.components import document_counts
from eventcoref.scoring.pairing import pair_documents
from eventcoref.scoring.scores import Scores
from eventcoref.scoring.settings import Scoring


class Survey(NamedTuple):
    """All that a document's counts depend on in the other documents."""

    is_key: bool
    key_events: bool
    key_subtypes: bool
    response_events: bool
    response_subtypes: bool
    answered: frozenset[Layer]


def survey(keys: list[Document], responses: list[Document]) -> Survey:
    return Survey(
        any(Layer.TRIGGERS in key.layers for key in keys),
        any(key.event_mentions for key in keys),
        _has_subtypes(keys),
        any(response.event_mentions for response in responses),
        _has_subtypes(responses),
        frozenset({Layer.TRIGGERS, Layer.CHAINS}).union(*(response.layers for response in responses)),
    )


def score(keys: Iterable[Document], responses: Iterable[Document], scoring: str | Scoring = "kbp") -> Scores:
    """Score responses against keys, paired by id, or by position where there are no ids.

    Each key counts for the layers that it has, and within its labelled regions. A component that no
    response has is left out; triggers and chains always count.
    """
    keys, scoring = list(keys), Scoring.parse(scoring)
    responses, missing, extra = pair_documents(keys, list(responses))
    found = survey(keys, responses)
    if not found.is_key:
        raise InputError(
            f"{keys[0].name}: has no labelled events, so it cannot be a key; name labelled files"
        )
    if not found.key_subtypes:
        if found.key_events:
            scoring = replace(scoring, match=scoring.match.replace("+subtype", ""))
    elif "subtype" in scoring.match and found.response_events and not found.response_subtypes:
        raise InputError(
            "the key's events have subtypes and the response's have none, so no mention could match; "
            "match by span alone (--match span)"
        )
    rows = (
        document_counts(key, response, key.layers & found.answered, scoring)
        for key, response in zip(keys, responses, strict=True)
    )
    return Scores.tabulate(scoring, [key.id for key in keys], rows, missing=missing, extra=extra)


def _has_subtypes(documents: list[Document]) -> bool:
    return any(mention.subtype for document in documents for mention in document.event_mentions)
