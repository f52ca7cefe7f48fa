"""Write brat's standoff labels. An entity mention is shown by its head."""

import re
from collections import Counter
from itertools import count, pairwise

from eventcoref.document import Document, EventMention, Layer, Mention, Span
from eventcoref.formats.brat_lines import ENTITY, EVENT, LAYERS_NOTE

_LINE = re.compile(r"[^\t-\r\x1c-\x1e\x85\u2028\u2029]+")


def write_text(document: Document) -> str:
    return document.text


def write(document: Document) -> str:
    lines: list[str] = []
    numbers = {letter: count(1) for letter in "TEAR#"}

    def add(letter: str, body: str) -> str:
        id = f"{letter}{next(numbers[letter])}"
        lines.append(f"{id}\t{body}\n")
        return id

    def describe(id: str, attributes: dict[str, str | None]) -> None:
        for name, value in attributes.items():
            if value:
                add("A", f"{_name(name)} {id} {_name(value)}")

    ids: dict[Mention | EventMention, str] = {}
    for mention in document.mentions:
        ids[mention] = add("T", _span(mention.type or ENTITY, [mention.span], document.text))
        kind = None if mention.kind == "entity" else mention.kind
        said = {"kind": kind, "subtype": mention.subtype, "form": mention.form, "value": mention.value}
        describe(ids[mention], said)
    for event in document.event_mentions:
        label = _name(event.subtype or EVENT)
        roles = [f"{label}:{add('T', _span(label, list(event.pieces) or [event.span], document.text))}"]
        seen: Counter[str] = Counter()
        for argument in event.arguments:
            seen[role := _name(argument.role)] += 1
            roles.append(f"{role}{seen[role] if seen[role] > 1 else ''}:{ids[argument.mention]}")
        ids[event] = add("E", " ".join(roles))
        describe(ids[event], {"type": event.type, **event.attributes})
    chains = [[ids[mention] for mention in entity.mentions] for entity in document.entities]
    chains += [[ids[mention] for mention in event.mentions] for event in document.events]
    for chain in chains:
        for earlier, later in pairwise(chain):
            add("R", f"Coreference Arg1:{later} Arg2:{earlier}")
    if lines:
        layers = " ".join(layer for layer in Layer if layer in document.layers)
        add("#", f"AnnotatorNotes T1\t{LAYERS_NOTE} {layers}")
    return "".join(lines)


def _span(label: str, pieces: list[Span], text: str) -> str:
    """No piece of a brat span may cross a line."""
    parts = [part.span() for start, end in pieces for part in _LINE.finditer(text, start, end)] or pieces
    words = " ".join(" ".join(_LINE.findall(text, start, end)) for start, end in parts)
    return f"{_name(label)} {';'.join(f'{start} {end}' for start, end in parts)}\t{words}"


def _name(label: str) -> str:
    return re.sub(r"\s", "_", label)
