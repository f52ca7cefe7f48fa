"""Where the sentences of a working text begin."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from eventcoref.document import Span

LONGEST_SENTENCE = 200  # tokens

# These lead into a name, so their full stop never ends a sentence.
TITLES = frozenset(
    """mr mrs ms dr prof gen col lt sgt cpl pvt pfc spc capt cmdr adm maj brig gov sen rep reps sens rev hon
    pres det insp supt atty messrs mt ft vs v""".split()  # noqa: SIM905
)
# These end a sentence only before a word that usually opens one.
ABBREVIATIONS = frozenset(
    """inc corp co ltd bros jr sr st ave blvd rd dept univ etc approx jan feb aug sept sep oct nov dec apr
    calif fla ariz colo conn ga ind kan ky md mich minn neb nev okla tenn va vt wis wyo""".split()  # noqa: SIM905
)
OPENERS = frozenset(
    """the a an he she it they we i you his her its their our this that these those there but and in on at
    as if when while after before according however meanwhile some many no one both police""".split()  # noqa: SIM905
)

_ENGLISH_END = re.compile(r"""\n|([.!?…])[.!?…]{0,9}["')\]]{0,3} (?=["'(\[]{0,2}(\w{1,12}\.?|[^\w.,;:]))""")
_CHINESE_END = re.compile(r"\n|[。！？][。！？…）》]*+'?")


def sentence_spans(text: str, language: str) -> list[Span]:
    """The sentences of a working text, however long, without the white space between them."""
    starts = [0, *_starts(text, language)]
    ends = [*starts[1:], len(text)]
    spans = ((start, start + len(text[start:end].rstrip())) for start, end in zip(starts, ends, strict=True))
    return [(start, end) for start, end in spans if start < end]


def sentence_numbers(
    text: str, language: str, token_starts: NDArray[np.int64], *, cased: bool = True
) -> NDArray[np.int64]:
    """Each token's sentence. An overlong one is cut, since later stages compare the items of a sentence."""
    opens = np.zeros(len(token_starts) + 1, dtype=bool)
    opens[token_starts.searchsorted([0, *_starts(text, language, cased)])] = opens[-1] = True
    bounds = np.flatnonzero(opens)
    for index in np.flatnonzero(np.diff(bounds) > LONGEST_SENTENCE):
        start, end = bounds[index : index + 2]
        pieces = -(-(end - start) // LONGEST_SENTENCE)
        opens[start + np.arange(pieces) * (end - start) // pieces] = True
    return opens[:-1].cumsum() - 1


def _english_starts(text: str, cased: bool) -> Iterator[int]:
    """Where each sentence but the first begins. Without `cased`, a small letter may open one."""
    for match in _ENGLISH_END.finditer(text):
        mark, following = match[1], match[2]
        if mark is None:
            yield match.end()
        elif cased and following[0].islower():
            continue
        elif mark == ".":
            if _is_full_stop(text[max(0, match.start() - 12) : match.start()], following):
                yield match.end()
        elif cased or (mark != "…" and not following.startswith(("said", "asked"))):
            yield match.end()


def _is_full_stop(before: str, following: str) -> bool:
    word = before.rpartition(" ")[2].lstrip("\"'([").rpartition("-")[2].rpartition("\n")[2].lower()
    if word in TITLES or (word in ("no", "mar", "vol", "art") and following[0].isdigit()):
        return False
    is_initial = word[-1:].isalpha() and (len(word) == 1 or word[-2] == ".")
    return following.lower() in OPENERS or following == '"' or not (is_initial or word in ABBREVIATIONS)


def _chinese_starts(text: str) -> Iterator[int]:
    counted, is_quoting = 0, False
    for match in _CHINESE_END.finditer(text):
        end = match.end()
        is_quoting ^= text.count('"', counted, end) % 2 == 1
        counted = end
        if match[0] == "\n":
            is_quoting = False
        elif is_quoting and text.startswith('"', end):
            end += 1
        is_followed = text[end : end + 1] not in ("", "\n", "，", "、", "。", "；", "的")
        if match[0] == "\n" or (is_followed and match[0][-1] != "》" and text[end : end + 2] != '"\n'):
            yield end


def _starts(text: str, language: str, cased: bool = True) -> Iterator[int]:
    return _chinese_starts(text) if language == "zh" else _english_starts(text, cased)
