"""The LDC's source files. The text is the file without its tags, which is what ACE's offsets count."""

import re
from collections.abc import Iterator

from eventcoref.document import Document, Span
from eventcoref.formats.dates import iso_day
from eventcoref.formats.markup import escape_xml
from eventcoref.formats.source import Source
from eventcoref.formats.spans import REFERENCE, resolve_references

# A tag may run over many lines, and a quoted Usenet post inside it may hold "<" and ">".
_TAG = re.compile(
    r"""<(?:
        (?P<closing>/?)(?P<name>[A-Za-z][\w:.-]*+)
        (?P<attributes>(?:\s++[\w:-]++="[^"]*+")++\s*+/?|[^<>]*+)
        |[!?][^<>]*+
    )>""",
    re.VERBOSE,
)
_HEADLINES = {"HEADLINE", "TITLE", "HL"}
_BLOCKS = {"TEXT", "BODY", "TURN", "POST", "P", "QUOTE", "DOC", *_HEADLINES}
# Elements that hold a fact about the text, and no prose. Each ends at the next tag, closed or not.
_HEADERS = {"DOCID", "DOCNO", "DOCTYPE", "DATETIME", "DATE_TIME", "DATE", "ENDTIME", "DATELINE", "AUTHOR"}
_HEADERS |= {"SPEAKER", "POSTER", "POSTDATE", "SUBJECT", "SLUG", "KEYWORD", "TRAILER", "HEADER", "URL"}
_LITERAL_LESS_THAN = "<<LT/>"  # keeps offsets, which "&lt;" would shift


def read(source: Source) -> Iterator[Document]:
    starts = [found.start() for found in re.finditer(r"<DOC[\s>]", source.text)]
    if len(starts) <= 1:
        yield parse(source.text, source.stem)
        return
    for number, (start, end) in enumerate(zip(starts, [*starts[1:], None], strict=True), 1):
        yield parse(source.text[start:end], f"{source.stem}-{number}")


def parse(markup: str, default_id: str) -> Document:
    """Read one DOC. It need not be well-formed."""
    pieces: list[str] = []
    headers: dict[str, str] = {}
    stretches: list[tuple[Span, bool]] = []  # between block tags; True inside a headline or TEXT
    root: dict[str, str] = {}
    element, has_text, in_text, in_headline = "", False, False, False
    position = length = 0
    joins = False
    for tag in [*_TAG.finditer(markup), None]:
        piece = markup[position : tag.start() if tag else None]
        pieces.append(piece)
        if element in _HEADERS:
            # An unclosed header ends with its line.
            closed = tag and tag["closing"] and tag["name"].upper() == element
            value = (
                piece if closed else piece[: len(piece) - len(piece.lstrip())] + piece.lstrip().split("\n")[0]
            )
            headers.setdefault(element, value.strip())
            stretches.append(((length + len(value), length + len(piece)), in_text))
        elif joins and stretches:
            stretches[-1] = (stretches[-1][0][0], length + len(piece)), stretches[-1][1]
        else:
            stretches.append(((length, length + len(piece)), in_text or in_headline))
            if in_headline:
                headers.setdefault("HEADLINE", piece)
        length += len(piece)
        if tag is None:
            break
        position, name, opens = tag.end(), (tag["name"] or "").upper(), not tag["closing"]
        element = name if opens else ""
        joins = name not in _BLOCKS and name not in _HEADERS
        in_headline = in_headline if joins else opens and name in _HEADLINES
        if name == "TEXT":
            has_text, in_text = True, opens
        elif name == "DOC" and opens:
            root = {key.upper(): value for key, value in re.findall(r'\b(\w+)="([^"]*)"', tag["attributes"])}
    text = "".join(pieces)
    trimmed = (_trim(text, span) for span, inside in stretches if inside or not has_text)
    document = Document(text, prose=tuple(span for span in trimmed if span[0] < span[1]))
    document.escaped = root.get("ESCAPED") != "no" and re.search(REFERENCE, text) is not None
    _describe(document, {**headers, **root}, default_id)
    return document


def _describe(document: Document, headers: dict[str, str], default_id: str) -> None:
    def header(*names: str) -> str:
        return resolve_references(next((headers[name] for name in names if headers.get(name)), "")).strip()

    document.id = header("ID", "DOCID", "DOCNO") or default_id
    # ACE's and Gigaword's ids hold the day, for the files whose own date is missing or unclear.
    in_id = re.search(r"[A-Za-z_]((?:19|20)\d{6})[._]\d", document.id)
    document.date = iso_day(header("DATETIME", "DATE_TIME", "DATE")) or (iso_day(in_id[1]) if in_id else None)
    if topic := re.match(r"ecb_\d+(?=_)", document.id):
        document.story = topic[0]
    for key, value in (("title", " ".join(header("HEADLINE").split())), ("url", header("URL"))):
        if value:
            document.fields[key] = value


def _trim(text: str, span: Span) -> Span:
    piece = text[span[0] : span[1]]
    start = span[1] - len(piece.lstrip())
    return start, start + len(piece.strip())


def write(document: Document) -> str:
    """A source file that gives this very text, and so these offsets: all that it adds is inside tags."""
    attributes = {"ID": document.id, "DATE": document.date, "ESCAPED": None if document.escaped else "no"}
    pieces = ["<DOC", *(f' {key}="{escape_xml(value)}"' for key, value in attributes.items() if value), ">"]
    text, position = document.text, 0
    for start, end in ((0, len(text)),) if document.prose is None else document.prose or ((0, 0),):
        pieces += [_literal(text[position:start]), "<TEXT>", _literal(text[start:end]), "</TEXT>"]
        position = end
    return "".join([*pieces, _literal(text[position:]), "</DOC>"])


def _literal(text: str) -> str:
    return text.replace("<", _LITERAL_LESS_THAN)
