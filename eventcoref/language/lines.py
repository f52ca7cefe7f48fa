"""Tell the line ends that close a paragraph from those left by hard wrapping."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

from eventcoref.document import Span
from eventcoref.language.characters import BLANKS
from eventcoref.language.lexicon import english_lexicon
from eventcoref.language.sentences import OPENERS

WIDEST_WRAP = 160
APART = 1_000  # the gap after the last line of a part of the prose

_LONG_HEADLINE = 60
_LEADING_ON = (",", " the", " a", " an", " of", " and", " from", " with", " Mr", " Mrs")
_CLOSERS = "\"'”’」』＂＇"
_STOPS = frozenset(".!?:)]…。！？：）】．｡")
# What a wrapper would have had to fit on the line before.
_FIRST_UNIT = {
    "en": re.compile(r"\S{0,160}"),
    "zh": re.compile(r"\S{1,12}(?= )|[“‘「『（《]?(?:[!-~]{1,40}|.)[，。、；：！？”’」』）》]{0,3}"),
}
_GLOSS_END = re.compile("[A-Za-z]）")
_LATIN_PAIR = re.compile("[A-Za-z]{2}")  # a name in Latin letters, cut at a space
_CAPITALIZED = re.compile(r"([A-Z][a-z]*),? ([a-z]?)")


@dataclass(slots=True)
class Line:
    """A line that is not blank, without the white space around it."""

    text: str
    start: int
    indent: int
    gap: int = 1  # how many line ends follow

    @property
    def is_open(self) -> bool:
        """Whether it stops inside a sentence, or is a heading."""
        return self.text.rstrip(_CLOSERS)[-1:] not in _STOPS or bool(_GLOSS_END.search(self.text[-2:]))


def read_lines(text: str, parts: Iterable[Span]) -> list[Line]:
    lines: list[Line] = []
    for position, end in parts:
        for raw in text[position:end].splitlines(keepends=True):
            if bare := raw.strip(BLANKS):
                indent = raw.index(bare[0])
                lines.append(Line(bare, position + indent, indent))
            elif lines:
                lines[-1].gap += 1
            position += len(raw)
        if lines:
            lines[-1].gap = APART
    return lines


def continued_lines(lines: list[Line], language: str) -> set[int]:
    """The indices of the lines whose paragraph goes on in the next line."""
    unfinished = [index for index, line in enumerate(lines) if line.gap < APART and line.is_open]
    if not unfinished:
        return set()
    gaps = Counter(lines[index].gap for index in unfinished)
    spacing = 2 if gaps[2] >= 3 and gaps[2] > 4 * gaps[1] else 1
    unfinished = [index for index in unfinished if lines[index].gap <= spacing]
    broken = {
        index
        for index in unfinished
        if lines[index].gap == 1 and _is_broken(lines[index].text, lines[index + 1].text, language)
    }
    has_blank_lines = sum(spacing < line.gap < APART for line in lines[1:]) > 1
    if has_blank_lines:
        broken |= {index for index in unfinished if "，" in lines[index].text or "。" in lines[index].text}
    # Chinese is wrapped by characters or by columns, whichever explains more lines.
    measures = [_characters, _columns] if language == "zh" else [_characters]
    fill = max(
        (_fill(lines, language, measure) for measure in measures),
        key=lambda fill: sum(fill[index] > 1 for index in unfinished),
    )
    full = [index for index in unfinished if fill[index] > 0.8]
    # The headline of a very short English text is often its longest line.
    is_headline = language == "en" and full == [0] and len(lines[0].text) < _LONG_HEADLINE
    if not full or 2 * len(full) < len(unfinished) or is_headline:
        return broken
    return broken | _wrapped_lines(lines, fill, unfinished, spacing, has_blank_lines)


def _wrapped_lines(
    lines: list[Line], fill: list[float], unfinished: list[int], spacing: int, has_blank_lines: bool
) -> set[int]:
    """In a text known to be wrapped, the lines that ended only for lack of room."""
    full = [index for index in unfinished if fill[index] > 1]
    # Text edited after wrapping is ragged, so there a shortish line proves nothing.
    is_ragged = sum(0.6 < fill[index] <= 1 for index in unfinished) > max(2, len(unfinished) // 5)
    margin = Counter(lines[index + 1].indent for index in full or unfinished).most_common(1)[0][0]
    continued = set()
    in_headline, past_a_sentence = True, False
    for index, (line, following) in enumerate(pairwise(lines)):
        past_a_sentence = past_a_sentence or "。" in line.text or ". " in line.text
        if line.gap > spacing or following.indent > margin:
            goes_on = False
        elif not line.is_open:
            goes_on = fill[index] > (0.6 if is_ragged and has_blank_lines else 1)
        elif in_headline and not past_a_sentence and not has_blank_lines:
            goes_on = fill[index] > (0.8 if is_ragged else 1) and not _opens_story(following.text)
        else:
            is_body = past_a_sentence or "，" in line.text or line.text[-1] == "-"
            goes_on = is_body or fill[index] > (0.6 if is_ragged or has_blank_lines else 1)
        if goes_on:
            continued.add(index)
        else:
            in_headline = past_a_sentence = False
    return continued


def _opens_story(line: str) -> bool:
    """Whether an English line begins with a capital that is not a name's."""
    if not (match := _CAPITALIZED.match(line)):
        return False
    word = match[1].lower()
    return word in OPENERS or bool(match[2] and english_lexicon().readings(word))


def _is_broken(line: str, following: str, language: str) -> bool:
    """Whether the wording alone shows that a sentence goes on."""
    if language == "zh":
        return (
            line[-1] in "，、,"
            or following[0] in "，。、；！？）,)"
            or bool(_LATIN_PAIR.match(line[-1] + following[0]))
            or _cuts_a_word(line, following)
        )
    return line.endswith(_LEADING_ON) or (following[0].islower() and not line.islower())


def _cuts_a_word(line: str, following: str) -> bool:
    """Whether the characters on both sides of a line end make a word, and belong to no other."""
    from eventcoref.language.segmentation import shared_segmenter

    words = shared_segmenter().words
    end, start = words(line[-4:])[-1], words(following[:4])[0]
    return len(end + start) == 2 and words(end + start) == [end + start]


def _fill(lines: list[Line], language: str, measure: Callable[[str], int]) -> list[float]:
    """Each line's length with the next word added, as a share of the width at which the text is wrapped."""
    lengths = [line.indent + measure(line.text) for line in lines]
    # A headline or an address may stick out.
    ranked = sorted(lengths[1:] if lines[0].gap > 1 and len(lines) > 2 else lengths)
    width = ranked[len(ranked) * 9 // 10]
    if width > WIDEST_WRAP * measure("文"):
        return [0.0] * len(lines)
    first_unit, space = _FIRST_UNIT[language], int(language == "en")
    units = (match[0] if (match := first_unit.match(line.text)) else "" for line in lines[1:])
    return [(length + space + measure(unit)) / width for length, unit in zip(lengths, units, strict=False)]


def _characters(text: str) -> int:
    return len(unicodedata.normalize("NFC", text) if len(text) < 2 * WIDEST_WRAP else text)


def _columns(text: str) -> int:
    return 2 * len(text) - len(text.encode("ascii", "ignore"))
