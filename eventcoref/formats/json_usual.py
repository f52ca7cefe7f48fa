"""The quick way to read labels that are just as eventcoref writes them.

msgspec checks keys and types as it parses. Anything unusual, whether right or wrong, raises `ValueError`, and
the line is then left to `json_labels`, which takes every allowed form and words every error.
"""

from typing import Annotated, Any

import msgspec
from msgspec import UNSET, UnsetType

from eventcoref.document import Argument, Document, EventMention, Kind, Mention
from eventcoref.formats.json_keys import LISTS, VERSION_KEY
from eventcoref.formats.json_labels import put_in_order

Offset = Annotated[int, msgspec.Meta(ge=0)]
Name = Annotated[str, msgspec.Meta(min_length=1)]


class _Strict(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """A key that is not declared is the user's own, and has to be kept."""


class _Labelled(_Strict):
    id: Name
    start: Offset
    end: Offset
    text: Name
    type: str | UnsetType | None = UNSET  # unset: that of its chain
    subtype: str | UnsetType | None = UNSET
    extent: tuple[Offset, Offset] | None = None


class _Mention(_Labelled):
    form: str | None = None
    value: str | None = None


class _Argument(_Strict):
    role: Name
    mention: str
    start: int
    end: int
    text: str


class _EventMention(_Labelled):
    attributes: dict[str, Name] = msgspec.field(default_factory=dict)
    arguments: tuple[_Argument, ...] = ()
    antecedent: str | None = None
    link_score: float | None = None


class _Entity(_Strict):
    id: Name
    mentions: list[_Mention]
    type: str | None = None
    subtype: str | None = None


class _Event(_Strict):
    id: Name
    mentions: list[_EventMention]
    type: str | None = None
    subtype: str | None = None
    summary: dict[str, list[dict[str, str]] | str | bool | None] | None = None


_RECORD = msgspec.json.Decoder(dict[str, msgspec.Raw])
_ENTITIES = msgspec.json.Decoder(list[_Entity])
_EVENTS = msgspec.json.Decoder(list[_Event])


class UsualLine:
    """A line of our JSON, parsed. `record` is all of it but the entities and events."""

    def __init__(self, line: str) -> None:
        raw = _RECORD.decode(line)
        _require(raw.keys() >= {VERSION_KEY, "events", *LISTS.values()})
        self._entities = {kind: _ENTITIES.decode(raw.pop(key)) for kind, key in LISTS.items()}
        self._events = _EVENTS.decode(raw.pop("events"))
        self.record: dict[str, Any] = {key: msgspec.json.decode(value) for key, value in raw.items()}
        _require(self.record.get("layers") is not None)

    def add_labels(self, document: Document) -> None:
        """Give the entities and events to the document that was made from `record`."""
        text = document.text
        mentions = [m for kind, entities in self._entities.items() for m in _mentions(entities, kind)]
        by_id = {mention.id: mention for mention in mentions}
        entity_ids = [entity.id for entities in self._entities.values() for entity in entities]
        _require(len(by_id) == len(mentions) and len(set(entity_ids)) == len(entity_ids))
        _require(len({event.id for event in self._events}) == len(self._events))
        try:
            event_mentions = _event_mentions(self._events, by_id)
        except KeyError:
            raise ValueError("an argument refers to no mention") from None
        length = len(text)
        everything: list[Mention | EventMention] = [*mentions, *event_mentions]
        for mention in everything:
            if mention.end > length or text[mention.start : mention.end] != mention.text:
                raise ValueError("a mention does not fit the text")
            if (extent := mention.extent) and not extent[0] <= extent[1] <= length:
                raise ValueError("an extent does not fit the text")
        document.mentions, document.event_mentions = mentions, event_mentions
        put_in_order(document)


def _mentions(entities: list[_Entity], kind: Kind) -> list[Mention]:
    return [
        Mention(
            item.start,
            item.end,
            item.text,
            kind,
            entity.type if item.type is UNSET else item.type,
            entity.subtype if item.subtype is UNSET else item.subtype,
            item.form,
            item.extent,
            item.value,
            item.id,
            entity.id,
        )
        for entity in entities
        for item in entity.mentions
    ]


def _event_mentions(events: list[_Event], by_id: dict[str, Mention]) -> list[EventMention]:
    return [
        EventMention(
            item.start,
            item.end,
            item.text,
            event.type if item.type is UNSET else item.type,
            event.subtype if item.subtype is UNSET else item.subtype,
            item.attributes,
            [Argument(argument.role, by_id[argument.mention]) for argument in item.arguments],
            extent=item.extent,
            id=item.id,
            chain=event.id,
            antecedent=item.antecedent,
            link_score=item.link_score,
        )
        for event in events
        for item in event.mentions
    ]


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("the line is not as eventcoref writes it")
