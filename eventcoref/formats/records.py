"""A record of named fields (a JSON object, a row of a table, an item of a feed) as a document."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from eventcoref.document import Document
from eventcoref.errors import InputError
from eventcoref.formats.dates import iso_day
from eventcoref.formats.paragraphs import lay_out
from eventcoref.formats.source import Source
from eventcoref.writing_systems import script_contradicts

Record = dict[str, Any]

# Names as `plain_name` gives them, the likeliest first.
TEXT_NAMES = (
    *("text", "content", "body", "fulltext", "articletext", "articlebody", "maintext", "article"),
    *("正文", "内容", "內容", "文本"),
)
ID_NAMES = ("id", "docid", "documentid", "articleid", "编号", "編號")
TITLE_NAMES = ("title", "headline", "标题", "標題")
URL_NAMES = ("url", "link", "链接", "网址", "連結", "網址")
DATE_NAMES = (
    *("date", "published", "publishedat", "pubdate", "publishdate", "publisheddate", "datepublished"),
    *("datepublish", "publicationdate", "publishtime", "datetime", "日期", "发布时间", "發布時間"),
)
WRITTEN_DATE = "date_text"
SURROGATE = "[\ud800-\udfff]"
_LANGUAGES = {"zh": "zh", "zho": "zh", "cmn": "zh", "cn": "zh", "chinese": "zh", "中文": "zh"}
_LANGUAGES |= {"en": "en", "eng": "en", "english": "en"}
# An article's body as a site stores it. A text that only mentions a tag stays as it is.
_MARKED_UP = re.compile(
    r"(?is)\s*+(?:<!--.*?-->\s*+)*+<(?:!doctype html|html|body|article|section|div|figure|h[1-6]|p)[\s>].*</"
)


class RecordError(Exception):
    """What is wrong with one record. Whoever catches it adds the file and the place."""


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def find_key(keys: Iterable[str], names: Iterable[str]) -> str | None:
    """The key that has the first of these names, whatever its case and punctuation."""
    keys = list(keys)
    plain = {plain_name(key): key for key in reversed(keys)} | {key: key for key in keys}
    return next((plain[name] for name in names if name in plain), None)


def text_key(keys: Iterable[str], wanted: str | None) -> str:
    """The key that holds the text."""
    keys = list(keys)
    if (key := find_key(keys, (wanted, plain_name(wanted) or wanted) if wanted else TEXT_NAMES)) is None:
        known = ", ".join(repr(name[:30]) for name in keys[:12]) or "none"
        raise RecordError(
            f"has no field {wanted or 'text'!r} (it has {known}); name the right one with --text-field"
        )
    return key


def check_encoding(line: str) -> None:
    """Refuse a streamed line that had bytes outside the file's encoding."""
    if not line.isascii() and re.search(SURROGATE, line):
        raise RecordError("is in another encoding than the lines before it; save the whole file as UTF-8")


def to_document(record: Record, source: Source, default_id: str, *, has_offsets: bool = False) -> Document:
    """A record's text, under its title. With `has_offsets` the text must stay as it is, and gets no title."""
    fields = dict(record)
    key = text_key(fields, source.options.text_field)
    text = fields.pop(key)
    body = text if isinstance(text, list) else [text]
    if not all(isinstance(paragraph, str) for paragraph in body):
        raise RecordError(f"has no text in {key!r}, which must be a string or a list of paragraphs")
    title = None if has_offsets else fields.get(find_key(fields, TITLE_NAMES) or "title")
    if not has_offsets and len(body) == 1 and _MARKED_UP.match(body[0]):
        body = _without_markup(body[0], key)
    document = describe(fields, source, default_id)
    lay_out(document, title if isinstance(title, str) else "", body)
    check_language(document, source)
    return document


def _without_markup(markup: str, key: str) -> list[str]:
    from eventcoref.formats.webpage import fragment_paragraphs

    try:
        return fragment_paragraphs(markup, f"its HTML in {key!r}")
    except InputError as error:
        raise RecordError(str(error)) from None


def check_language(document: Document, source: Source) -> None:
    """Sites often state one language for all that they publish, so the text has the last word."""
    if document.language and script_contradicts(document.text, document.language):
        document.language = None
        source.report.add("stated languages not used, the text being in another script")


def describe(record: Record, source: Source, default_id: str) -> Document:
    """A document, as yet without text, with the record's id, language, date and other fields."""
    fields = dict(record)
    document = Document("", default_id, fields=fields)
    if (key := find_key(fields, ID_NAMES)) and isinstance(fields[key], str | int | None):
        stated_id = fields.pop(key) if key == "id" else fields[key]
        document.id = ("" if stated_id is None else str(stated_id).strip()) or default_id
    stated = fields.get("language")
    if isinstance(stated, str) and (code := _LANGUAGES.get(re.split("[-_]", stated.strip().lower())[0])):
        document.language = code
    if "language" in fields and (document.language or not stated):
        del fields["language"]
    if key := find_key(fields, DATE_NAMES):
        _take_date(document, key, source)
    return document


def _take_date(document: Document, key: str, source: Source) -> None:
    written = document.fields.pop(key) if key == "date" else document.fields[key]
    if written is None or written == "":
        return
    document.date = iso_day(str(written))
    if document.date is None:
        source.report.add("unclear dates not used (write them as in 2031-03-04)")
    if key == "date" and written != document.date:
        document.fields[WRITTEN_DATE] = written
