"""Score a corpus."""

from collections.abc import Iterable
from dataclasses import replace

from eventcoref.document import Document, Layer
from eventcoref.errors import InputError
from eventcoref.scoring.components import document_counts
from eventcoref.scoring.pairing import pair_documents
from eventcoref.scoring.scores import Scores
from eventcoref.scoring.settings import Scoring


def score(keys: Iterable[Document], responses: Iterable[Document], scoring: str | Scoring = "kbp") -> Scores:
    """Score responses against keys, paired by id, or by position where there are no ids.

    Each key counts for the layers that it has, and within its labelled regions. A component that no
    response has is left out; triggers and chains always count.
    """
    keys, scoring = list(keys), Scoring.parse(scoring)
    responses, missing, extra = pair_documents(keys, list(responses))
    if not any(Layer.TRIGGERS in key.layers for key in keys):
        raise InputError(
            f"{keys[0].name}: has no labelled events, so it cannot be a key; name labelled files"
        )
    if not _has_subtypes(keys):
        if any(key.event_mentions for key in keys):
            scoring = replace(scoring, match=scoring.match.replace("+subtype", ""))
    elif (
        "subtype" in scoring.match
        and any(r.event_mentions for r in responses)
        and not _has_subtypes(responses)
    ):
        raise InputError(
            "the key's events have subtypes and the response's have none, so no mention could match; "
            "match by span alone (--match span)"
        )
    answered = {Layer.TRIGGERS, Layer.CHAINS}.union(*(response.layers for response in responses))
    rows = (
        document_counts(key, response, key.layers & answered, scoring)
        for key, response in zip(keys, responses, strict=True)
    )
    return Scores.tabulate(scoring, [key.id for key in keys], rows, missing=missing, extra=extra)


def _has_subtypes(documents: list[Document]) -> bool:
    return any(mention.subtype for document in documents for mention in document.event_mentions)
