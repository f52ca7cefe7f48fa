"""What an analyser says about a text. Every offset here is into the working copy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from eventcoref.language.working import WorkingText


@dataclass(slots=True, eq=False)
class Analysis:
    """The tokens of one text, column by column. No token is empty, is white space or overlaps another."""

    working: WorkingText
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    sentences: NDArray[np.int64]  # each token's sentence, counted from 0 without gaps
    words: list[str]
    lemmas: list[str]  # in lower case; a Chinese word is its own lemma
    tags: list[str]  # the analyser's own: jieba's, or the Penn Treebank's
    parts: list[str]  # the universal parts of speech: NOUN, VERB, PUNCT and so on
    # Only an analyser with a parser or a name finder fills the rest.
    heads: list[int] | None = None  # the index of each token's governor in this text; -1 for a root
    relations: list[str] | None = None
    # The constituents over each token, from the root down, as (label, first token, last token + 1).
    phrases: list[tuple[tuple[str, int, int], ...]] | None = None
    names: list[str] | None = None  # such as B-PERSON, I-PERSON or O


class Analyzer(Protocol):
    """Finds sentences, words, tags and lemmas. A text's result never depends on the rest of the batch."""

    # Changes whenever the output does; a model records it and runs with no other.
    identity: str

    def analyze(self, texts: Sequence[WorkingText]) -> list[Analysis]: ...
