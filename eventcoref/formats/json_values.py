"""Take values of a known type from a corpus's JSON, with a plain message where they are of another."""

from typing import Any, TypeVar

import orjson

Value = TypeVar("Value")

_NAMES = {str: "text", int: "a whole number", list: "a list", dict: "an object"}


class ShapeError(Exception):
    """A record is not built as its corpus builds them. The reader adds the file and line."""


def parse(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise ShapeError(f"is not valid JSON ({error.msg})") from None


def take(record: Any, key: str, kind: type[Value], default: Value | None = None) -> Value:
    """The value of a key, which may be absent only if there is a default."""
    value = record.get(key, default) if isinstance(record, dict) else None
    if not isinstance(value, kind):
        raise ShapeError(f'a record needs the key "{key}", holding {_NAMES[kind]}')
    return value
