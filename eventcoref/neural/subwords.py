"""A document as an encoder reads it: subwords, packed by whole sentences into segments."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eventcoref.document import Document, EventMention, Mention
from eventcoref.language.sentences import sentence_spans
from eventcoref.language.working import working_copy

Integers = NDArray[np.int64]

_CHINESE_UNIT = re.compile(r"[A-Za-z]+|[0-9]+|\S")
_INSIDE_WORD = re.compile(r"(?<=[^\W\d_])(?=[^\W\d_])")
# For characters that BERT's Chinese vocabulary lacks.
_STAND_INS = {"—": "-", "…": "⋯", **{chr(code): chr(code).lower() for code in range(ord("A"), ord("Z") + 1)}}


@dataclass(eq=False)
class Subwords:
    """One column for each property. Offsets are into the original text, and no sentence crosses segments."""

    ids: Integers
    starts: Integers
    ends: Integers
    sentences: Integers
    opens_word: NDArray[np.bool_]  # with one more entry, for the end of the text
    bounds: list[int]  # where each segment starts, and where the last ends
    working_text: str
    working_spans: Integers  # the start and end of each subword in it

    def words(self, first: int, last: int) -> str:
        """A span as the working copy spells it."""
        return self.working_text[self.working_spans[first, 0] : self.working_spans[last, 1]]

    def segments(self) -> list["Segment"]:
        return [Segment(self, start, end) for start, end in pairwise(self.bounds)]

    def segment_of(self, subword: int) -> int:
        return bisect_right(self.bounds, subword) - 1

    def cover(self, mentions: Sequence[Mention | EventMention]) -> list[tuple[int, int]]:
        """The first and last subword of each mention, within one segment. Unread text gets the nearest."""
        firsts = self.ends.searchsorted([m.start for m in mentions], side="right").clip(max=len(self.ids) - 1)
        lasts = self.starts.searchsorted([m.end for m in mentions]) - 1
        limits = np.take(self.bounds, np.searchsorted(self.bounds, firsts, side="right")) - 1
        return list(zip(firsts.tolist(), lasts.clip(firsts, limits).tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class Segment:
    """What the encoder reads at once."""

    subwords: Subwords
    start: int
    end: int

    def __len__(self) -> int:
        return self.end - self.start

    @property
    def ids(self) -> Integers:
        return self.subwords.ids[self.start : self.end]

    def spans(self, width: int) -> tuple[Integers, Integers]:
        """The first and last subword of each run of whole words, up to a width, within a sentence."""
        text = self.subwords
        firsts = np.arange(self.start, self.end).repeat(width)
        lasts = firsts + np.tile(np.arange(width), len(self))
        firsts, lasts = firsts[lasts < self.end], lasts[lasts < self.end]
        fits = text.opens_word[firsts] & text.opens_word[lasts + 1] & (text.starts[firsts] < text.ends[lasts])
        fits &= text.sentences[firsts] == text.sentences[lasts]
        return firsts[fits], lasts[fits]


class Splitter:
    """Turns documents into subwords. Chinese goes by characters, whatever the encoder's vocabulary joins."""

    def __init__(self, tokenizer: Any, language: str, segment_length: int) -> None:
        self.language = language
        self._room = segment_length - 2  # the encoder wants a mark at each end
        self._filler = tokenizer.sep_token_id
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a text is only text
        unknown = (character for character in _STAND_INS if self._tokenizer.token_to_id(character) is None)
        self._stand_ins = {ord(character): _STAND_INS[character] for character in unknown}

    def __call__(self, document: Document) -> Subwords:
        working = working_copy(document, self.language)
        rows: list[tuple[int, int, int]] = []
        lengths = []
        for start, end in sentence_spans(working.text, self.language):
            found = [row for row in self._split(working.text, start, end) if row[1] < row[2]]
            rows += found
            lengths += [len(found[cut : cut + self._room]) for cut in range(0, len(found), self._room)]
        if not rows:  # given mentions still need something to stand on
            rows, lengths = [(self._filler, 0, 0)], [1]
        table = np.array(rows, dtype=np.int64)
        ids, starts, ends = table.T
        opens_word = np.ones(len(ids) + 1, dtype=bool)
        opens_word[1:-1] = starts[1:] >= ends[:-1]  # one character can be several subwords
        if self.language != "zh":
            opens_word[:-1] &= [not _INSIDE_WORD.match(working.text, start) for start in starts.tolist()]
        sentences = np.arange(len(lengths)).repeat(lengths)
        bounds = _pack(lengths, self._room)
        original = working.to_original(starts, ends)
        return Subwords(ids, *original, sentences, opens_word, bounds, working.text, table[:, 1:])

    def _split(self, text: str, start: int, end: int) -> list[tuple[int, int, int]]:
        """The id, start and end of each subword of a sentence."""
        sentence = text[start:end]
        if self.language == "zh":
            units = list(_CHINESE_UNIT.finditer(sentence.translate(self._stand_ins)))
            encoding = self._tokenizer.encode(
                [u[0] for u in units], is_pretokenized=True, add_special_tokens=False
            )
            shifts = [start + units[unit].start() for unit in encoding.word_ids]
        else:
            # Without a space before it, a byte-pair vocabulary takes the first word for the end of one.
            encoding = self._tokenizer.encode(" " + sentence, add_special_tokens=False)
            shifts = [start - 1] * len(encoding)
        rows = []
        for subword, shift, (left, right) in zip(encoding.ids, shifts, encoding.offsets, strict=True):
            first = max(start, shift + left)
            rows.append((subword, first + (text[first : first + 1] == " "), shift + right))
        return rows


def _pack(lengths: list[int], room: int) -> list[int]:
    """Bounds for as few segments as will hold the sentences, and as even: a short one has little context."""

    def bounds(limit: int) -> list[int]:
        cuts, position = [0], 0
        for length in lengths:
            if position + length - cuts[-1] > limit:
                cuts.append(position)
            position += length
        return [*cuts, position]

    limits, fewest = range(max(lengths), room + 1), len(bounds(room))
    return bounds(limits[bisect_left(limits, True, key=lambda limit: len(bounds(limit)) <= fewest)])
