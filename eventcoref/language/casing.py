"""Restore the capitals of English that was written in all lower case or all capitals."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from eventcoref.language.lexicon import english_lexicon
from eventcoref.language.resources import read_table, tagger_folder
from eventcoref.language.sentences import sentence_numbers
from eventcoref.language.tokens import english_tokens, token_offsets
from eventcoref.learning.crf import Crf
from eventcoref.learning.features import Columns, Memo, Templates, code, sequence_columns

TEMPLATES = Templates(
    [
        *("word", "end", "kind", "first", "kind first", "word[-2]", "word[-1]", "word[+1]", "word[+2]"),
        *("kind[-1] kind", "kind kind[+1]", "word[-1] word", "word word[+1]"),
        *("word[-1] kind", "kind word[+1]", "kind[-1]", "kind[+1]"),
    ]
)
FEWEST_WORDS = 4  # a shorter paragraph of a cased text may be a dateline, an acronym or an address


def restore_case(text: str) -> str:
    """Give the paragraphs of a working text that lack case their usual one. The length stays the same."""
    paragraphs = text.split("\n")
    fewest = 1 if _lacks_case(text) else FEWEST_WORDS
    lacking = [n for n, own in enumerate(paragraphs) if _lacks_case(own) and own.count(" ") + 1 >= fewest]
    if not lacking:
        return text
    restored = _recased(lower_case("\n".join(paragraphs[n] for n in lacking)))
    for number, paragraph in zip(lacking, restored.split("\n"), strict=True):
        paragraphs[number] = paragraph
    return "\n".join(paragraphs)


def lower_case(text: str) -> str:
    return text.replace("İ", "i").lower()  # the one letter whose lower case is longer


def case_columns(words: list[str], sentences: NDArray[np.int64]) -> Columns:
    """What `TEMPLATES` read of words in lower case."""
    described = np.array(list(map(_described.__getitem__, words)), dtype=np.int64).reshape(-1, 3).T
    columns = dict(zip(("word", "end", "kind"), described, strict=True))
    columns["first"] = (np.diff(sentences, prepend=-1) != 0).astype(np.int64)
    return sequence_columns(columns.__getitem__, sentences)


def _lacks_case(text: str) -> bool:
    return text.islower() or text.isupper()


def _recased(text: str) -> str:
    words = english_tokens(text)
    starts, ends = token_offsets(text, words)
    sentences = sentence_numbers(text, "en", starts, cased=False)
    crf, characters = _crf(), list(text)
    best = crf.tag(TEMPLATES.blocks(case_columns(words, sentences)), sentences)
    for index in np.flatnonzero(best != crf.labels.index("lower")).tolist():
        word = words[index]
        form = word.upper() if crf.labels[best[index]] == "upper" else _as_name(word)
        if len(form) == len(word):
            characters[starts[index] : ends[index]] = form
    return "".join(characters)


def _as_name(word: str) -> str:
    usual = _spellings().get(word, "").split()
    odd = (form for form in usual[:1] if form not in (word, word.upper()))  # McCain, iPhone
    return next(odd, word.title() if word[1:2] in ("'", ".") else word.capitalize())


def _describe(word: str) -> tuple[int, int, int]:
    forms = _spellings().get(word, "").split()
    usual = "".join("l" if form.islower() else "U" if form.isupper() else "C" for form in forms)
    readings = english_lexicon().readings(word)[:1]
    shape = (
        "9" if word[0].isdigit() else min(len(word), 5) if word.isalpha() and not forms else word.isalpha()
    )
    return code(word), code(word[-3:]), code((usual, readings, shape))


_described = Memo(_describe, limit=50_000)


@cache
def _spellings() -> dict[str, str]:
    """For a word in lower case, the ways in which it is written, the commonest first."""
    return read_table(tagger_folder() / "spellings.tsv.gz")


@cache
def _crf() -> Crf:
    with np.load(tagger_folder() / "casing.npz") as arrays:
        return Crf.from_arrays(arrays)
