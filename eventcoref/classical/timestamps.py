"""Which arguments date an event, and where a time lies from the document's day."""

from eventcoref.document import Argument, Document
from eventcoref.language.times import normalize_time


def is_time(argument: Argument) -> bool:
    """Whether an argument says when the event took place, and not only a bound or a duration."""
    role = argument.role.lower()
    return role in ("time", "time-within")


def when_of(text: str, language: str, document: Document) -> str | None:
    """Whether a time is "before" the document's day, "after" it, or "around" it."""
    day = document.date or _ANY_DAY
    value = normalize_time(text, language, day)
    if value is None or "W" in value or "X" in value or (not document.date and any(map(str.isdigit, text))):
        return None
    shared = min(len(value), len(_ANY_DAY))
    return "around" if value[:shared] == day[:shared] else "before" if value < day else "after"


_ANY_DAY = "2001-06-13"  # "tomorrow" comes after whichever day an undated text appeared on
