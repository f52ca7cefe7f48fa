"""Write a document as ACE's APF. With ACE's own labels the result is valid against the LDC's DTD."""

import re

from eventcoref.document import Document, Entity, Event, Layer, Mention, Span, chains_of, commonest
from eventcoref.formats.apf import ATTRIBUTES, KINDS, LAYERS_INSTRUCTION
from eventcoref.formats.markup import escape_xml
from eventcoref.formats.sgm import write as write_text
from eventcoref.formats.spans import resolve_references

__all__ = ["write", "write_text"]

_TAGS = {kind: tag for tag, kind in KINDS.items()}
_ID_LETTERS = {"entity": "E", "time": "T", "value": "V"}
_USUAL_ATTRIBUTES = dict(zip(ATTRIBUTES, ("Positive", "Asserted", "Specific", "Unspecified"), strict=True))


def write(document: Document) -> str:
    return _Writer(document).write()


class _Writer:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._lines: list[str] = []
        self._ids: dict[Mention, tuple[str, str]] = {}  # of its chain, and its own
        # An ID in XML is a name: it can't open with a digit, or hold a space.
        self._prefix = re.sub(r"\A(?![A-Za-z_])", "_", re.sub(r"[^A-Za-z0-9_.-]", "_", document.id))

    def write(self) -> str:
        document = self._document
        self._lines += [
            '<?xml version="1.0" encoding="UTF-8"?>',
            '<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">',
        ]
        self._tag(
            0, "source_file", URI=f"{document.id}.sgm", TYPE="text", AUTHOR="eventcoref", ENCODING="UTF-8"
        )
        if document.layers != set(Layer):
            self._lines.append(f"<?{LAYERS_INSTRUCTION} {' '.join(sorted(document.layers))}?>")
        self._tag(0, "document", DOCID=document.id or self._prefix)
        # The DTD allows a time or a value only one mention.
        entities = [
            Entity("", chain) for chain in chains_of(m for m in document.mentions if m.kind == "entity")
        ]
        entities += [Entity("", [mention]) for mention in document.mentions if mention.kind != "entity"]
        for number, entity in enumerate(entities, 1):
            self._entity(entity, f"{self._prefix}-{_ID_LETTERS[entity.kind]}{number}")
        for number, event in enumerate(document.events, 1):
            self._event(event, f"{self._prefix}-EV{number}")
        return "\n".join([*self._lines, "</document>", "</source_file>", ""])

    def _entity(self, entity: Entity, chain_id: str) -> None:
        tag = _TAGS[entity.kind]
        labels = {"TYPE": entity.type, "SUBTYPE": entity.subtype}
        if entity.kind == "time":
            labels = {"VAL": entity.mentions[0].value}
        elif entity.kind == "entity":
            labels["CLASS"] = str((entity.mentions[0].fields or {}).get("class", "SPC"))
        self._tag(0, tag, ID=chain_id, **labels)
        for number, mention in enumerate(entity.mentions, 1):
            self._ids[mention] = chain_id, f"{chain_id}-{number}"
            form = (mention.form or "NOM") if entity.kind == "entity" else None
            self._tag(1, f"{tag}_mention", ID=self._ids[mention][1], TYPE=form)
            self._span(2, "extent", (mention.extent or mention.span) if form else mention.span)
            if form:
                self._span(2, "head", mention.span)
            self._lines.append(f"  </{tag}_mention>")
        self._lines.append(f"</{tag}>")

    def _event(self, event: Event, event_id: str) -> None:
        attributes = {
            name.upper(): commonest(mention.attributes.get(name) for mention in event.mentions) or usual
            for name, usual in _USUAL_ATTRIBUTES.items()
        }
        self._tag(0, "event", ID=event_id, TYPE=event.type, SUBTYPE=event.subtype, **attributes)
        fillers = ((self._ids[a.mention][0], a.role) for mention in event.mentions for a in mention.arguments)
        for entity_id, role in dict.fromkeys(fillers):
            self._tag(1, "event_argument", "/>", REFID=entity_id, ROLE=role)
        for number, mention in enumerate(event.mentions, 1):
            self._tag(1, "event_mention", ID=f"{event_id}-{number}")
            self._span(2, "extent", mention.extent or mention.span)
            self._span(2, "anchor", mention.span)
            for argument in mention.arguments:
                filler = argument.mention
                self._tag(2, "event_mention_argument", REFID=self._ids[filler][1], ROLE=argument.role)
                self._span(3, "extent", filler.extent or filler.span)
                self._lines.append("    </event_mention_argument>")
            self._lines.append("  </event_mention>")
        self._lines.append("</event>")

    def _tag(self, depth: int, tag: str, ending: str = ">", /, **attributes: str | None) -> None:
        written = "".join(f' {name}="{escape_xml(value)}"' for name, value in attributes.items() if value)
        self._lines.append(f"{'  ' * depth}<{tag}{written}{ending}")

    def _span(self, depth: int, tag: str, span: Span) -> None:
        start, end = span
        text = self._document.text[start:end]
        text = escape_xml(resolve_references(text) if self._document.escaped else text)
        self._lines.append(
            f'{"  " * depth}<{tag}><charseq START="{start}" END="{end - 1}">{text}</charseq></{tag}>'
        )
