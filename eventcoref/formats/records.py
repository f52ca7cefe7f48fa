"""A record of named fields (a JSON object, a row of a table, an item of a feed) as a document."""

import re
from collections.abc import Iterable
from typing import Any

from eventcoref.document import Document
from eventcoref.formats.dates import iso_day
from eventcoref.formats.source import Source

Record = dict[str, Any]

# Names as `plain_name` gives them, the likeliest first.
TEXT_NAMES = ("text", "content", "body", "fulltext", "articletext", "articlebody", "maintext", "article")
TEXT_NAMES += ("正文", "内容", "內容", "文本")
_ID_NAMES = ("id", "docid", "documentid", "articleid", "编号", "編號")
_TITLE_NAMES = ("title", "headline", "标题", "標題")
DATE_NAMES = ("date", "published", "publishedat", "pubdate", "publishdate", "publisheddate", "datepublished")
DATE_NAMES += ("datepublish", "publicationdate", "publishtime", "datetime", "日期", "发布时间", "發布時間")
_LANGUAGES = {"zh": "zh", "zho": "zh", "cmn": "zh", "cn": "zh", "chinese": "zh", "中文": "zh"}
_LANGUAGES |= {"en": "en", "eng": "en", "english": "en"}
WRITTEN_DATE = "date_text"


class RecordError(Exception):
    """What is wrong with one record. Whoever catches it adds the file and the place."""


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def find_key(keys: Iterable[str], names: Iterable[str]) -> str | None:
    """The key that has the first of these names, whatever its case and punctuation."""
    plain = {plain_name(key): key for key in reversed(list(keys))}
    return next((plain[name] for name in names if name in plain), None)


def text_key(keys: Iterable[str], wanted: str | None) -> str:
    """The key that holds the text."""
    keys = list(keys)
    names = [plain_name(wanted)] if wanted else TEXT_NAMES
    if (key := (wanted or "text") if (wanted or "text") in keys else find_key(keys, names)) is None:
        known = ", ".join(repr(name[:30]) for name in keys[:12]) or "none"
        raise RecordError(
            f"has no field {wanted or 'text'!r}; name the text's with --text-field (it has {known})"
        )
    return key


def to_document(record: Record, source: Source, default_id: str, *, with_title: bool = True) -> Document:
    """Take the text, id, language and date from a record, and keep its other fields as they are."""
    fields = dict(record)
    key = text_key(fields, source.options.text_field)
    text = fields.pop(key)
    if isinstance(text, list) and all(isinstance(paragraph, str) for paragraph in text):
        text = "\n\n".join(text)
    if not isinstance(text, str):
        raise RecordError(
            f"the text in {key!r} must be a string, not {'null' if text is None else 'a ' + type(text).__name__}"
        )
    document = Document(text, default_id, fields=fields)
    if (id_key := find_key(fields, _ID_NAMES)) and isinstance(fields[id_key], str | int):
        document.id = str(fields.pop(id_key) if id_key == "id" else fields[id_key]).strip() or default_id
    stated = fields.get("language")
    if isinstance(stated, str) and (code := _LANGUAGES.get(re.split("[-_]", stated.strip().lower())[0])):
        document.language = code
        del fields["language"]
    _take_date(document, source)
    if with_title and (title_key := find_key(fields, _TITLE_NAMES)) and isinstance(fields[title_key], str):
        document.text = headed(fields[title_key], text)
    return document


def headed(title: str, body: str) -> str:
    """The text with its headline as a first paragraph, unless it opens with that already."""
    title = title.strip()
    opening = body.lstrip()[: 2 * len(title)]
    if "".join(opening.split()).startswith("".join(title.split())):
        return body
    return f"{title}\n\n{body}" if body.strip() else title


def _take_date(document: Document, source: Source) -> None:
    fields = document.fields
    if (key := find_key(fields, DATE_NAMES)) is None:
        return
    written = fields.pop(key) if key == "date" else fields[key]
    if written is None or written == "":
        return
    document.date = iso_day(str(written))
    if document.date is None:
        source.report.add("unclear dates not used (write them as in 2031-03-04)")
    if key == "date" and written != document.date:
        fields[WRITTEN_DATE] = written
