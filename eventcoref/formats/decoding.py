"""Bytes to text. Line ends are left alone, because offsets count them."""

import math
from typing import TYPE_CHECKING

from eventcoref.errors import InputError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# Offered every encoding, the library misreads Windows-1252 and short Chinese texts.
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "cp1252"]


def best_reading(data: bytes, name: str) -> "CharsetMatch":
    from charset_normalizer import from_bytes

    found = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    # Valid UTF-8 is never so by chance, yet the library may find it too messy, or rank Windows-1252 above it.
    readings = [reading for reading in found if reading.chaos < 1 or "utf_8" in reading.could_be_from_charset]
    match = min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset, default=None)
    if match is None or "\0" in str(match):
        cause = "holds NUL bytes, so it is not text" if b"\0" in data else "is cut short, or is not text"
        raise InputError(f"{name}: {cause} in UTF-8, UTF-16, GB18030, Big5 or Windows-1252; save it as UTF-8")
    return match


def decode(data: bytes, name: str) -> str:
    """A file's text, without its byte order mark."""
    return str(best_reading(data, name)).removeprefix("\ufeff")
