"""The analyser that runs stanza's models: real trees, and names, for the syntax features."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from eventcoref.language.analysis import Analysis
from eventcoref.language.stanza_models import load_pipeline, quiet
from eventcoref.language.working import WorkingText

_REVISION = 1
_BATCH_CHARACTERS = 50_000
# The parser's memory grows with the square of a sentence's length, so longer paragraphs are cut: after a
# sentence where there is one, else at a pause. No piece is empty to stanza, which skips control characters.
_PIECE = re.compile(
    r"(?=[^\s\x80-\x9f])(?:.{1,1500}$"
    r"|.{0,1500}(?:[。！？][\"']?|[.!?][\"']?(?= ))|.{1,1500}[ ，；]|.{1,1500})",
    re.MULTILINE,
)

Phrases = tuple[tuple[str, int, int], ...]


class _Row(NamedTuple):
    """A token, and the word of stanza's that speaks for it."""

    start: int
    end: int
    word: Any


class StanzaAnalyzer:
    """Uses a language's default models, with the constituency parser and name finder if they are there."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._pipeline, description = load_pipeline(language)
        self.identity = f"stanza-{language}-{_REVISION} ({description})"

    def analyze(self, texts: Sequence[WorkingText]) -> list[Analysis]:
        # One text at a time: padding within a batch could tip a close decision.
        return [self._analyze(working) for working in texts]

    def _analyze(self, working: WorkingText) -> Analysis:
        rows: list[_Row] = []
        sentences, heads, phrases, names = [], [], [], []
        for number, (offset, sentence) in enumerate(self._sentences(working.text)):
            own, places = _rows(sentence, offset, len(rows))
            rows += own
            sentences += [number] * len(own)
            heads += [places[row.word.head - 1] if row.word.head else -1 for row in own]
            names += _names(own)
            if sentence.constituency is not None:
                over = _phrases(sentence.constituency, places)
                phrases += [over[row.word.id - 1] for row in own]
        words = [working.text[row.start : row.end] for row in rows]
        has = self._pipeline.processors
        return Analysis(
            working,
            starts=np.array([row.start for row in rows], dtype=np.int64),
            ends=np.array([row.end for row in rows], dtype=np.int64),
            sentences=np.array(sentences, dtype=np.int64),
            words=words,
            lemmas=[self._lemma(word, row.word) for word, row in zip(words, rows, strict=True)],
            tags=[row.word.xpos or row.word.upos or "X" for row in rows],
            parts=[row.word.upos or "X" for row in rows],
            heads=heads,
            relations=[row.word.deprel or "dep" for row in rows],
            phrases=phrases if "constituency" in has else None,
            names=names if "ner" in has else None,
        )

    def _sentences(self, text: str) -> Iterator[tuple[int, Any]]:
        """Each sentence, with the offset from which stanza counts its characters."""
        for _, batch in groupby(_PIECE.finditer(text), lambda piece: piece.start() // _BATCH_CHARACTERS):
            pieces = list(batch)
            with quiet():
                documents = self._pipeline.bulk_process([piece[0].rstrip() for piece in pieces])
            for piece, document in zip(pieces, documents, strict=True):
                yield from ((piece.start(), sentence) for sentence in document.sentences)

    def _lemma(self, text: str, word: Any) -> str:
        return (text if self._language == "zh" else word.lemma or text).lower()


def _rows(sentence: Any, offset: int, base: int) -> tuple[list[_Row], list[int]]:
    """A sentence's tokens, and for each of stanza's words the index of the token that holds it."""
    rows: list[_Row] = []
    places: list[int] = []
    for token in sentence.tokens:
        if len(token.words) > 1 and all(word.start_char is not None for word in token.words):
            places += range(base + len(rows), base + len(rows) + len(token.words))
            rows += [_Row(offset + word.start_char, offset + word.end_char, word) for word in token.words]
        else:
            # An expansion that is not spelt in the text ("gonna" as "going to") stays one token.
            places += [base + len(rows)] * len(token.words)
            highest = min(token.words, key=lambda word: _depth(word, sentence))
            rows.append(_Row(offset + token.start_char, offset + token.end_char, highest))
    return rows, places


def _depth(word: Any, sentence: Any) -> int:
    depth = 0
    while word.head and depth < len(sentence.words):
        word, depth = sentence.words[word.head - 1], depth + 1
    return depth


def _names(rows: list[_Row]) -> list[str]:
    """stanza's BIOES tags, which belong to whole tokens, as BIO tags of words."""
    names, last_token = [], None
    for row in rows:
        token = row.word.parent
        place, _, label = (token.ner or "O").partition("-")
        begins = place in ("B", "S") and token is not last_token
        names.append(f"{'B' if begins else 'I'}-{label}" if label else "O")
        last_token = token
    return names


def _phrases(tree: Any, places: list[int]) -> list[Phrases]:
    """The constituents over each word, from the root down. A word's own tag is not one of them."""
    above: list[list[tuple[str, int, int]]] = []
    stack: list[tuple[Any, int | None]] = [(tree, None)]  # a loop, as a tree can be as deep as it is long
    while stack:
        node, first = stack.pop()
        if node.is_preterminal():
            above.append([])
        elif first is None:
            stack += [(node, len(above)), *((child, None) for child in reversed(node.children))]
        else:
            phrase = node.label, places[first], places[len(above) - 1] + 1
            for own in above[first:]:
                own.append(phrase)
    return [tuple(reversed(own)) for own in above]
