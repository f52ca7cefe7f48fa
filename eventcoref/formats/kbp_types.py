"""The sets of event subtypes that the KBP evaluations scored."""

import re

from eventcoref.document import Document
from eventcoref.errors import UsageError
from eventcoref.formats.report import Report

_EIGHTEEN = frozenset(
    {"attack", "demonstrate", "broadcast", "contact", "correspondence", "meet", "arrestjail", "die", "injure"}
    | {"artifact", "transportartifact", "transportperson", "elect", "endposition", "startposition"}
    | {"transaction", "transfermoney", "transferownership"}
)
SETS = {"kbp2017": _EIGHTEEN}


def keep(document: Document, name: str, report: Report) -> None:
    """Drop the event mentions of other subtypes. Like the KBP scorer, this ignores case and punctuation."""
    if name not in SETS:
        raise UsageError(f"{name!r} is not a set of event types; choose from {', '.join(SETS)}")
    kept = [
        mention
        for mention in document.event_mentions
        if mention.subtype is None or re.sub(r"[\W_]", "", mention.subtype).lower() in SETS[name]
    ]
    report.add(
        f"event mentions outside the {name} subtypes left out", len(document.event_mentions) - len(kept)
    )
    document.event_mentions = kept
