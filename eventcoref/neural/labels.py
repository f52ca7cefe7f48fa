"""The labels that a model knows, all taken from its training data."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from eventcoref.document import Document, EventMention, Layer, Mention, Span

EVENT = "event"
NESTING_SHARE = 0.02  # fewer overlapping mentions than this are taken for slips


class Label(NamedTuple):
    """What a mention is. An entity's subtype is not part of it; "" stands for what a corpus does not say."""

    kind: str  # event, entity, time or value
    type: str = ""
    subtype: str = ""

    def seen_through(self, layers: Collection[Layer]) -> "Label | None":
        """As much of the label as a document with some layers would show."""
        spans, types = (
            (Layer.TRIGGERS, Layer.SUBTYPES) if self.kind == EVENT else (Layer.MENTIONS, Layer.ENTITY_TYPES)
        )
        return None if spans not in layers else self if types in layers else Label(self.kind)


NO_LABEL = Label("")
Reading = tuple[Label, ...]  # all that one span is: nothing, an event, two events, an event and a value...


def label_of(mention: Mention | EventMention) -> Label:
    if isinstance(mention, EventMention):
        return Label(EVENT, mention.type or "", mention.subtype or "")
    return Label(mention.kind, mention.type or "")


def reading_of(labels: Iterable[Label], layers: Collection[Layer]) -> Reading:
    return tuple(sorted(filter(None, (label.seen_through(layers) for label in labels))))


@dataclass(eq=False)
class Inventory:
    """The first label, reading and role each stand for none."""

    readings: list[Reading]
    attributes: dict[str, list[str]]
    roles: list[str]
    entity_subtypes: list[tuple[str, str]]  # each with its type
    forms: list[str]
    nesting: list[str]  # the kinds whose mentions may overlap

    @classmethod
    def gather(cls, documents: Sequence[Document]) -> Self:
        layers = frozenset().union(*(document.layers for document in documents))
        readings: set[Reading] = {()}
        attributes: dict[str, set[str]] = defaultdict(set)
        overlaps: dict[str, list[bool]] = defaultdict(list)
        for document in documents:
            by_span: dict[Span, list[Label]] = defaultdict(list)
            for mention in mentions_of(document):
                label = label_of(mention)
                if label.seen_through(document.layers) == label.seen_through(layers):
                    by_span[mention.span].append(label)
            readings |= {reading_of(labels, layers) for labels in by_span.values()}
            reached: dict[str, int] = defaultdict(int)
            for (start, end), labels in sorted(by_span.items()):
                for kind in {label.kind for label in labels}:
                    overlaps[kind].append(start < reached[kind])
                    reached[kind] = max(reached[kind], end)
            for event in document.event_mentions:
                for name, value in event.attributes.items():
                    attributes[name].add(value)
        mentions = [mention for document in documents for mention in document.mentions]
        roles = {a.role for document in documents for m in document.event_mentions for a in m.arguments}
        return cls(
            readings=sorted(readings),
            attributes={name: sorted(attributes[name]) for name in sorted(attributes)},
            roles=["", *sorted(roles)],
            entity_subtypes=sorted({(m.type or "", m.subtype) for m in mentions if m.subtype}),
            forms=sorted({mention.form for mention in mentions if mention.form}),
            nesting=sorted(kind for kind, flags in overlaps.items() if np.mean(flags) > NESTING_SHARE),
        )

    @classmethod
    def from_json(cls, entries: dict[str, Any]) -> Self:
        readings = [tuple(Label(*label) for label in reading) for reading in entries["readings"]]
        subtypes = [tuple(pair) for pair in entries["entity_subtypes"]]
        return cls(**{**entries, "readings": readings, "entity_subtypes": subtypes})

    @cached_property
    def labels(self) -> list[Label]:
        return [NO_LABEL, *sorted({label for reading in self.readings for label in reading})]

    @cached_property
    def label_numbers(self) -> dict[Label, int]:
        return {label: number for number, label in enumerate(self.labels)}

    def summary(self) -> dict[str, list[str]]:
        """The labels as a manifest lists them."""
        listed = {
            "subtypes": sorted({label.subtype for label in self.labels} - {""}),
            "entity-types": sorted({label.type for label in self.labels if label.kind != EVENT} - {""}),
            "roles": self.roles[1:],
            **self.attributes,
        }
        return {name: values for name, values in listed.items() if values}


class Readings:
    """The readings among which one network chooses, given the layers that it predicts."""

    def __init__(self, inventory: Inventory, layers: frozenset[Layer]) -> None:
        self._layers = layers
        self.choices = sorted({reading_of(reading, layers) for reading in inventory.readings})
        # How many times each choice holds each label.
        self.counts = np.array(
            [[(c or (NO_LABEL,)).count(x) for x in inventory.labels] for c in self.choices]
        )
        self._fitting: dict[tuple[Reading, frozenset[Layer]], NDArray[np.bool_]] = {}

    def fitting(self, labels: Iterable[Label], layers: frozenset[Layer]) -> NDArray[np.bool_]:
        """The choices that agree with a span's labels, as far as its document's layers tell."""
        known = layers & self._layers
        reading = reading_of(labels, known)
        if (reading, known) not in self._fitting:
            self._fitting[reading, known] = np.array([reading_of(c, known) == reading for c in self.choices])
        return self._fitting[reading, known]


def mentions_of(
    document: Document, events: bool = True, entities: bool = True
) -> list[Mention | EventMention]:
    return [*(document.event_mentions if events else ()), *(document.mentions if entities else ())]
