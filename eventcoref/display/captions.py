"""The words that the terminal view and the page share."""

from collections.abc import Sequence

from eventcoref.document import Document, Event, Layer
from eventcoref.summary import Filler, Status, tidy

STATUS: dict[Status | None, str] = {
    "actual": "happened",
    "negated": "did not happen",
    "future": "yet to happen",
    "uncertain": "not stated as fact",
    "generic": "said in general",
    "other": "not stated as fact",
    None: "",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def title_of(document: Document) -> str:
    title = document.fields.get("title")
    return tidy(title) if isinstance(title, str) else ""


def label_of(event: Event) -> str:
    return event.subtype or event.type or "Event"


def role_of(filler: Filler) -> str:
    """A filler's role, unless "where" or "when" has said it already."""
    return "" if filler.role.lower() in ("place", "time", "time-within") else filler.role


def tally(document: Document, events: Sequence[Event]) -> str:
    """How much a document holds, or why it holds nothing."""
    if events:
        return f"{counted(len(events), 'event')} in {counted(len(document.event_mentions), 'mention')}"
    return "No events found" if Layer.TRIGGERS in document.layers else "No events are labelled"
