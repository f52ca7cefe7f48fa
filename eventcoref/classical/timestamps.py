"""Put times on the calendar, once it is known which of them belong to future events."""

from eventcoref.classical.batch import Batch
from eventcoref.document import Argument, Document
from eventcoref.language.times import normalize_time


def is_time(argument: Argument) -> bool:
    """Whether an argument says when the event took place, and not only a bound or a duration."""
    role = argument.role.lower()
    return role in ("time", "time-within")


def stamp_times(batch: Batch) -> None:
    """Give each time its `value`, unless it came with one."""
    ahead = {
        argument.mention
        for mention in batch.triggers.items
        if mention.attributes.get("tense", "").lower() == "future"
        for argument in mention.arguments
    }
    texts = batch.mentions.text_of
    for document in batch.documents:
        for mention in document.mentions:
            if mention.kind == "time" and mention.value is None:
                mention.value = normalize_time(
                    texts[mention], batch.language, document.date, mention in ahead
                )


def when_of(text: str, language: str, document: Document) -> str | None:
    """Whether a time is "before" the document's day, "after" it, or "around" it."""
    day = document.date or _ANY_DAY
    value = normalize_time(text, language, day)
    if value is None or "W" in value or "X" in value or (not document.date and any(map(str.isdigit, text))):
        return None
    shared = min(len(value), len(_ANY_DAY))
    return "around" if value[:shared] == day[:shared] else "before" if value < day else "after"


_ANY_DAY = "2001-06-13"  # "tomorrow" comes after whichever day an undated text appeared on
