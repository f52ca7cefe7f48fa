"""The source files of Rich ERE and KBP. Offsets count tags, so the text is the file as it stands."""

import re
from collections.abc import Iterator

from eventcoref.document import Document, Span
from eventcoref.formats import sgm
from eventcoref.formats.dates import iso_day
from eventcoref.formats.source import Source
from eventcoref.formats.spans import REFERENCE

_TAG = re.compile(r"<(?:(?P<closing>/?)(?P<name>[A-Za-z][\w:.-]*+)(?:\"[^\"<]*+\"|[^<>])*+|[!?][^<>]*+)>")
_HEADERS = {"docid", "doctype", "date_time", "datetime", "author", "dateline"}
_DATE = re.compile(r'(?i)(?:<date_?time>|\bdatetime=")\s*([^<"]*)')


def read(source: Source) -> Iterator[Document]:
    if source.text.count("<DOC ") > 1:  # Gigaword's files hold many articles, with ids like KBP's
        yield from sgm.read(source)
    else:
        yield parse(source.text, source.stem)


def parse(text: str, id: str, with_quotes: bool = False) -> Document:
    """A document whose prose lies between the tags. Quoted posts repeat others, and KBP leaves them out."""
    prose = tuple(span for span, is_quoted in stretches(text) if with_quotes or not is_quoted)
    date = iso_day(found[1]) if (found := _DATE.search(text)) else None
    return Document(text, id, date=date, prose=prose, escaped=re.search(REFERENCE, text) is not None)


def stretches(text: str) -> Iterator[tuple[Span, bool]]:
    """The runs of words between tags, headers aside, each with whether it lies in a quote."""
    position, depth, in_header = 0, 0, False
    for tag in [*_TAG.finditer(text), None]:
        piece = text[position : tag.start() if tag else None]
        if piece.strip() and not in_header:
            start = position + len(piece) - len(piece.lstrip())
            yield (start, start + len(piece.strip())), depth > 0
        if tag:
            name, opens = (tag["name"] or "").lower(), not tag["closing"]
            position, in_header = tag.end(), opens and name in _HEADERS
            if name == "quote" and not tag[0].endswith("/>"):
                depth = depth + 1 if opens else max(0, depth - 1)
