"""Read JSON: ours, with labels, or anyone's records with a text field. One a line, or one object or array."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import orjson

from eventcoref.document import Document
from eventcoref.errors import InputError
from eventcoref.formats.ace_layout import arrange
from eventcoref.formats.json_keys import DOCUMENT_KEYS, LISTS, VERSION, VERSION_KEY
from eventcoref.formats.json_labels import LabelReader, optional, own_fields
from eventcoref.formats.records import Record, RecordError, to_document
from eventcoref.formats.source import MAX_BYTES, Source

__all__ = ["arrange", "read"]

MAX_DEPTH = 200  # what is read must be writable, and orjson writes 255 levels
_LABEL_KEYS = (*LISTS.values(), "events")


def read(source: Source) -> Iterator[Document]:
    for place, default_id, value in _values(source):
        try:
            yield _document(value, source, default_id)
        except RecordError as error:
            source.reject(InputError(f"{source.name}{place}: {error}"))


def _values(source: Source) -> Iterator[tuple[str, str, Any]]:
    """Each record, with its place for messages and its id if it should have none."""
    lines = ((number, line) for number, line in enumerate(source.lines(), 1) if not line.isspace())
    first = list(islice(lines, 2))
    if not first:
        return
    if len(first) == 2 and _is_one_a_line(first[0][1].strip(), first[1][1].rstrip()):
        for number, line in chain(first, lines):
            try:
                yield f", line {number}", f"{source.stem}-{number}", orjson.loads(line)
            except orjson.JSONDecodeError as error:
                source.reject(source.error(_explain(error), number))
        return
    pieces, size, last = [], 0, 0
    for number, line in chain(first, lines):
        pieces.append("\n" * (number - last - 1) + line)
        size, last = size + len(line), number
        if size > MAX_BYTES:
            raise source.error(f"is over {MAX_BYTES // 10**6} MB; save it as JSON lines, one document a line")
    try:
        whole = orjson.loads("".join(pieces))
    except orjson.JSONDecodeError as error:
        raise source.error(_explain(error), error.lineno) from None
    if isinstance(whole, list):
        yield from ((f", item {n}", f"{source.stem}-{n}", item) for n, item in enumerate(whole, 1))
    else:
        yield "", source.stem, whole


def _is_one_a_line(first: str, second: str) -> bool:
    """Either of the first two lines may be the damaged one."""
    whole_second = second.startswith("{") and second.endswith("}")
    return (first.startswith("{") and first.endswith("}")) or (whole_second and not first.startswith("["))


def _explain(error: json.JSONDecodeError) -> str:
    if "depth" in error.msg or "recursion" in error.msg:
        return f"is nested more than {MAX_DEPTH} deep, which is the limit"
    if "surrogates not allowed" in error.msg:
        return "has bytes in another encoding than the lines before it; save the file as UTF-8"
    return f"is not valid JSON ({error.msg}, at column {error.colno})"


def _document(record: Any, source: Source, default_id: str) -> Document:
    if not isinstance(record, dict):
        raise RecordError('must be an object, such as {"text": "..."}')
    if VERSION_KEY in record:
        document, labels = _ours(record), record
    else:
        labels = {key: value for key, value in record.items() if _is_ours(key, value)}
        rest = {key: value for key, value in record.items() if key not in labels}
        # A headline put before the text would shift the record's offsets.
        document = to_document(rest, source, default_id, with_title=not labels)
        if labels and isinstance(document.fields.get("story"), str | int):
            document.story = str(document.fields.pop("story"))
    _check_depth(document.fields)
    document.escaped = bool(optional(labels, "escaped", bool))
    LabelReader(document, source.report).read(labels)
    return document


def _ours(record: Record) -> Document:
    if record[VERSION_KEY] not in range(1, VERSION + 1):
        raise RecordError(f"is in a later format than this eventcoref reads ({VERSION}); upgrade eventcoref")
    if optional(record, "text", str) is None:
        raise RecordError('has no "text"')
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


def _check_depth(fields: Record) -> None:
    level: list[Any] = [fields]
    for _ in range(MAX_DEPTH):
        inner = (value.values() if isinstance(value, dict) else value for value in level)
        level = [value for values in inner for value in values if isinstance(value, dict | list)]
        if not level:
            return
    raise RecordError(f"is nested more than {MAX_DEPTH} deep, which is the limit")
