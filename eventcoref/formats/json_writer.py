"""Write a document as one line of our JSON. docs/formats.md describes the keys."""

import json
from typing import Any

import orjson

from eventcoref.document import Document, Entity, Event, EventMention, Kind, Layer, Mention
from eventcoref.formats.json_keys import (
    CHAIN_FIELDS,
    DOCUMENT_KEYS,
    EVENT_MENTION_KEYS,
    LISTS,
    MENTION_KEYS,
    OWN_FIELDS,
    VERSION,
    VERSION_KEY,
)

Record = dict[str, Any]

_LAYER_NAMES = [layer.value for layer in Layer]


def write(document: Document) -> str:
    options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    record = to_record(document)
    try:
        line = orjson.dumps(record, default=str, option=options).decode()
    except orjson.JSONEncodeError:  # an integer of over 64 bits, a key that is no string, or half a character
        return json.dumps(record, default=str, separators=(",", ":")) + "\n"
    # JSON allows these bare, but `str.splitlines` would cut the line at them.
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def to_record(document: Document) -> Record:
    """The document as plain dicts and lists."""
    record: Record = {VERSION_KEY: VERSION, "id": document.id, "language": document.language}
    if document.date:
        record["date"] = document.date
    if document.story:
        record["story"] = document.story
    _add_fields(record, document.fields, DOCUMENT_KEYS)
    record["text"] = document.text
    if document.escaped:
        record["escaped"] = True
    if document.prose is not None:
        record["prose"] = document.prose
    if document.regions is not None:
        record["regions"] = document.regions
    record["layers"] = [name for name in _LAYER_NAMES if name in document.layers]
    ids = _mention_ids(document.mentions)
    record |= {key: [] for key in LISTS.values()}
    for entity in document.entities:
        kind = entity.kind
        record[LISTS[kind]].append(_entity(entity, kind, ids))
    record["events"] = [_event(event, ids) for event in document.events]
    return record


def _mention_ids(mentions: list[Mention]) -> dict[Mention, str]:
    """Arguments refer to mentions by id, so missing or repeated ids are replaced."""
    ids = {mention: mention.id for mention in mentions}
    if len(set(ids.values()) - {""}) < len(ids):
        ordered = sorted(mentions, key=lambda mention: mention.span)
        return {mention: f"m{number}" for number, mention in enumerate(ordered, 1)}
    return ids


def _chain(chain: Entity | Event) -> Record:
    record: Record = {"id": chain.id} if chain.id else {}
    first = chain.mentions[0]
    labelled: Mention | EventMention | Entity | Event = first
    for mention in chain.mentions:
        if mention.type != first.type or mention.subtype != first.subtype:
            labelled = chain  # only then is the vote, which is slow, needed
        if mention.fields and isinstance(own := mention.fields.get(CHAIN_FIELDS), dict):
            record = own | record
    if (label := labelled.type) is not None:
        record["type"] = label
    if (label := labelled.subtype) is not None:
        record["subtype"] = label
    return record


def _entity(entity: Entity, kind: Kind, ids: dict[Mention, str]) -> Record:
    record = _chain(entity)
    chain_type, chain_subtype = record.get("type"), record.get("subtype")
    record["mentions"] = mentions = []
    for mention in entity.mentions:
        item: Record = {"id": ids[mention], "start": mention.start, "end": mention.end, "text": mention.text}
        if mention.type != chain_type:
            item["type"] = mention.type
        if mention.subtype != chain_subtype:
            item["subtype"] = mention.subtype
        if mention.kind != kind:
            item["kind"] = mention.kind
        if mention.form is not None:
            item["form"] = mention.form
        if mention.extent is not None:
            item["extent"] = mention.extent
        if mention.value is not None:
            item["value"] = mention.value
        if mention.fields:
            _add_fields(item, mention.fields, MENTION_KEYS)
        mentions.append(item)
    return record


def _event(event: Event, ids: dict[Mention, str]) -> Record:
    record = _chain(event)
    record["summary"] = event.summary.as_dict()
    record["mentions"] = [_event_mention(mention, ids) for mention in event.mentions]
    return record


def _event_mention(mention: EventMention, ids: dict[Mention, str]) -> Record:
    item: Record = {
        "id": mention.id,
        "start": mention.start,
        "end": mention.end,
        "text": mention.text,
        "type": mention.type,
        "subtype": mention.subtype,
        "attributes": mention.attributes,
    }
    item["arguments"] = [
        {"role": a.role, "mention": ids.get(m := a.mention), "start": m.start, "end": m.end, "text": m.text}
        for a in mention.arguments
    ]
    if mention.pieces:
        item["pieces"] = mention.pieces
    if mention.extent is not None:
        item["extent"] = mention.extent
    if mention.antecedent is not None:
        item["antecedent"] = mention.antecedent
    if mention.link_score is not None:
        item["link_score"] = float(mention.link_score)
    if mention.reasons:
        item["reasons"] = [
            {"feature": feature, "weight": float(weight)} for feature, weight in mention.reasons
        ]
    if mention.fields:
        _add_fields(item, mention.fields, EVENT_MENTION_KEYS)
    return item


def _add_fields(record: Record, fields: Record, reserved: frozenset[str]) -> None:
    """The user's keys stand among ours; those that have the name of one of ours go in an object apart."""
    for key, value in fields.items():
        if key in reserved:
            record.setdefault(OWN_FIELDS, {})[key] = value
        elif key != CHAIN_FIELDS:
            record[key] = value
