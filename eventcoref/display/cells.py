"""Text in a terminal's grid: what is safe to print, how wide it is, and tables."""

import re
from collections.abc import Iterable, Sequence
from unicodedata import category, east_asian_width

# Controls, and the marks that reorder or hide text. Joiners stay: scripts and emoji need them.
_UNSAFE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f"
    "\ud800-\udfff\ufeff\ufff9-\ufffb\U000e0000-\U000e007f]"
)
_BREAKS = re.compile("[\t-\r\x85\u2028\u2029]")
_NUMBER = re.compile(r"[-+−±]?\.?\d[\d,.]*(?:%|\s*[±(\[*].*)?|[-–—]?")


def one_line(text: str) -> str:
    """Drop what would drive a terminal or reorder its text, and turn line breaks into spaces."""
    return text if text.isprintable() else _BREAKS.sub(" ", _UNSAFE.sub("", text))


class _Widths(dict[str, int]):
    def __missing__(self, character: str) -> int:
        combines = category(character) in ("Mn", "Me", "Cf")
        self[character] = 0 if combines else 2 if east_asian_width(character) in "WF" else 1
        return self[character]


_WIDTHS = _Widths()


def width_of(text: str) -> int:
    """The number of columns that a text takes."""
    return len(text) if text.isascii() else sum(map(_WIDTHS.__getitem__, text))


def fitting(text: str, columns: int) -> int:
    """How many of a text's first characters fit in so many columns."""
    if text.isascii():
        return max(0, min(len(text), columns))
    for count, character in enumerate(text):
        columns -= _WIDTHS[character]
        if columns < 0:
            return count
    return len(text)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Lay out cells under a ruled header, with columns of numbers flush right. Ends with a line break."""
    lines = [[one_line(cell) for cell in row] for row in (header, *rows)]
    columns = []
    for cells in zip(*lines, strict=True):
        width = max(map(width_of, cells))
        numeric = all(_NUMBER.fullmatch(cell) for cell in cells[1:])
        gaps = ((cell, " " * (width - width_of(cell))) for cell in (cells[0], "-" * width, *cells[1:]))
        columns.append([gap + cell if numeric else cell + gap for cell, gap in gaps])
    return "".join("  ".join(line).rstrip() + "\n" for line in zip(*columns, strict=True))
