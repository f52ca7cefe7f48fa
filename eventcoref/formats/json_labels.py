"""Check a record of our JSON, and turn its labels into a document's mentions.

An archive has millions of mentions, so the usual values are tested in line. `optional` and `_span` take the
rest, and word the errors.
"""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from eventcoref.document import Argument, Document, EventMention, Kind, Layer, Mention, Span
from eventcoref.formats.json_keys import (
    ARGUMENT_KEYS,
    CHAIN_FIELDS,
    CHAIN_KEYS,
    EVENT_MENTION_KEYS,
    LISTS,
    MENTION_KEYS,
    OWN_FIELDS,
)
from eventcoref.formats.records import Record, RecordError
from eventcoref.formats.report import Report

_TYPE_NAMES = {str: "a string", list: "a list", dict: "an object", float: "a number", bool: "true or false"}
_STRING_OR_NULL = frozenset({str, type(None)})
_KINDS = tuple(LISTS)
_SPAN = attrgetter("start", "end")


def optional(record: Record, key: str, kind: type) -> Any:
    """A key's value, which must be of the given type, null or absent."""
    value = record.get(key)
    if value is None or type(value) is kind:
        return value
    if type(value) is int and kind in (str, float):
        return kind(value)
    raise RecordError(f'"{key}" must be {_TYPE_NAMES[kind]}, not {_shown(value)}')


def own_fields(record: Record, reserved: frozenset[str]) -> Record:
    fields = {key: value for key, value in record.items() if key not in reserved}
    return fields | (optional(record, OWN_FIELDS, dict) or {})


class LabelReader:
    """Adds the labels of one record to its document."""

    def __init__(self, document: Document, report: Report) -> None:
        self._document = document
        self._text, self._length = document.text, len(document.text)
        self._report = report
        self._by_id: dict[str, Mention] = {}
        self._by_span: dict[Span, Mention] = {}

    def read(self, record: Record) -> None:
        document = self._document
        document.prose, document.regions = self._spans(record, "prose"), self._spans(record, "regions")
        prose = document.prose or ()
        if any(earlier[1] > later[0] for earlier, later in zip(prose, prose[1:], strict=False)):  # noqa: RUF007
            raise RecordError('the spans of "prose" must be in order, and must not overlap')
        names: set[str] = set()
        for kind, key in LISTS.items():
            for chain, chain_id, items in _chains(record, key, names):
                for item in items:
                    self._add_mention(item, chain, chain_id, kind)
        for chain, chain_id, items in _chains(record, "events", set()):
            for item in items:
                self._add_event_mention(item, chain, chain_id)
        put_in_order(document)
        names_of_layers = optional(record, "layers", list)
        document.layers = self._infer_layers(record) if names_of_layers is None else _layers(names_of_layers)

    def _add_mention(self, item: Record, chain: Record, chain_id: str, kind: Kind) -> Mention:
        if (kind := item.get("kind", kind)) not in _KINDS:
            raise RecordError(f'"kind" must be one of {", ".join(LISTS)}, not {_shown(kind)}')
        start, end, text, label, subtype, extent, id, fields = self._shared(item, chain, MENTION_KEYS)
        form = item.get("form")
        if type(form) not in _STRING_OR_NULL:
            form = optional(item, "form", str)
        value = optional(item, "value", str) if "value" in item else None
        mention = Mention(start, end, text, kind, label, subtype, form, extent, value, id, chain_id, fields)
        if id and self._by_id.setdefault(id, mention) is not mention:
            raise RecordError(f"two mentions have the id {_shown(id)}; give each its own")
        self._by_span.setdefault((start, end), mention)
        self._document.mentions.append(mention)
        return mention

    def _add_event_mention(self, item: Record, chain: Record, chain_id: str) -> None:
        start, end, text, label, subtype, extent, id, fields = self._shared(item, chain, EVENT_MENTION_KEYS)
        arguments = list(map(self._argument, _objects(item, "arguments")))
        mention = EventMention(start, end, text, label, subtype, _attributes(item), arguments)
        mention.extent, mention.id, mention.chain, mention.fields = extent, id, chain_id, fields
        if "pieces" in item:
            mention.pieces = self._spans(item, "pieces") or ()
        if "reasons" in item:
            mention.reasons = _reasons(item)
        mention.antecedent = optional(item, "antecedent", str)
        mention.link_score = optional(item, "link_score", float)
        self._document.event_mentions.append(mention)

    def _shared(
        self, item: Record, chain: Record, reserved: frozenset[str]
    ) -> tuple[int, int, str, str | None, str | None, Span | None, str, Record | None]:
        """What entity and event mentions have in common: span, text, type, subtype, extent, id and fields."""
        start, end = item.get("start"), item.get("end")
        if not (type(start) is int and type(end) is int and 0 <= start <= end <= self._length):
            start, end = self._span([start, end], "a mention")
        text = self._text[start:end]
        if start == end or item.get("text") not in (text, None):
            raise RecordError(
                f"the mention at {start}-{end} should read {_shown(item.get('text') or 'something')}, "
                f"but the text there is {_shown(text)}; offsets count characters, and the end is exclusive"
            )
        typed, subtyped = item if "type" in item else chain, item if "subtype" in item else chain
        label, subtype, id = typed.get("type"), subtyped.get("subtype"), item.get("id")
        if not (type(id) is str and type(label) in _STRING_OR_NULL and type(subtype) in _STRING_OR_NULL):
            label, subtype = optional(typed, "type", str), optional(subtyped, "subtype", str)
            id = optional(item, "id", str) or ""
        if (extent := item.get("extent")) is not None:
            extent = self._span(extent, "an extent")
        if reserved.issuperset(item) and OWN_FIELDS not in item and CHAIN_KEYS.issuperset(chain):
            return start, end, text, label, subtype, extent, id, None
        fields = own_fields(item, reserved)
        if of_chain := {key: value for key, value in chain.items() if key not in CHAIN_KEYS}:
            fields[CHAIN_FIELDS] = of_chain
        return start, end, text, label, subtype, extent, id, fields or None

    def _argument(self, item: Record) -> Argument:
        role, mention_id = optional(item, "role", str) or "Participant", optional(item, "mention", str)
        if mention_id in self._by_id:
            mention = self._by_id[mention_id]
        elif mention_id and "start" not in item:
            raise RecordError(f"an argument refers to the mention {_shown(mention_id)}, which is not there")
        elif (span := self._span([item.get("start"), item.get("end")], "an argument")) in self._by_span:
            mention = self._by_span[span]
        else:
            own = {key: value for key, value in item.items() if key not in ("role", "mention")}
            kind: Kind = "time" if role.lower().startswith("time") else "entity"
            return Argument(role, self._add_mention({**own, "id": mention_id}, {}, "", kind))
        if not ARGUMENT_KEYS.issuperset(item):
            self._report.add("keys of your own on arguments dropped", len(item.keys() - ARGUMENT_KEYS))
        return Argument(role, mention)

    def _spans(self, record: Record, key: str) -> tuple[Span, ...] | None:
        spans = optional(record, key, list)
        return None if spans is None else tuple(self._span(span, f'each span of "{key}"') for span in spans)

    def _span(self, value: Any, owner: str) -> Span:
        length = self._length
        if type(value) is list and len(value) == 2:
            start, end = value
            if type(start) is int and type(end) is int and 0 <= start <= end <= length:
                return start, end
            is_numbers = type(start) in (int, float) and type(end) in (int, float)
            if is_numbers and 0 <= start <= end <= length and start % 1 == end % 1 == 0:  # pandas writes 3.0
                return int(start), int(end)
        raise RecordError(
            f"{owner} needs a start and an end, whole numbers from 0 to {length}, not {_shown(value)}"
        )

    def _infer_layers(self, record: Record) -> frozenset[Layer]:
        """An empty list says "none", so every layer that would describe its members is there too."""
        mentions, triggers = self._document.mentions, self._document.event_mentions
        has_entities = any(record.get(key) is not None for key in LISTS.values())
        has_events = record.get("events") is not None
        items = [item for _, _, items in _chains(record, "events", set()) for item in items]
        present = {
            Layer.MENTIONS: has_entities or bool(mentions),
            Layer.ENTITY_TYPES: any(m.type for m in mentions) if mentions else has_entities,
            Layer.ENTITY_CHAINS: has_entities,
            Layer.TRIGGERS: has_events,
            Layer.SUBTYPES: any(m.subtype for m in triggers) if triggers else has_events,
            Layer.ATTRIBUTES: any(m.attributes for m in triggers) if triggers else has_events,
            Layer.ARGUMENTS: any("arguments" in item for item in items)
            if triggers
            else has_events and has_entities,
            Layer.CHAINS: has_events,
        }
        return frozenset(layer for layer, is_present in present.items() if is_present)


def _chains(record: Record, key: str, taken: set[str]) -> Iterator[tuple[Record, str, list[Record]]]:
    """Each chain of a list, with its id and its mentions. A bare mention stands alone."""
    chains = _objects(record, key)
    ids = [optional(chain, "id", str) or "" for chain in chains]
    stated = set(ids)
    for number, (chain, chain_id) in enumerate(zip(chains, ids, strict=True), 1):
        if "mentions" not in chain:
            yield {}, "", [chain]
            continue
        items = _objects(chain, "mentions")
        if chain_id in taken:
            raise RecordError(f'the id {_shown(chain_id)} in "{key}" is used twice; give each chain its own')
        if not chain_id and len(items) > 1:
            chain_id = f"{key}-{number}"
            while chain_id in stated or chain_id in taken:
                chain_id += "+"
        if chain_id:
            taken.add(chain_id)
        yield chain, chain_id, items


def _attributes(item: Record) -> dict[str, str]:
    stated = optional(item, "attributes", dict) or {}
    for value in stated.values():
        if type(value) is not str or not value:
            return {name: value for name in stated if (value := optional(stated, name, str))}
    return stated


def _reasons(item: Record) -> tuple[tuple[str, float], ...]:
    reasons = [(optional(r, "feature", str), optional(r, "weight", float)) for r in _objects(item, "reasons")]
    if any(None in reason for reason in reasons):
        raise RecordError('each of "reasons" needs a "feature" and a "weight"')
    return tuple(reasons)


def put_in_order(document: Document) -> None:
    """Sort the mentions as they were before they were grouped by chain."""
    for mentions in (document.mentions, document.event_mentions):
        has_ties = len(set(map(_SPAN, mentions))) < len(mentions)
        mentions.sort(key=_position if has_ties else _SPAN)


def _position(mention: Mention | EventMention) -> tuple[int, int, str]:
    """Grouping by chain loses the order of mentions with one span; ids such as t7 and t8 bring it back."""
    number = mention.id[1:]
    return mention.start, mention.end, number.zfill(9) if number.isdigit() else ""


def _objects(record: Record, key: str) -> list[Record]:
    if type(items := record.get(key)) is not list:
        items = optional(record, key, list) or []
    for item in items:
        if type(item) is not dict:
            raise RecordError(f'"{key}" must be a list of objects')
    return items


def _layers(names: list[Any]) -> frozenset[Layer]:
    try:
        return frozenset(map(Layer, names))
    except ValueError:
        raise RecordError(f'"layers" may name only {", ".join(Layer)}') from None


def _shown(value: Any) -> str:
    shown = repr(value) if not isinstance(value, dict) else "an object"
    return shown if len(shown) <= 40 else shown[:39] + "…"
