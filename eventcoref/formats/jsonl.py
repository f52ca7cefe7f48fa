"""Read JSON: ours, with labels, or anyone's records with a text field. One a line, or one object or array."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import msgspec

from eventcoref.document import Document
from eventcoref.errors import InputError
from eventcoref.formats.ace_layout import arrange
from eventcoref.formats.json_keys import DOCUMENT_KEYS, LISTS, VERSION, VERSION_KEY
from eventcoref.formats.json_labels import LabelReader, optional, own_fields
from eventcoref.formats.json_usual import UsualLine
from eventcoref.formats.records import (
    SURROGATE,
    TEXT_NAMES,
    Record,
    RecordError,
    check_encoding,
    find_key,
    to_document,
)
from eventcoref.formats.source import MAX_BYTES, Source

__all__ = ["arrange", "read"]

MAX_DEPTH = 200  # what is read must be writable, and orjson writes 255 levels
_TOO_DEEP = f"is nested more than {MAX_DEPTH} deep, which is the limit"
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_UNUSUAL = (msgspec.DecodeError, ValueError, RecursionError, RecordError)
_LABEL_KEYS = (*LISTS.values(), "events")


def read(source: Source) -> Iterator[Document]:
    for place, default_id, value in _values(source):
        try:
            yield value if isinstance(value, Document) else _document(value, source, default_id)
        except RecordError as error:
            source.reject(InputError(f"{source.name}{place}: {error}"))


def _values(source: Source) -> Iterator[tuple[str, str, Any]]:
    """Each record or ready document, with its place for messages and its id if it should have none."""
    lines = source.numbered_lines()
    first = list(islice(lines, 2))
    if len(first) == 2 and _is_one_a_line(first[0][1].strip(), first[1][1].rstrip()):
        for number, line in chain(first, lines):
            default_id = f"{source.stem}-{number}"
            try:
                values = _usual(line, source, default_id) or _parse(line.rstrip(), number, source)
            except InputError as error:
                source.reject(error)
            else:
                yield from ((f", line {number}", default_id, value) for value in values)
        return
    values = _parse(_joined(chain(first, lines), source), 1, source)
    if len(values) == 1 and (listed := _listed(values[0], source)) is not None:
        values = listed
    elif len(values) == 1:
        yield "", source.stem, values[0]
        return
    yield from ((f", item {n}", f"{source.stem}-{n}", value) for n, value in enumerate(values, 1))


def _usual(line: str, source: Source, default_id: str) -> list[Document]:
    """The document on a line that is just as eventcoref writes it, and none for any other line."""
    try:
        usual = UsualLine(line)
        document = _document(usual.record, source, default_id)
        usual.add_labels(document)
    except _UNUSUAL:
        return []
    return [document]


def _is_one_a_line(first: str, second: str) -> bool:
    """Either of the first two lines may be the damaged one."""
    whole_second = second.startswith("{") and second.endswith("}")
    return (first.startswith("{") and first.endswith("}")) or (whole_second and not first.endswith("["))


def _joined(lines: Iterator[tuple[int, str]], source: Source) -> str:
    pieces, size, last = [], 0, 0
    for number, line in lines:
        pieces.append("\n" * (number - last - 1) + line)
        size, last = size + len(line), number
        if size > MAX_BYTES:
            raise source.error(f"is over {MAX_BYTES // 10**6} MB; save it as JSON lines, one document a line")
    return "".join(pieces)


def _parse(text: str, line: int, source: Source) -> list[Any]:
    """The values that follow each other in a text. NaN, which Python and pandas write, counts as null."""
    with suppress(*_UNUSUAL):  # msgspec is quick, but takes only one value of strict JSON
        return [msgspec.json.decode(text)]
    values, position = [], 0
    try:
        check_encoding(text)
        while start := _NOT_SPACE.search(text, position):
            value, position = _DECODER.raw_decode(text, start.start())
            values.append(value)
        if re.search(r"\\u[dD][89a-fA-F]", text):
            # Half an emoji, left by cutting a text short, can't be written in any encoding.
            mended, count = re.subn(SURROGATE, "\ufffd", json.dumps(values, ensure_ascii=False))
            source.report.add("broken characters replaced by U+FFFD", count)
            values = json.loads(mended)
    except json.JSONDecodeError as error:
        cause = f"is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
        raise source.error(cause, line + error.lineno - 1) from None
    except RecursionError:
        raise source.error(_TOO_DEEP, line) from None
    except RecordError as error:
        raise source.error(str(error), line) from None
    except ValueError:
        raise source.error("has a number with thousands of digits; put it in quotes", line) from None
    return values


def _listed(value: Any, source: Source) -> list[Any] | None:
    """The records of an array, or of a web service's answer such as {"status": "ok", "articles": [...]}."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else None
    if find_key(value, (source.options.text_field or "text", *TEXT_NAMES, *_LABEL_KEYS)):
        return None
    lists = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
    return lists[0] if len(lists) == 1 else None


def _document(record: Any, source: Source, default_id: str) -> Document:
    if not isinstance(record, dict):
        raise RecordError('must be an object, such as {"text": "..."}')
    _check_depth(record)
    if VERSION_KEY in record:
        document, labels = _ours(record), record
        document.id = document.id or default_id
    else:
        labels = {key: value for key, value in record.items() if _is_ours(key, value)}
        rest = {key: value for key, value in record.items() if key not in labels}
        # A headline put before the text would shift the record's offsets.
        document = to_document(rest, source, default_id, has_offsets=bool(labels))
        if labels and isinstance(document.fields.get("story"), str | int):
            document.story = str(document.fields.pop("story"))
    document.escaped = bool(optional(labels, "escaped", bool))
    LabelReader(document, source.report).read(labels)
    return document


def _ours(record: Record) -> Document:
    if record[VERSION_KEY] not in range(1, VERSION + 1):
        raise RecordError(f"is in a later format than this eventcoref reads ({VERSION}); upgrade eventcoref")
    if not isinstance(record.get("text"), str):
        raise RecordError('needs a "text" that is a string')
    return Document(
        record["text"],
        optional(record, "id", str) or "",
        optional(record, "language", str),
        optional(record, "date", str),
        story=optional(record, "story", str),
        fields=own_fields(record, DOCUMENT_KEYS),
    )


def _is_ours(key: str, value: Any) -> bool:
    """Whether a key means here what it means in our JSON. Others use "entities" and "regions" too."""
    if not isinstance(value, list):
        return key == "escaped" and isinstance(value, bool)
    if key in _LABEL_KEYS:
        return not value or any(
            isinstance(item, dict) and item.keys() & {"mentions", "start"} for item in value
        )
    return key in ("layers", "prose") or (key == "regions" and any(isinstance(item, list) for item in value))


def _check_depth(record: Record) -> None:
    level: list[Any] = [record]
    for _ in range(MAX_DEPTH):
        inner = (value.values() if isinstance(value, dict) else value for value in level)
        level = [value for values in inner for value in values if type(value) in (dict, list)]
        if not level:
            return
    raise RecordError(_TOO_DEEP)
