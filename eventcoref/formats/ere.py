"""Read Rich ERE's labels, and KBP 2015's event hoppers, with their source text. Relations are not read."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, cast

from eventcoref.document import MAX_CHARACTERS, Argument, Document, Kind, Layer, Mention, Span
from eventcoref.formats import ere_source
from eventcoref.formats.markup import parse_xml
from eventcoref.formats.registry import stem
from eventcoref.formats.source import Source, read_text
from eventcoref.formats.spans import Claim, SpanChecker
from eventcoref.formats.standoff import blank_text, event_mention

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

IDS_ARE_UNIQUE = True  # the LDC repeats a document across releases, not always with the same markup

_SOURCE_SUFFIXES = (".xml", ".mpdf.xml", ".cmp.txt", ".mp.txt", ".txt")
_LABEL_FOLDERS = {"ere", "hopper", "hoppers", "event_hopper", "event_hoppers"}
_PART = re.compile(r"(.+)_([0-9]{1,9})-([0-9]{1,9})")  # a file that labels one part of a long thread
_HOPPER_LAYERS = frozenset({Layer.TRIGGERS, Layer.SUBTYPES, Layer.ATTRIBUTES, Layer.CHAINS})


def companions(path: Path) -> list[Path]:
    """The source file: beside the labels, or in the folder `source` that matches theirs."""
    name, parent = stem(path.name), path.absolute().parent
    folders = [parent]
    for above in (parent, parent.parent):
        if above.name.lower() in _LABEL_FOLDERS:
            folders += [above.with_name("source") / parent.relative_to(above), above.with_name("source")]
    names = [name, part[1]] if (part := _PART.fullmatch(name)) else [name]
    files = (folder / (name + suffix) for folder, name, suffix in product(folders, names, _SOURCE_SUFFIXES))
    return next(([file] for file in files if file.is_file() and file != path.absolute()), [])


def read(source: Source) -> Iterator[Document]:
    root = parse_xml(source.text, source.name)
    if root.tag != "deft_ere":
        raise source.error("is not a Rich ERE file, whose root is <deft_ere>")
    marked = (*root.iter("entity_mention", "nom_head", "filler"), *root.iterfind(".//event_mention/trigger"))
    claims = {element: _claim(element, source) for element in marked}
    document = _unlabelled(source, list(claims.values()))
    located = SpanChecker(document.text, source.report).locate_all(claims.values())
    if len(located) >= 4 and sum(span is None for span in located.values()) > len(located) / 2:
        raise source.error("most of its spans are not in its source file; do the two belong together?")
    spans = {element: located[claim] for element, claim in claims.items()}
    mentions = _mentions(root, document.text, spans, source)
    document.mentions = sorted(mentions.values(), key=lambda mention: mention.span)
    _add_events(root, document, mentions, spans, source)
    document.layers = _HOPPER_LAYERS if root.find("entities") is None else frozenset(Layer)
    yield document


def _claim(element: "Element", source: Source) -> Claim:
    line = cast(int, element.sourceline)
    try:
        start, length = int(element.get("offset", "")), int(element.get("length", ""))
    except ValueError:
        raise source.error("a span's offset and length must be whole numbers", line) from None
    if not 0 <= start <= start + length <= MAX_CHARACTERS:
        raise source.error(f"a span lies outside the first {MAX_CHARACTERS:,} characters", line)
    return start, start + length, element.findtext("mention_text") or element.text or ""


def _unlabelled(source: Source, claims: list[Claim]) -> Document:
    if not (files := companions(source.path) if source.path else []):
        if source.options.needs_text:
            raise source.error("holds labels but no text; keep the LDC's folder `source` beside its folder")
        return Document(blank_text(claims), prose=())
    text = read_text(files[0])
    # Some releases label quoted posts and others don't; only the labels tell which this is.
    starts = sorted(start for start, _, _ in claims)
    quotes = (span for span, is_quoted in ere_source.stretches(text) if is_quoted)
    with_quotes = any(
        bisect_right(starts, start - 1) < bisect_right(starts, end - 1) for start, end in quotes
    )
    document = ere_source.parse(text, source.stem, with_quotes)
    if (part := _PART.fullmatch(source.stem)) and not files[0].name.startswith(source.stem):
        left, right = min(int(part[2]), len(text)), min(int(part[3]) + 1, len(text))
        clipped = ((max(start, left), min(end, right)) for start, end in document.prose or ())
        document.prose = tuple((start, end) for start, end in clipped if start < end)
        document.regions, document.story = ((left, right),), part[1]
    return document


def _mentions(
    root: "Element", text: str, spans: "dict[Element, Span | None]", source: Source
) -> dict[str, Mention]:
    mentions: dict[str, Mention] = {}
    for number, chain in enumerate(root.iter("entity", "filler")):
        label = chain.get("type")
        kind: Kind = "entity" if chain.tag == "entity" else "time" if label == "time" else "value"
        for element in chain.iterchildren("entity_mention") if kind == "entity" else [chain]:
            extent, inner = spans[element], element.find("nom_head")
            if (head := (inner is not None and spans[inner]) or extent) is None:
                source.report.add("entity, time and value mentions dropped, their text not found")
                continue
            mention = Mention(*head, text[head[0] : head[1]], kind, None if kind == "time" else label)
            mention.form, mention.extent = element.get("noun_type"), None if extent == head else extent
            mention.value = element.get("nom_time")
            mention.id, mention.chain = element.get("id", ""), chain.get("id") or f"chain-{number}"
            mentions[mention.id] = mention
    return mentions


def _add_events(
    root: "Element",
    document: Document,
    mentions: dict[str, Mention],
    spans: "dict[Element, Span | None]",
    source: Source,
) -> None:
    for number, hopper in enumerate(root.iter("hopper")):
        for element in hopper.iterchildren("event_mention"):
            if (trigger := element.find("trigger")) is None or (span := spans[trigger]) is None:
                source.report.add("event mentions dropped, their text not found")
                continue
            event = event_mention(
                document.text, [span], type=element.get("type"), subtype=element.get("subtype")
            )
            event.id, event.chain = element.get("id", ""), hopper.get("id") or f"hopper-{number}"
            if realis := element.get("realis"):
                event.attributes["realis"] = realis
            for argument in element.iterchildren("em_arg"):
                filler = mentions.get(argument.get("entity_mention_id") or argument.get("filler_id", "?"))
                if filler and (role := argument.get("role")):
                    event.arguments.append(Argument(role, filler))
                else:
                    source.report.add("arguments dropped, their mention or role missing")
            document.event_mentions.append(event)
    document.event_mentions.sort(key=lambda mention: mention.span)
