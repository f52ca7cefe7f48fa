"""The token-based format (TBF) of the KBP event tasks, with character offsets. It holds no text.

Mentions stay in the file's order, because the official scorer breaks ties by it.
"""

import re
from collections.abc import Iterator

from eventcoref.document import Document, EventMention, Layer, Span
from eventcoref.formats.markup import printable
from eventcoref.formats.source import Source
from eventcoref.formats.standoff import blank_text, event_mention, format_pieces, parse_pieces, scored_chains
from eventcoref.summary import status_of

BEGIN, END, CHAIN = "#BeginOfDocument", "#EndOfDocument", "@Coreference"
UNKNOWN = "NOT_ANNOTATED"
_SYSTEM = "eventcoref"
_FIELDS = 7
_REALIS = {None: UNKNOWN, "actual": "Actual", "generic": "Generic"}

Lines = list[tuple[int, list[str]]]  # each line's number and fields


def read(source: Source) -> Iterator[Document]:
    name: str | None = None
    lines: Lines = []
    is_empty = True
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        if line.startswith(BEGIN):
            if name is not None:
                raise source.error(f"a document begins before {END} has closed the last one", number)
            name, lines = line.removeprefix(BEGIN).strip(), []
        elif line.startswith(END) and name is not None:
            yield _document(name, lines, source)
            name, is_empty = None, False
        elif line and not line.startswith("#"):
            if name is None:
                raise source.error(f"this line lies outside {BEGIN} and {END}", number)
            lines.append((number, [field.strip() for field in line.split("\t")]))
    if name is not None:
        raise source.error(f"is cut short: {END} is missing after document {name[:80]}")
    if is_empty:
        raise source.error(f"holds no documents; even one without events needs {BEGIN} and {END}")


def _document(name: str, lines: Lines, source: Source) -> Document:
    rows: dict[str, tuple[list[Span], list[str]]] = {}
    for number, fields in lines:
        if fields[0].startswith("@"):
            continue
        if len(fields) < _FIELDS:
            raise source.error(f"a mention needs {_FIELDS} fields, parted by tabs", number)
        if (pieces := parse_pieces(fields[3])) is None:
            cause = f"{fields[3][:40]!r} is not a span of characters, such as 8,14 (token ids are not read)"
            raise source.error(cause, number)
        if fields[2] in rows:
            raise source.error(f"the mention id {fields[2][:40]!r} is used twice in one document", number)
        rows[fields[2]] = pieces, fields
    text = blank_text(claim for pieces, fields in rows.values() for claim in _claims(pieces, fields[4]))
    mentions = {id: _mention(text, *row) for id, row in rows.items()}
    for number, fields in lines:
        if fields[0] == CHAIN:
            _link(mentions, fields, number, source)
    for mention in mentions.values():
        mention.chain = mention.chain or f"v-{mention.id}"
    layers = {Layer.TRIGGERS, Layer.CHAINS}
    if not mentions or any(mention.subtype for mention in mentions.values()):
        layers.add(Layer.SUBTYPES)
    if not mentions or any(mention.attributes for mention in mentions.values()):
        layers.add(Layer.ATTRIBUTES)
    document = Document(text, name, layers=frozenset(layers), prose=())
    document.event_mentions = list(mentions.values())
    return document


def _claims(pieces: list[Span], words: str) -> Iterator[tuple[int, int, str]]:
    for start, end in pieces:
        yield start, end, words
        words = words[end - start :].lstrip()


def _mention(text: str, pieces: list[Span], fields: list[str]) -> EventMention:
    mention = event_mention(text, pieces, id=fields[2])
    label, realis = fields[5:_FIELDS]
    if not _is_unknown(label):
        *main, subtype = re.split("[_.]", label, maxsplit=1)
        mention.type, mention.subtype = "".join(main) or None, subtype or None
    if not _is_unknown(realis):
        mention.attributes["realis"] = realis
    return mention


def _is_unknown(label: str) -> bool:
    return re.sub(r"[\W_]", "", label).lower() in ("", "notannotated")


def _link(mentions: dict[str, EventMention], fields: list[str], line: int, source: Source) -> None:
    if len(fields) < 3:
        raise source.error(f"{CHAIN} needs an id and a list of mentions, parted by tabs", line)
    for id in dict.fromkeys(filter(None, map(str.strip, fields[2].split(",")))):
        if id not in mentions:
            raise source.error(f"the chain names {id[:40]!r}, which is no mention of this document", line)
        if mentions[id].chain:
            raise source.error(f"{id[:40]!r} is in two chains; give each whole chain one line", line)
        mentions[id].chain = f"v{line}"


def write(document: Document) -> str:
    name = _field(document.id)
    chains = scored_chains(document)
    in_order = sorted((m for chain in chains for m in chain), key=lambda m: (m.span, m.subtype or ""))
    ids = {mention: f"E{number}" for number, mention in enumerate(in_order, 1)}
    lines = [f"{BEGIN} {name}"]
    for mention, id in ids.items():
        words = " ".join(document.text[start:end] for start, end in mention.pieces or [mention.span])
        fields = _SYSTEM, name, id, format_pieces(mention), words, _label(mention), _realis(mention)
        lines.append("\t".join(map(_field, fields)))
    for number, chain in enumerate((chain for chain in chains if len(chain) > 1), 1):
        lines.append(f"{CHAIN}\tR{number}\t{','.join(ids[mention] for mention in chain)}")
    return "\n".join([*lines, END, ""])


def _label(mention: EventMention) -> str:
    """The scorer ignores punctuation in labels, so it is free to mark where the subtype starts."""
    if mention.subtype is None:
        return UNKNOWN
    if mention.type is None and not re.search("[_.]", mention.subtype):
        return mention.subtype
    return f"{re.sub('[_.]', '-', mention.type or '')}_{mention.subtype}"


def _realis(mention: EventMention) -> str:
    return mention.attributes.get("realis") or _REALIS.get(status_of(mention.attributes), "Other")


def _field(text: str) -> str:
    return " ".join(printable(text).split()) or "_"
