"""The lines of a brat .ann file, sorted by kind, and the layers that they show."""

import re
from dataclasses import dataclass, field

from eventcoref.document import Layer, Span
from eventcoref.errors import InputError
from eventcoref.formats.standoff import parse_pieces

EVENT, ENTITY = "Event", "Entity"  # the labels of spans that have no type
LAYERS_NOTE = "layers:"  # opens a note that lists the layers which a file's labels can't show by themselves

_COREFERENCE = re.compile(r"(?i)coref|equiv|same|ident")
_CLUSTER = re.compile(r".*-[0-9]+")  # LitBank puts a second label on a span to name its entity


@dataclass
class Annotations:
    spans: dict[str, tuple[str, list[Span], str]] = field(default_factory=dict)  # label, pieces, words
    events: dict[str, tuple[str, list[tuple[str, str]]]] = field(default_factory=dict)  # trigger, roles
    attributes: dict[str, dict[str, str]] = field(default_factory=dict)
    links: list[tuple[str, str]] = field(default_factory=list)
    stated: frozenset[Layer] | None = None

    def entities(self) -> list[str]:
        triggers = {trigger for trigger, _ in self.events.values()}
        return [id for id in self.spans if id not in triggers]

    def layers(self) -> frozenset[Layer]:
        if self.stated is not None:
            return self.stated
        entities = set(self.entities())
        labels = {self.spans[trigger][0].lower() for trigger, _ in self.events.values()}
        shown = {
            Layer.MENTIONS: entities,
            Layer.ENTITY_TYPES: any(self.spans[id][0] != ENTITY for id in entities),
            Layer.ENTITY_CHAINS: any(id in entities for id, _ in self.links),
            Layer.TRIGGERS: self.events,
            Layer.SUBTYPES: labels - {EVENT.lower()},
            Layer.ATTRIBUTES: any(self.attributes.get(id, {}).keys() - {"type"} for id in self.events),
            Layer.ARGUMENTS: any(id in entities for _, roles in self.events.values() for _, id in roles),
            Layer.CHAINS: any(id in self.events for id, _ in self.links),
        }
        return frozenset(layer for layer, is_shown in shown.items() if is_shown)


def parse(text: str, name: str) -> Annotations:
    found = Annotations()
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not _add(found, *[*line.rstrip("\r").split("\t", 2), "", ""][:3]):
            cause = "is not brat's standoff, where an id and a tab come before a label and its offsets or ids"
            raise InputError(f"{name}, line {number}: {cause}")
    if missing := next((trigger for trigger, _ in found.events.values() if trigger not in found.spans), None):
        raise InputError(f"{name}: an event's trigger is {missing[:40]}, which no line defines")
    _promote_triggers(found)
    _link_clusters(found)
    return found


def _add(found: Annotations, id: str, body: str, words: str) -> bool:
    label, *rest = body.split() or [""]
    match id[:1], rest:
        case "T", _ if pieces := parse_pieces(" ".join(rest)):
            found.spans[id] = label, pieces, words
        case "E", _ if all(re.fullmatch(".+:[^:]+", item) for item in (label, *rest)):
            found.events[id] = label.rpartition(":")[2], _roles(rest)
        case "A" | "M", [target, *value]:
            found.attributes.setdefault(target, {})[label.lower()] = " ".join(value) or "true"
        case "R" | "*", [first, *others] if others:
            if _COREFERENCE.match(label):
                found.links += [(first.rpartition(":")[2], other.rpartition(":")[2]) for other in others]
        case "#" | "N", _:
            if words.startswith(LAYERS_NOTE):
                found.stated = frozenset(layer for layer in Layer if layer in words.split())
        case _:
            return False
    return True


def _roles(items: list[str]) -> list[tuple[str, str]]:
    """brat numbers a role that comes again, as in Victim, Victim2."""
    counts: dict[str, int] = {}
    renamed: dict[str, str] = {}
    roles = []
    for item in items:
        written, _, filler = item.rpartition(":")
        role = renamed.get(written, written)
        counts[role] = counts.get(role, 0) + 1
        renamed[f"{role}{counts[role] + 1}"] = role
        roles.append((role, filler))
    return roles


def _promote_triggers(found: Annotations) -> None:
    """Make an event of each bare span labelled Event, and let a link to a trigger reach its event."""
    event_of = {trigger: id for id, (trigger, _) in found.events.items()}
    for id, (label, _, _) in found.spans.items():
        if label.lower() == EVENT.lower() and id not in event_of:
            found.events[id] = id, []
    found.links = [
        (event_of.get(first, first), event_of.get(second, second)) for first, second in found.links
    ]


def _link_clusters(found: Annotations) -> None:
    entities = found.entities()
    typed = {tuple(found.spans[id][1]): id for id in entities if not _CLUSTER.fullmatch(found.spans[id][0])}
    for id in entities:
        label, pieces, _ = found.spans[id]
        if _CLUSTER.fullmatch(label) and tuple(pieces) in typed:
            found.links.append((typed[tuple(pieces)], f"cluster {label}"))
            del found.spans[id]
