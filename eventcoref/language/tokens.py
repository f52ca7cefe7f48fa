"""English tokens, and the offsets of any language's tokens."""

import re

import numpy as np
from numpy.typing import NDArray

from eventcoref.language.characters import code_points
from eventcoref.language.sentences import ABBREVIATIONS, TITLES

# Every repeat is bounded, so that time stays linear on text without spaces.
_ENGLISH_TOKEN = re.compile(
    rf"""[A-Za-z]{{1,60}}+(?=[ ,\n])
    | (?:https?://|www\.)[^\s"<>]{{0,200}}[\w/]
    | \w[\w.]{{0,40}}+@\w{{1,40}}(?:\.\w{{1,20}}){{1,4}}
    | [A-Za-z](?:\.[A-Za-z]){{1,8}}\b\.?
    | (?=[A-Za-z]{{1,6}}\.)(?:(?i:{"|".join(sorted(TITLES | ABBREVIATIONS))})\.|[A-Z]\.(?=\ \w))
    | [A-Za-z]{{1,6}}(?=(?i:n't)\b) | (?i:n't|'(?:s|re|ve|ll|d|m))\b
    | \d{{1,20}}(?:[.,:/]\d{{1,20}}){{1,6}}
    | [A-Z]{{1,3}}&[A-Z]{{1,3}}\b
    | \w{{1,60}}(?:'(?!(?i:re|ve|ll)\b)[^\W\d]{{2,20}})?
    | \S""",
    re.VERBOSE,
)


def english_tokens(text: str) -> list[str]:
    """Split as the English Web Treebank does: hyphens and clitics stand alone, abbreviations keep a dot."""
    return _ENGLISH_TOKEN.findall(text)


def token_offsets(text: str, words: list[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The starts and ends of words that together hold all of a working text but its white space."""
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    starts = np.flatnonzero(code_points(text) > ord(" "))[lengths.cumsum() - lengths]
    return starts, starts + lengths
