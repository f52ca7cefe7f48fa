"""Read ACE 2005's labels (.apf.xml), with the text of the .sgm file beside them. Relations are not read."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, cast

from eventcoref.document import MAX_CHARACTERS, Argument, Document, EventMention, Kind, Layer, Mention, Span
from eventcoref.formats import sgm
from eventcoref.formats.ace_layout import arrange
from eventcoref.formats.markup import parse_xml
from eventcoref.formats.source import Source, beside, read_text
from eventcoref.formats.spans import Claim, SpanChecker

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

__all__ = ["arrange", "companions", "read"]

ATTRIBUTES = ("polarity", "modality", "genericity", "tense")
KINDS: dict[str, Kind] = {"entity": "entity", "timex2": "time", "value": "value"}
# APF demands labels that a document may lack. This instruction lists the layers that are real.
LAYERS_INSTRUCTION = "eventcoref-layers"


def companions(path: Path) -> list[Path]:
    text_file = beside(path, ".sgm")
    return [text_file] if text_file else []


def read(source: Source) -> Iterator[Document]:
    root = parse_xml(source.text, source.name)
    elements = root.findall("document")
    if root.tag != "source_file" or len(elements) != 1:
        raise source.error("is not an APF file, which has one <document> inside <source_file>")
    claims = {element.getparent(): _claim(element, source) for element in root.iter("charseq", "charspan")}
    if source.path and (text_files := companions(source.path)):
        document = sgm.parse(read_text(text_files[0]), source.stem)
        located = SpanChecker(document.text, source.report).locate_all(claims.values())
    else:
        document = Document(_text_from_spans(set(claims.values()), source), elements[0].get("DOCID", ""))
        document.prose = ()
        located = {claim: claim[:2] for claim in claims.values()}
    if len(located) >= 4 and sum(span is None for span in located.values()) > len(located) / 2:
        raise source.error("most of its spans are not in its .sgm file; check that the two belong together")
    spans = {holder: located[claim] for holder, claim in claims.items()}
    _Labels(document, spans, source).read(elements[0])
    stated = root.xpath(f"processing-instruction('{LAYERS_INSTRUCTION}')")
    names = (stated[0].text or "").split() if stated else list(Layer)  # type: ignore[index, union-attr]
    document.layers = frozenset(layer for layer in Layer if layer in names)
    yield document


def _claim(element: "Element", source: Source) -> Claim:
    try:
        start, end = int(element.get("START", "")), int(element.get("END", ""))
    except ValueError:
        line = cast(int, element.sourceline)
        raise source.error("a span's START and END must be whole numbers", line) from None
    return start, end + (element.tag == "charseq"), element.text or ""


def _text_from_spans(claims: set[Claim], source: Source) -> str:
    """Blanks with the labelled words put back, which is enough for scoring."""
    if source.options.needs_text:
        raise source.error(f"holds labels but no text; keep it in one folder with {source.stem}.sgm")
    if any(not 0 <= start < end <= MAX_CHARACTERS for start, end, _ in claims):
        raise source.error(f"has a span that is empty, or outside the first {MAX_CHARACTERS:,} characters")
    characters = [" "] * max((end for _, end, _ in claims), default=0)
    for start, end, text in sorted(claims, key=lambda claim: (claim[0] - claim[1], claim)):
        characters[start:end] = text.ljust(end - start)[: end - start]
    return "".join(characters)


class _Labels:
    """Adds the mentions of a <document> element to a document."""

    def __init__(
        self, document: Document, spans: "dict[Element | None, Span | None]", source: Source
    ) -> None:
        self._document = document
        self._spans = spans
        self._report = source.report
        self._mentions: dict[str | None, Mention] = {}

    def read(self, element: "Element") -> None:
        for number, chain in enumerate(element.iterchildren(*KINDS)):
            for mention in chain.iterchildren(f"{chain.tag}_mention"):
                self._add_mention(mention, chain, chain.get("ID") or f"chain-{number}")
        for number, event in enumerate(element.iterchildren("event")):
            for mention in event.iterchildren("event_mention"):
                self._add_event_mention(mention, event, event.get("ID") or f"event-{number}")
        self._document.mentions.sort(key=lambda mention: mention.span)
        self._document.event_mentions.sort(key=lambda mention: mention.span)

    def _core_and_extent(self, element: "Element", core_tag: str) -> tuple[Span | None, Span | None]:
        parts = {child.tag: self._spans.get(child) for child in element}
        extent = parts.get("extent")
        core = parts.get(core_tag, extent)
        if core and extent is None and "extent" in parts:
            self._report.add("extents dropped, their text not found")
        return core, None if extent == core else extent

    def _add_mention(self, element: "Element", chain: "Element", chain_id: str) -> None:
        head, extent = self._core_and_extent(element, "head")
        if head is None:
            self._report.add("entity, time and value mentions dropped, their text not found")
            return
        mention = Mention(
            *head,
            self._document.text[head[0] : head[1]],
            KINDS[chain.tag],
            type=chain.get("TYPE") or None,
            subtype=chain.get("SUBTYPE") or None,
            form=element.get("TYPE"),
            extent=extent,
            value=chain.get("VAL") or None,
            id=element.get("ID", ""),
            chain=chain_id,
        )
        if chain.get("CLASS", "SPC") != "SPC":
            mention.fields = {"class": chain.get("CLASS")}
        self._mentions[mention.id] = mention
        self._document.mentions.append(mention)

    def _add_event_mention(self, element: "Element", event: "Element", event_id: str) -> None:
        trigger, extent = self._core_and_extent(element, "anchor")
        if trigger is None:
            self._report.add("event mentions dropped, their text not found")
            return
        mention = EventMention(
            *trigger,
            self._document.text[trigger[0] : trigger[1]],
            type=event.get("TYPE") or None,
            subtype=event.get("SUBTYPE") or None,
            attributes={name: value for name in ATTRIBUTES if (value := event.get(name.upper()))},
            extent=extent,
            id=element.get("ID", ""),
            chain=event_id,
        )
        for argument in element.iterchildren("event_mention_argument"):
            if (filler := self._mentions.get(argument.get("REFID"))) and (role := argument.get("ROLE")):
                mention.arguments.append(Argument(role, filler))
            else:
                self._report.add("arguments dropped, their mention or role missing")
        self._document.event_mentions.append(mention)
