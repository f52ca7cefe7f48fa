"""The built-in analyser for English: tokens by rule, Penn tags by a CRF, and lemmas from a lexicon."""

import re
import struct
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from eventcoref.language.analysis import Analysis
from eventcoref.language.lexicon import english_lexicon
from eventcoref.language.resources import tagger_folder
from eventcoref.language.sentences import sentence_numbers
from eventcoref.language.tokens import english_tokens, token_offsets
from eventcoref.language.working import WorkingText
from eventcoref.learning.crf import Crf
from eventcoref.learning.features import Columns, Memo, Templates, code, sequence_columns

TEMPLATES = Templates(
    [
        *("word", "end1", "end2", "end3", "end4", "start3", "readings", "readings end2"),
        *("shape style", "readings shape style", "word shape style", "shape[-1] shape shape[+1] style"),
        *("word[-2]", "word[-1]", "word[+1]", "word[+2]", "word[-1] word", "word word[+1]"),
        *("readings[-1]", "readings[+1]", "readings[+2]", "end2[+1]", "word[-1] readings"),
        *("readings word[+1]", "auxiliary end2", "auxiliary readings"),
    ]
)
_TYPE_COLUMNS = ("word", "end1", "end2", "end3", "end4", "start3", "readings", "shape", "case", "governs")
_PACK = struct.Struct(f"={len(_TYPE_COLUMNS)}q").pack
_REPEATS = re.compile(r"(.)\1+")
_AUXILIARY_REACH = 4
_GOVERNORS = {
    word: kind
    for kind, words in enumerate(
        [
            "be is are was were been being am 're 'm get got",
            "have has had having 've",
            "will would can could may might must should shall do does did 'll 'd ca wo",
            "to",
        ],
        start=1,
    )
    for word in words.split()
}
_PARTS = {
    tag: part
    for part, tags in {
        "NOUN": "NN NNS",
        "PROPN": "NNP",
        "VERB": "VB VBD VBG VBN VBP VBZ",
        "AUX": "MD",
        "ADJ": "JJ",
        "ADV": "RB WRB",
        "PRON": "PRP PRP$ WP WDT EX",
        "DET": "DT",
        "ADP": "IN RP",
        "CCONJ": "CC",
        "NUM": "CD",
        "PART": "TO POS",
        "INTJ": "UH",
        "SYM": "SYM",
        "PUNCT": ', . : " HYPH -LRB- -RRB-',
    }.items()
    for tag in tags.split()
}
_SUBORDINATORS = frozenset(
    ["that", "if", "because", "although", "though", "while", "whether", "unless", "whereas"]
)
_CLITICS = {"n't": "not", "'ll": "will", "'ve": "have", "'re": "be", "'m": "be"}
_CLIPPED = {("ca", "MD"): "can", ("wo", "MD"): "will", ("'d", "MD"): "would", ("'s", "VBZ"): "be"}


def _describe(word: str) -> bytes:
    """The columns that depend on nothing but the word, packed."""
    word = "$" if word in "£€¥₹" else word
    lower = word.lower()
    shape = "".join("X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c for c in word)
    shape = _REPEATS.sub(r"\1\1", shape)[:6]
    name = "9" * min(len(word), 5) if word.isdigit() else lower
    parts = name, lower[-1:], lower[-2:], lower[-3:], lower[-4:], lower[:3]
    case = (1 if word[0].isupper() else -4) if len(word) > 3 and word.isalpha() else 0
    readings = english_lexicon().readings(lower)
    return _PACK(*map(code, (*parts, readings, shape)), case, _GOVERNORS.get(lower, 0))


_described = Memo(_describe, limit=50_000)


def tagger_columns(words: Sequence[str], sentences: NDArray[np.int64]) -> Columns:
    """What `TEMPLATES` read. `sentences` counts from 0 without gaps."""
    packed = np.frombuffer(b"".join(map(_described.__getitem__, words)), np.int64)
    columns = dict(zip(_TYPE_COLUMNS, packed.reshape(-1, len(_TYPE_COLUMNS)).T.copy(), strict=True))
    # A capital says little at the start of a sentence, or where nearly every long word has one.
    is_titled = np.bincount(sentences, columns["case"])[sentences] > 1
    columns["style"] = 2 * is_titled + (np.diff(sentences, prepend=-1) != 0)
    positions = np.arange(len(words))
    latest = np.maximum.accumulate(np.where(columns["governs"] > 0, positions, 0))
    latest = np.append(0, latest)[:-1]
    is_near = (
        (positions - latest <= _AUXILIARY_REACH) & (sentences[latest] == sentences) & (latest < positions)
    )
    columns["auxiliary"] = (columns["governs"][latest] * 8 + positions - latest) * is_near
    columns["auxiliary"] *= columns["governs"][latest] > 0
    return sequence_columns(columns.__getitem__, sentences)


def _lemma_and_part(tagged: tuple[str, str]) -> tuple[str, str]:
    word, tag = tagged[0].lower(), tagged[1]
    lemma = _CLITICS.get(word) or _CLIPPED.get((word, tag)) or english_lexicon().lemma(word, tag)
    part = _PARTS[tag]
    if part == "VERB" and lemma == "be":
        return lemma, "AUX"
    if tag == "IN" and lemma in _SUBORDINATORS:
        return lemma, "SCONJ"
    return lemma, "PART" if lemma == "not" else part


class EnglishAnalyzer:
    identity = "builtin-en-1"

    def __init__(self) -> None:
        with np.load(tagger_folder() / "crf.npz") as arrays:
            self._crf = Crf.from_arrays(arrays)
        self._labels = np.array(self._crf.labels, dtype=object)
        self._lemmas_and_parts = Memo(_lemma_and_part, limit=50_000)

    def analyze(self, texts: Sequence[WorkingText]) -> list[Analysis]:
        analyses = [_tokenized(working) for working in texts]
        filled = [analysis for analysis in analyses if analysis.words]
        if not filled:
            return analyses
        firsts = np.cumsum([0, *(analysis.sentences[-1] + 1 for analysis in filled[:-1])])
        sentences = np.concatenate([a.sentences + first for a, first in zip(filled, firsts, strict=True)])
        tags = self.tag(list(chain.from_iterable(analysis.words for analysis in filled)), sentences)
        start = 0
        for analysis in filled:
            analysis.tags = tags[start : start + len(analysis.words)]
            start += len(analysis.words)
            self._lemmatize(analysis)
        return analyses

    def tag(self, words: Sequence[str], sentences: NDArray[np.int64]) -> list[str]:
        best = self._crf.tag(TEMPLATES.blocks(tagger_columns(words, sentences)), sentences)
        return self._labels[best].tolist()

    def _lemmatize(self, analysis: Analysis) -> None:
        found = list(map(self._lemmas_and_parts.__getitem__, zip(analysis.words, analysis.tags, strict=True)))
        analysis.lemmas, analysis.parts = [lemma for lemma, _ in found], [part for _, part in found]
        for index in [index for index, lemma in enumerate(analysis.lemmas) if lemma in ("have", "do")]:
            following = (tag for tag in analysis.tags[index + 1 : index + 4] if tag not in ("RB", "PRP"))
            if next(following, "") in ("VB", "VBN", "VBD"):
                analysis.parts[index] = "AUX"


def _tokenized(working: WorkingText) -> Analysis:
    words = english_tokens(working.text)
    starts, ends = token_offsets(working.text, words)
    return Analysis(working, starts, ends, sentence_numbers(working.text, "en", starts), words, [], [], [])
