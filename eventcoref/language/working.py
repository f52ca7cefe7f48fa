"""The working copy of a text: one spelling for all the ways in which it can be saved, with a map back."""

import html
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eventcoref.document import Document
from eventcoref.language.casing import restore_case
from eventcoref.language.characters import DROPPED, code_points, fold, standard_chinese, text_of
from eventcoref.language.lines import continued_lines, read_lines

Offsets = NDArray[np.int64]

_ESCAPE = re.compile(r"&(?:amp;){0,3}(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_ACCENTED = re.compile(r".[\u0300-\u036f\u3099\u309a]{1,8}")
_COMPATIBLE = re.compile(r"[\u2f00-\u2fd5\uf900-\ufb06]")  # radicals and ligatures, as text from a PDF has
_REPEATED = re.compile(r"[ \n][ \n]+|``|''|--+|——+|\.\.\.+|……+")
_SINGLE = {"`": '"', "'": '"', "-": "—", "—": "—", ".": "…", "…": "…"}


@dataclass(frozen=True, slots=True, eq=False)
class WorkingText:
    """A text to analyse. A line feed in it ends a paragraph, and no white space is doubled or at an edge."""

    text: str
    # For each character, the span of the original text that it stands for. Neither column ever decreases.
    origin_starts: Offsets
    origin_ends: Offsets

    def to_original(self, starts: ArrayLike, ends: ArrayLike) -> tuple[Offsets, Offsets]:
        """Spans of this text as spans of the original. An empty span stays empty."""
        left, right = np.asarray(starts, dtype=np.int64), np.asarray(ends, dtype=np.int64)
        if not self.text:
            return np.zeros_like(left), np.zeros_like(right)
        first = self.origin_starts.take(left, mode="clip")
        return first, np.where(right > left, self.origin_ends.take(right - 1, mode="clip"), first)

    def to_working(self, starts: ArrayLike, ends: ArrayLike) -> tuple[Offsets, Offsets]:
        """Spans of the original as spans of this text. One that lies wholly in dropped text becomes empty."""
        left, right = np.asarray(starts, dtype=np.int64), np.asarray(ends, dtype=np.int64)
        first = self.origin_ends.searchsorted(left, side="right")
        last = np.maximum(first, self.origin_starts.searchsorted(right, side="left"))
        return first, np.where(right > left, last, first)


def working_copy(document: Document, language: str) -> WorkingText:
    """The document's prose, with wrapping, escapes, width, quotes, script and lost case evened out."""
    working = _paragraphs(document, language)
    if "&" in working.text:
        working = _substitute(working, _ESCAPE, _unescape)
    if not working.text.isascii():
        working = _substitute(working, _ACCENTED, lambda match: unicodedata.normalize("NFC", match[0]))
        working = _substitute(working, _COMPATIBLE, lambda match: unicodedata.normalize("NFKC", match[0]))
    working = _substitute(_folded(working, language), _REPEATED, _single)
    working = _trimmed(working)
    return replace(working, text=(standard_chinese if language == "zh" else restore_case)(working.text))


def _paragraphs(document: Document, language: str) -> WorkingText:
    """The lines of the prose, each followed by a line feed, a space or nothing."""
    parts, reached = [], 0
    for start, end in [(0, len(document.text))] if document.prose is None else sorted(document.prose):
        parts.append((max(start, reached), end))
        reached = max(reached, end)
    lines = read_lines(document.text, parts)
    continued = continued_lines(lines, language)
    pieces, shifts, joints, length = [], [], [], 0
    for index, line in enumerate(lines):
        if index not in continued:
            joint = "\n"
        else:
            joint = "" if language == "zh" or (line.text[-1] == "-" and line.text[-2:-1].isalnum()) else " "
        pieces.append(line.text + joint)
        shifts.append(line.start - length)
        length += len(pieces[-1])
        if joint and line.gap > 1:
            joints.append(length - 1)
    starts = np.arange(length) + np.array(shifts, dtype=np.int64).repeat([len(piece) for piece in pieces])
    ends = starts + 1
    ends[joints] -= 1  # a part of the prose may end without a line end
    return WorkingText("".join(pieces), starts, ends)


def _folded(working: WorkingText, language: str) -> WorkingText:
    codes = fold(code_points(working.text), language)
    kept = codes != DROPPED
    if language == "zh":
        # Wrapping loses spaces and nothing tells where, so all go but those that part two numbers.
        is_digit = (codes >= ord("0")) & (codes <= ord("9"))
        is_idle = codes == ord(" ")
        is_idle[1:-1] &= ~(is_digit[:-2] & is_digit[2:])
        kept &= ~is_idle
    return WorkingText(text_of(codes[kept]), working.origin_starts[kept], working.origin_ends[kept])


def _trimmed(working: WorkingText) -> WorkingText:
    text = working.text.strip(" \n")
    start = working.text.index(text[:1])
    kept = slice(start, start + len(text))
    return WorkingText(text, working.origin_starts[kept], working.origin_ends[kept])


def _substitute(
    working: WorkingText, pattern: re.Pattern[str], change: Callable[[re.Match[str]], str]
) -> WorkingText:
    """Like `pattern.sub`; each new character stands for all that its match stood for."""
    edits = []

    def record(match: re.Match[str]) -> str:
        new = change(match)
        if new != match[0]:
            edits.append((*match.span(), len(new)))
        return new

    text = pattern.sub(record, working.text)
    if not edits:
        return working
    copies, ends = np.ones(len(working.text), dtype=np.int64), working.origin_ends.copy()
    for start, end, length in edits:
        copies[start:end] = 0
        copies[start], ends[start] = length, ends[end - 1]
    return WorkingText(text, working.origin_starts.repeat(copies), ends.repeat(copies))


def _unescape(match: re.Match[str]) -> str:
    plain = html.unescape(f"&{match[1]};")
    # `unescape` would also read the start of an unknown name, as in "&notes;".
    return match[0] if len(plain) > 2 else plain.replace("\n", " ")


def _single(match: re.Match[str]) -> str:
    return "\n" if "\n" in match[0] else _SINGLE.get(match[0][0], " ")
