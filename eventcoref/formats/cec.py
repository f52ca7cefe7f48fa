"""Read the Chinese Emergency Corpus, whose labels are tags inside the text. It has no coreference."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from eventcoref.document import Argument, Document, Layer, Mention, Span
from eventcoref.formats.dates import iso_day
from eventcoref.formats.markup import parse_xml
from eventcoref.formats.source import Source
from eventcoref.formats.standoff import event_mention

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

MAY_BE_MALFORMED = True  # 54 of the published files are

_LAYERS = frozenset({Layer.MENTIONS, Layer.TRIGGERS, Layer.SUBTYPES, Layer.ATTRIBUTES, Layer.ARGUMENTS})
# Tags and types are keyed in lower case, as the files spell them in several ways.
_ROLES = {role.lower(): role for role in ("Participant", "Object", "Location", "Time", "Means")}
_ROLES["obeject"] = "Object"
_TYPES = ("emergency", "operation", "action", "stateChange", "statement", "movement", "perception")
_SPELLINGS = {name.lower(): name for name in _TYPES}
_INDENTATION = re.compile(r"(?<!\s)\s*?[\r\n\t]\s*")


def read(source: Source) -> Iterator[Document]:
    root = parse_xml(source.text, source.name)
    if (content := root.find("Content")) is None:
        raise source.error("has no <Content> inside <Body>, as a CEC file must")
    title = " ".join(root.findtext("Title", "").split())
    flat = _Flattened(f"{title}\n\n" if title else "", content)
    text = flat.text.rstrip()
    document = Document(text, language="zh", date=iso_day(root.findtext("ReportTime", "")), layers=_LAYERS)
    if title:
        document.fields["title"] = title
        document.regions = ((len(title), len(text)),)  # the title has no labels
    for event in content.iter("Event"):
        _add_event(event, document, flat.spans, source)
    document.renumber()
    yield document


class _Flattened:
    """An element's text without the indentation between its tags, and the span of each element in it."""

    def __init__(self, opening: str, content: "Element") -> None:
        self._pieces, self._length = [opening], len(opening)
        self._starts: list[int] = []  # of the pieces that hold words
        self._end = 0
        self.spans: dict[Element, Span] = {}
        self._walk(content)
        self.text = "".join(self._pieces)

    def _walk(self, element: "Element") -> None:
        first = len(self._starts)
        self._add(element.text)
        for child in element:
            if isinstance(child.tag, str):
                self._walk(child)
            self._add(child.tail)
        if first < len(self._starts):
            self.spans[element] = self._starts[first], self._end
            if element.tag == "Paragraph":
                self._pieces.append("\n\n")
                self._length += 2

    def _add(self, piece: str | None) -> None:
        if words := _INDENTATION.sub("", piece or "").strip():
            self._starts.append(self._length)
            self._pieces.append(words)
            self._length = self._end = self._length + len(words)


def _add_event(event: "Element", document: Document, spans: "dict[Element, Span]", source: Source) -> None:
    triggers = [element for element in event.iterchildren("Denoter") if element in spans]
    if not triggers:
        source.report.add("events without a trigger left out")
        return
    source.report.add("second triggers of one event left out", len(triggers) - 1)
    label = triggers[0].get("type")
    is_negated = "negative" in f"{event.get('polarity')} {event.get('type')}".lower()
    mention = event_mention(document.text, [spans[triggers[0]]])
    mention.subtype = _SPELLINGS.get(label.lower(), label) if label else None
    mention.attributes["polarity"] = "Negative" if is_negated else "Positive"
    for element in event:
        if (role := _ROLES.get(str(element.tag).lower())) and (span := spans.get(element)):
            filler = Mention(*span, document.text[span[0] : span[1]], "time" if role == "Time" else "entity")
            document.mentions.append(filler)
            mention.arguments.append(Argument(role, filler))
    document.event_mentions.append(mention)
