"""Put times on the calendar, by what is known so far of the events that they date."""

from collections.abc import Mapping

from eventcoref.document import Mention
from eventcoref.given import Draft
from eventcoref.language.times import normalize_time


def stamp_times(draft: Draft, words: Mapping[Mention, str], language: str) -> None:
    """Give each time in `words` its `value`, unless it came with one.

    A bare weekday lies ahead if it dates a future event, so call this again whenever a tense has changed.
    """
    document = draft.document
    ahead = {
        argument.mention
        for event in document.event_mentions
        if event.attributes.get("tense", "").lower() == "future"
        for argument in event.arguments
    }
    for mention in document.mentions:
        if mention.kind == "time" and mention in words and mention not in draft.with_given_value:
            mention.value = normalize_time(words[mention], language, document.date, mention in ahead)
