"""Folds that give one character for one character, or none: width, spaces, quotes and Chinese script."""

import re
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

DROPPED = 0  # what `fold` gives for a character that says nothing


def _between(first: int, last: int) -> str:
    return "".join(map(chr, range(first, last + 1)))


_SPACES = " \t\n\v\f\r\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + _between(0x2000, 0x200A)
_INVISIBLE = "".join(
    _between(first, last)
    for first, last in [
        (0x00, 0x08),
        (0x0E, 0x1B),
        (0x7F, 0x84),
        (0x86, 0x9F),
        (0xAD, 0xAD),
        (0x200B, 0x200F),
        (0x202A, 0x202E),
        (0x2060, 0x2069),
        (0xFE00, 0xFE0F),
        (0xFEFF, 0xFEFF),
    ]
)
BLANKS = _SPACES + _INVISIBLE

_LOOKALIKES = {
    " ": _SPACES,
    '"': "“”„‟«»「」〝〞｢｣﹁﹂",
    "'": "‘’‚‛ʼ´『』﹃﹄",
    "-": "‐‑‒–−﹣",
    "—": "―─︱",
    "·": "‧・•∙･",
    "…": "⋯",
    "。": "｡",
    "、": "､﹑",
    ",": "﹐",
    ";": "﹔",
    ":": "﹕︰",
    "〇": "○",
}
_CHINESE_MARKS = {",": "，", ";": "；", ":": "：", "?": "？", "!": "！", "(": "（", ")": "）"}
_MARK_IN_NUMBER = re.compile(r"，(?<=[0-9]，)(?=[0-9]{3}(?![0-9]))|：(?<=[0-9]：)(?=[0-9])")
_NARROW_STOP = re.compile(r"\.(?<=[一-鿿]\.)(?![A-Za-z])")
_DOT_IN_NAME = re.compile(r"\.(?<=[一-鿿]\.)(?=[一-鿿])")


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")


def text_of(codes: NDArray[np.uint32]) -> str:
    return codes.astype("<u4", copy=False).tobytes().decode("utf-32-le")


def fold(codes: NDArray[np.uint32], language: str) -> NDArray[np.uint32]:
    """Give each character its plain form. Line feeds stay; Chinese keeps its wide punctuation."""
    return np.where(codes > 0xFFFF, codes, _fold_table(language).take(codes, mode="clip"))


@cache
def _fold_table(language: str) -> NDArray[np.uint32]:
    table = np.arange(0x10000, dtype=np.uint32)
    table[0xFF01:0xFF5F] -= 0xFEE0
    table[0xD800:0xE000] = 0xFFFD
    table[code_points(_INVISIBLE)] = DROPPED
    for plain, others in _LOOKALIKES.items():
        table[code_points(others)] = ord(plain)
    table[ord("\n")] = ord("\n")
    if language == "zh":
        for narrow, wide in _CHINESE_MARKS.items():
            table[table == ord(narrow)] = ord(wide)
    return table


def standard_chinese(text: str) -> str:
    """Folded Chinese in simplified script, with narrow marks inside numbers. The length stays the same."""
    for converter in _converters():
        converted = converter.convert(text)
        if len(converted) == len(text):
            text = converted
    # Taiwan's table reads the simplified 么 as a variant of 幺.
    text = text.replace("幺", "么")
    # After a Chinese character, a narrow dot parts a foreign name, unless the text has no other full stop.
    text = _DOT_IN_NAME.sub("·", text) if "。" in text else _NARROW_STOP.sub("。", text)
    return _MARK_IN_NUMBER.sub(lambda mark: "," if mark[0] == "，" else ":", text)


@cache
def _converters() -> tuple[Any, ...]:
    from opencc import OpenCC

    return OpenCC("tw2s"), OpenCC("hk2s")
