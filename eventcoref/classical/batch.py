"""Documents laid end to end, so that a feature is computed for all of them in one step."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from eventcoref.classical import syntax
from eventcoref.classical.lazy import lazy
from eventcoref.classical.lexicons import Lexicons
from eventcoref.classical.mention_tables import EntityMentions, Triggers
from eventcoref.classical.tables import BEYOND, NOWHERE, Array, Indices
from eventcoref.classical.units import Units
from eventcoref.dating import stamp_times
from eventcoref.document import Document, EventMention, Layer, Span
from eventcoref.given import Draft, Given
from eventcoref.language.analysis import Analysis, Analyzer
from eventcoref.language.working import working_copy
from eventcoref.learning.features import ABSENT, EDGE, code, encode

_PARTS = {
    "verb": ("VERB",),
    "verbal": ("VERB", "AUX"),
    "auxiliary": ("AUX",),
    "noun": ("NOUN", "PROPN", "PRON"),
    "preposition": ("ADP",),
    "number": ("NUM",),
}


def analyze(documents: Iterable[Document], analyzer: Analyzer, language: str) -> list[Analysis]:
    return analyzer.analyze([working_copy(document, language) for document in documents])


class Batch:
    """Drafts with their analyses. Offsets and token numbers run through the whole batch."""

    def __init__(self, drafts: Sequence[Draft], analyses: Sequence[Analysis], lexicons: Lexicons) -> None:
        self.drafts, self.lexicons, self.language = drafts, lexicons, lexicons.language
        self.documents = [draft.document for draft in drafts]
        self.analyses = analyses = [found if found.words else _one_blank_token(found) for found in analyses]
        self.text = "".join(f"{found.working.text}\n" for found in analyses)
        self.first_characters = _offsets(len(found.working.text) + 1 for found in analyses)
        self.first_tokens = _offsets(len(found.words) for found in analyses)
        self.owners = np.repeat(np.arange(len(analyses)), np.diff(self.first_tokens))
        self.starts = (
            np.concatenate([found.starts for found in analyses]) + self.first_characters[self.owners]
        )
        self.ends = np.concatenate([found.ends for found in analyses]) + self.first_characters[self.owners]
        self.words, self.lemmas = self.gather("words"), self.gather("lemmas")
        self.tags, self.parts = self.gather("tags"), self.gather("parts")
        self.attribute_scores: dict[str, tuple[list[str], Array]] = {}  # labels, and a row a trigger
        self._spelling = lexicons.columns(self.words)
        self._columns: dict[str, Array] = {}
        self._marks: dict[str, Array] = {}
        self._nearest: dict[tuple[str, str], Indices] = {}

    def gather(self, name: str) -> list[Any]:
        """One of the analyses' lists, for every token."""
        lists = (getattr(found, name) or [None] * len(found.words) for found in self.analyses)
        return list(chain.from_iterable(lists))

    @lazy
    def units(self) -> Units:
        return Units(self)

    @lazy
    def mentions(self) -> EntityMentions:
        """The drafts' entities, times and values. Read it only once they are found."""
        return EntityMentions(self, [document.mentions for document in self.documents])

    @lazy
    def triggers(self) -> Triggers:
        """The drafts' event mentions. Read it only once they are found."""
        return Triggers(self, [document.event_mentions for document in self.documents])

    @lazy
    def sentence_bounds(self) -> tuple[Indices, Indices]:
        """The first token of each token's sentence, and the one after its last. NOWHERE and BEYOND have 0."""
        sentence = self.tokens("sentence")
        firsts = sentence.searchsorted(np.arange(sentence[-1] + 2))
        return np.concatenate([firsts[sentence], [0, 0]]), np.concatenate([firsts[sentence + 1], [0, 0]])

    @lazy
    def _numbers(self) -> Indices:
        return np.arange(len(self.words))

    @lazy
    def governors(self) -> Indices:
        return np.concatenate([syntax.governors(self), [NOWHERE, NOWHERE]])

    def stamp_times(self) -> None:
        for draft in self.drafts:
            stamp_times(draft, self.mentions.text_of, self.language)

    def settle(self, *layers: Layer) -> None:
        for draft in self.drafts:
            for layer in layers:
                draft.settle(layer)

    def release(self) -> None:
        """Free the arrays now. The tables refer back to the batch, and would wait for the collector."""
        vars(self).clear()

    def is_given(self, layer: Layer) -> bool:
        return layer in self.drafts[0].given

    def locate(self, spans: Sequence[Sequence[Span]]) -> tuple[Indices, Indices, Indices]:
        """Starts, ends and owners in the batch's text, for each document's spans of its original text."""
        owners = np.repeat(np.arange(len(spans)), [len(own) for own in spans])
        found = np.fromiter(chain.from_iterable(chain.from_iterable(spans)), np.int64).reshape(-1, 2).T.copy()
        for analysis, (left, right) in zip(self.analyses, pairwise(_offsets(map(len, spans))), strict=True):
            if right > left:
                found[:, left:right] = analysis.working.to_working(found[0, left:right], found[1, left:right])
        found += self.first_characters[owners]
        return found[0], found[1], owners

    def restore(self, starts: Indices, ends: Indices) -> list[tuple[Document, int, int]]:
        """The document and original offsets of spans of the batch's text, which are in text order."""
        restored: list[tuple[Document, int, int]] = []
        bounds = pairwise(starts.searchsorted(self.first_characters).tolist())
        for owner, (left, right) in enumerate(bounds):
            if right > left:
                base, working = self.first_characters[owner], self.analyses[owner].working
                found = working.to_original(starts[left:right] - base, ends[left:right] - base)
                documents = [self.documents[owner]] * (right - left)
                restored += zip(documents, found[0].tolist(), found[1].tolist(), strict=True)
        return restored

    def column(self, name: str) -> Array:
        """A code for each token, then the entries for NOWHERE and BEYOND."""
        if name not in self._columns:
            self._columns[name] = np.concatenate([self._work_out(name), _SENTINELS])
        return self._columns[name]

    def tokens(self, name: str) -> Array:
        """A code for each token."""
        return self.column(name)[:NOWHERE]

    def marks(self, kind: str) -> Array:
        """Which tokens are of a kind: a part of speech, a list of cues, an entity's head or a trigger."""
        if kind not in self._marks:
            if kind in _PARTS:
                marks = np.logical_or.reduce([self.tokens("part") == code(part) for part in _PARTS[kind]])
            elif kind in ("entity", "trigger"):
                marks = self.tokens(kind) != 0
            else:
                marks = self._spelling["cues"] & self.lexicons.cue_bits[kind] != 0
            self._marks[kind] = marks
        return self._marks[kind]

    def count(self, kind: str, first: Indices, last: Indices) -> Indices:
        """How many tokens of a kind lie from `first` up to, but without, `last`."""
        if (kind, "count") not in self._nearest:
            self._nearest[kind, "count"] = np.concatenate([[0], self.marks(kind).cumsum()])
        before = self._nearest[kind, "count"]
        return np.maximum(before[last] - before[first], 0)

    def nearest(self, kind: str, direction: str) -> Indices:
        """For each token, the previous or next one of a kind in its sentence."""
        if (kind, direction) not in self._nearest:
            marks, (first, after) = self.marks(kind), self.sentence_bounds
            found = np.full(len(first), BEYOND)
            if direction == "previous":
                np.maximum.accumulate((self._numbers + 1)[:-1] * marks[:-1] - 1, out=found[1:NOWHERE])
                found[found < first] = BEYOND
            else:
                backwards = np.where(marks, self._numbers, len(marks))[:0:-1]
                found[: len(backwards)] = np.minimum.accumulate(backwards)[::-1]
                found[found >= after] = BEYOND
            found[NOWHERE] = NOWHERE
            self._nearest[kind, direction] = found
        return self._nearest[kind, direction]

    def _work_out(self, name: str) -> Array:
        if name in self._spelling:
            return self._spelling[name]
        if name in syntax.COLUMNS:
            return syntax.COLUMNS[name](self)
        return getattr(self, f"_{name}")()

    def _lemma(self) -> Array:
        return self._spelling["word"] if self.language == "zh" else encode(self.lemmas)

    def _tag(self) -> Array:
        return encode(self.tags)

    def _part(self) -> Array:
        return encode(self.parts)

    def _sentence(self) -> Array:
        firsts = _offsets(int(found.sentences[-1]) + 1 for found in self.analyses)
        return np.concatenate([found.sentences for found in self.analyses]) + firsts[self.owners]

    def _clause(self) -> Array:
        """Clauses are the stretches between punctuation marks."""
        return self.tokens("sentence") + self.marks("pause").cumsum()

    def _place(self) -> Array:
        """0 in a headline, 1 in the first sentence after it, 2 in the second, and 3 later."""
        sentence = self.tokens("sentence")
        opening = sentence[self.first_tokens[:-1]]
        last = sentence.searchsorted(opening, side="right") - 1
        has_headline = ~self.marks("stop")[last] & (last + 1 < self.first_tokens[1:])
        return np.minimum(sentence - (opening - ~has_headline)[self.owners], 3)

    def _quoted(self) -> Array:
        """1 between quotation marks, counting afresh in each paragraph."""
        breaks = np.flatnonzero(self.units.characters == ord("\n"))
        paragraph = breaks.searchsorted(self.starts)
        quotes = self.marks("quote")
        before = quotes.cumsum() - quotes
        return (before - before[paragraph.searchsorted(paragraph)]) % 2

    def _entity(self) -> Array:
        """The type of the entity, time or value whose head a token is in; 0 for none."""
        return self.mentions.paint(self.mentions.type)

    def _trigger(self) -> Array:
        return self.triggers.paint(self.triggers.subtype)


_SENTINELS = np.array([ABSENT, EDGE])


class Lesson(Batch):
    """A batch to learn from: its drafts fill with predictions, and `gold` keeps the labels."""

    def __init__(
        self, gold: Sequence[Document], analyses: Sequence[Analysis], lexicons: Lexicons, given: Given
    ) -> None:
        super().__init__([Draft(document, given) for document in gold], analyses, lexicons)
        self.gold = gold

    @lazy
    def gold_mentions(self) -> EntityMentions:
        return EntityMentions(self, [sorted(doc.mentions, key=lambda m: m.span) for doc in self.gold])

    @lazy
    def gold_triggers(self) -> Triggers:
        return Triggers(self, [sorted(doc.event_mentions, key=lambda m: m.span) for doc in self.gold])

    def event_twins(self) -> dict[EventMention, EventMention]:
        """The gold counterpart of each event mention in the drafts that has one."""
        return {own: twin for draft in self.drafts for own, twin in draft.event_twins().items()}

    def labelled(self, layer: Layer) -> Array:
        """Which tokens lie where a layer was labelled."""
        return np.array([layer in document.layers for document in self.gold])[self.owners] & self._in_regions

    @lazy
    def _in_regions(self) -> Array:
        whole = [((0, len(doc.text)),) if doc.regions is None else doc.regions for doc in self.gold]
        inside = np.zeros(len(self.text) + 1, bool)
        for start, end, _ in zip(*self.locate(whole), strict=True):
            inside[start:end] = True
        return inside[self.starts]


def _offsets(sizes: Iterable[int]) -> Indices:
    return np.cumsum([0, *sizes])


def _one_blank_token(analysis: Analysis) -> Analysis:
    """Give an empty text a token, so that every span has one to stand on."""
    zero = np.zeros(1, np.int64)
    return Analysis(analysis.working, zero, zero, zero, [""], [""], [""], ["PUNCT"])
