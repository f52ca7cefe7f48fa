"""The LDC's source files. The text is the file without its tags, which is what ACE's offsets count."""

import re
from collections.abc import Iterator

from eventcoref.document import Document, Span
from eventcoref.formats.dates import iso_day
from eventcoref.formats.markup import escape_xml, parse_xml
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
_BLOCKS = {"TEXT", "BODY", "TURN", "POST", "P", "BR", "QUOTE", "DOC", *_HEADLINES}
# Elements that hold a fact about the text, and no prose. Each ends at the next tag, closed or not.
_HEADERS_IN_TEXT = {"SPEAKER", "POSTER", "POSTDATE", "SUBJECT"}
_HEADERS = {"DOCID", "DOCNO", "DOCTYPE", "DATETIME", "DATE_TIME", "DATE", "ENDTIME", "DATELINE", "AUTHOR"}
_HEADERS |= {"SLUG", "KEYWORD", "TRAILER", "HEADER", "URL", *_HEADERS_IN_TEXT}
_LITERAL_LESS_THAN = "<<LT/>"  # keeps offsets, which "&lt;" would shift


def read(source: Source) -> Iterator[Document]:
    name = source.name.lower().removesuffix(".gz")
    is_xml = not name.endswith((".sgm", ".sgml"))
    if "<![CDATA[" in source.text or (is_xml and (source.options.text_field or _needs_a_parser(source.text))):
        from eventcoref.formats import article

        yield from article.read(source)
        return
    if name.endswith(".xml"):
        # Only to refuse a damaged file. The LDC puts many DOCs in one, with no root, and "&" may be bare.
        content = re.sub(r"\A\s*<\?xml[^>]*>|&", "", source.text)
        parse_xml(f"<DOCS>{content}</DOCS>", source.name)
    starts = [found.start() for found in re.finditer(r"<DOC[\s>]", source.text)]
    if len(starts) <= 1:
        yield parse(source.text, source.stem)
        return
    for number, (start, end) in enumerate(zip(starts, [*starts[1:], None], strict=True), 1):
        yield parse(source.text[start:end], f"{source.stem}-{number}")


def _needs_a_parser(markup: str) -> bool:
    """Whether this is another schema than the LDC's, or uses more of XML than deleting tags can cope with."""
    return "<!" in markup or "&#" in markup or not re.search(r"(?i)<TEXT[\s>]", markup)


def parse(markup: str, default_id: str) -> Document:
    """Read one DOC. It need not be well-formed."""
    scanner = _Scanner()
    position = 0
    for tag in _TAG.finditer(markup):
        name = (tag["name"] or "").upper()
        scanner.add_text(markup[position : tag.start()], closed_by=name if tag["closing"] else "")
        scanner.pass_tag(name, opens=not tag["closing"], attributes=tag["attributes"])
        position = tag.end()
    scanner.add_text(markup[position:], closed_by="")
    text = "".join(scanner.pieces)
    has_text = any(place == "TEXT" for _, place in scanner.stretches)
    trimmed = [(_trim(text, span), place) for span, place in scanner.stretches if place or not has_text]
    document = Document(text, prose=tuple(span for span, _ in trimmed if span[0] < span[1]))
    document.escaped = scanner.headers.get("ESCAPED") != "no" and re.search(REFERENCE, text) is not None
    headline = next((text[start:end] for (start, end), place in trimmed if place == "HEADLINE"), "")
    _describe(document, scanner.headers | {"HEADLINE": headline}, default_id)
    return document


class _Scanner:
    """Takes the text and tags of a DOC in turn, and notes where its prose lies."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.headers: dict[str, str] = {}  # with the attributes of DOC
        self.stretches: list[tuple[Span, str]] = []  # between blocks; in "HEADLINE", "TEXT" or ""
        self._length = 0
        self._header = ""
        self._in_text = self._in_headline = self._goes_on = False

    def add_text(self, piece: str, closed_by: str) -> None:
        start, self._length = self._length, self._length + len(piece)
        self.pieces.append(piece)
        if self._header:
            # An unclosed header ends with its line.
            line_end = piece.find("\n", len(piece) - len(piece.lstrip()))
            value = piece if closed_by == self._header or line_end < 0 else piece[:line_end]
            self.headers.setdefault(self._header, value.strip())
            start += len(value)
        elif self._goes_on:
            start = self.stretches.pop()[0][0]
        place = "HEADLINE" if self._in_headline else "TEXT" if self._in_text else ""
        self.stretches.append(((start, self._length), place))

    def pass_tag(self, name: str, opens: bool, attributes: str) -> None:
        is_header = name in (_HEADERS_IN_TEXT if self._in_text else _HEADERS)
        self._header = name if is_header and opens else ""
        self._goes_on = not is_header and name not in _BLOCKS
        if not self._goes_on:
            self._in_headline = opens and name in _HEADLINES
        if name == "TEXT":
            self._in_text = opens
        elif name == "DOC" and opens:
            self.headers |= {
                key.upper(): value for key, value in re.findall(r'\b(\w+)="([^"]*)"', attributes)
            }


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
