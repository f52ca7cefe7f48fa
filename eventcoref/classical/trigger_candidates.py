"""Which spans may be triggers (Chen and Ji 2009; Li et al. 2012), and what training says about each."""

from collections.abc import Sequence

import numpy as np

from eventcoref.classical.batch import Batch, Lesson
from eventcoref.classical.lazy import lazy
from eventcoref.classical.lexicons import Lexicons
from eventcoref.classical.phrases import LabelledPhrases, Phrases
from eventcoref.classical.tables import Array, Indices, Spans, Table, Tokens
from eventcoref.document import Layer
from eventcoref.learning.features import ABSENT, Keys, code, scramble
from eventcoref.learning.index import KeyIndex
from eventcoref.learning.linear import Arrays

_SIMILARITY_BUCKETS = (0.5, 0.6, 0.7, 0.8, 0.9)


class TriggerLexicon:
    """The known triggers, how they were segmented, their basic verbs, and the words like them."""

    def __init__(self, tables: Arrays) -> None:
        self.phrases = Phrases(tables, "lemma")
        self.settings_seen = KeyIndex(tables["settings"])
        self.basic_verbs = KeyIndex(tables["basic_verbs"])
        self.never = KeyIndex(tables["never"])
        # For each row of the word vectors, the most similar trigger other than the word itself.
        self.similar_label = tables["similar_labels"][tables["similar"]]
        self.similarity = tables["similarity"]

    @classmethod
    def learn(cls, lessons: Sequence[Lesson], lexicons: Lexicons) -> Arrays:
        labelled = [_labelled_triggers(lesson) for lesson in lessons]
        tables = Phrases.learn(labelled, "lemma")
        phrases = Phrases(tables, "lemma")
        settings, basic_verbs, words, vectors, rows = [], [], [], [], []
        for lesson, found in zip(lessons, labelled, strict=True):
            gold = lesson.gold_triggers
            settings.append(_setting(gold))
            basic_verbs += [keys for base in _basic_verb_keys(gold.own, gold.column("tag")) for keys in base]
            words.append(scramble(lesson.tokens("word")[found.counted & (gold.paint(gold.subtype) == 0)]))
            vectors.append(gold.own.column("vector"))
            rows.append(phrases.rows(lesson.units, found.first, found.after))
        tables["settings"] = KeyIndex.of_frequent(np.concatenate(settings)).keys
        tables["basic_verbs"] = KeyIndex.of_frequent(np.concatenate(basic_verbs)).keys
        tables["never"] = np.unique(np.concatenate(words))
        return tables | _nearest_triggers(lexicons, np.concatenate(vectors), np.concatenate(rows), phrases)

    def candidates(self, batch: Batch, *, strict: bool, least_similarity: int) -> tuple[Indices, Indices]:
        """Runs of units. `strict` keeps to the paper: known triggers only as segmented and tagged before."""
        first, after, _ = self.phrases.find(batch.units)
        every = np.arange(len(batch.words))
        tokens = Tokens(batch, every, every, every)
        chosen = np.zeros(len(every), bool)
        for with_structure, with_tag in _basic_verb_keys(tokens, tokens.column("tag")):
            chosen |= (self.basic_verbs.find(with_structure) > 0) & (self.basic_verbs.find(with_tag) > 0)
        if strict:
            seen = self.settings_seen.find(
                _setting(Spans(batch, *batch.units.offsets(first, after), "first"))
            )
            first, after = first[seen > 0], after[seen > 0]
            chosen &= self.never.find(scramble(batch.tokens("word"))) == 0
        else:
            chosen |= self.similarity[batch.tokens("vector")] >= least_similarity
        whole = token_runs(batch, np.flatnonzero(chosen))
        return np.concatenate([first, whole[0]]), np.concatenate([after, whole[1]])


class Candidates(Spans):
    """Possible triggers, in text order, with the trigger lexicon's columns."""

    def __init__(
        self, batch: Batch, spans: tuple[Indices, Indices, Indices], lexicon: TriggerLexicon
    ) -> None:
        super().__init__(batch, *spans, "first")
        self._lexicon = lexicon
        self._rows = lexicon.phrases.rows(batch.units, *batch.units.covering(self))

    @lazy
    def rate(self) -> Array:
        """How often it is a trigger in training, from 1 to 7; 0 if it never is."""
        return self._lexicon.phrases.rate_bucket[self._rows]

    @lazy
    def support(self) -> Array:
        return np.searchsorted([1, 2, 4, 10], self._lexicon.phrases.hits[self._rows], side="right")

    @lazy
    def usual_label(self) -> Array:
        return self._lexicon.phrases.label[self._rows]

    @lazy
    def similar_label(self) -> Array:
        return self._lexicon.similar_label[self._vector]

    @lazy
    def similarity(self) -> Array:
        return self._lexicon.similarity[self._vector]

    @lazy
    def guess(self) -> Array:
        """Its usual label, or failing that the label of the trigger that it is most like."""
        return np.where(self.rate > 0, self.usual_label, self.similar_label)

    @lazy
    def in_document(self) -> Array:
        """How many other likely triggers in its document have the label guessed for it."""
        return self._likely_others(self.owners)

    @lazy
    def in_sentence(self) -> Array:
        return self._likely_others(self.column("sentence"))

    @lazy
    def eventful(self) -> Array:
        """How dense in likely triggers its document is."""
        likely = np.bincount(self.owners, self._likely, len(self.batch.documents))[self.owners] - self._likely
        density = likely / (np.diff(self.batch.first_tokens)[self.owners] + 50)
        return np.searchsorted([0.002, 0.01, 0.02, 0.04], density)

    @lazy
    def label_before(self) -> Array:
        """The usual label of the nearest likely trigger before it in the sentence."""
        likely = np.flatnonzero(self._likely)
        return self._label_of(likely, self.starts[likely].searchsorted(self.starts) - 1)

    @lazy
    def label_after(self) -> Array:
        likely = np.flatnonzero(self._likely)
        return self._label_of(likely, self.starts[likely].searchsorted(self.ends))

    @lazy
    def rival(self) -> Array:
        """The highest rate among the other candidates that begin in the same token."""
        order = np.lexsort((self.rate, self.first))
        best = self.first[order].searchsorted(self.first, side="right") - 1
        best -= order[best] == np.arange(len(self))
        return np.where((best >= 0) & (self.first[order[best]] == self.first), self.rate[order[best]] + 1, 0)

    @lazy
    def _vector(self) -> Array:
        return self.own.column("vector")

    @lazy
    def _likely(self) -> Array:
        return self._lexicon.phrases.rate[self._rows] > 0.5

    def _likely_others(self, groups: Indices) -> Array:
        _, inverse = np.unique(self.guess + groups, return_inverse=True)
        others = np.bincount(inverse, self._likely)[inverse] - self._likely
        return np.searchsorted([1, 2, 4], others, side="right")

    def _label_of(self, likely: Indices, positions: Indices) -> Array:
        chosen = np.append(likely, -1)[positions]
        near = (chosen >= 0) & (self.column("sentence")[chosen] == self.column("sentence"))
        return np.where(near, self.usual_label[chosen], 0)


def token_runs(batch: Batch, tokens: Indices) -> tuple[Indices, Indices]:
    """Tokens as runs of units."""
    tokens = tokens[batch.ends[tokens] > batch.starts[tokens]]
    return batch.units.tokens.searchsorted(tokens), batch.units.tokens.searchsorted(tokens, side="right")


def _labelled_triggers(lesson: Lesson) -> LabelledPhrases:
    gold = lesson.gold_triggers
    labels = [mention.subtype or "event" for mention in gold.items]
    return LabelledPhrases(
        lesson.units, *lesson.units.covering(gold), labels, lesson.labelled(Layer.TRIGGERS)
    )


def _setting(spans: Spans) -> Keys:
    """A trigger with its tag if it is a whole word, and otherwise with the words that it lies in."""
    around = spans.column("word") + spans.batch.column("word")[spans.last] // 2
    return scramble(
        spans.own.column("word"), scramble(np.where(spans.alignment, around, spans.column("tag")))
    )


def _basic_verb_keys(words: Table, tags: Array) -> list[tuple[Keys, Keys]]:
    """For each of a word's two possible basic verbs: it with the word's structure, and it with the tag."""
    column = words.column
    pairs = []
    for slot in "ab":
        verb, present = scramble(column(f"base_{slot}")), column(f"base_{slot}") != ABSENT
        pairs.append((scramble(column(f"structure_{slot}"), verb) * present, scramble(tags, verb) * present))
    return pairs


def _nearest_triggers(
    lexicons: Lexicons, vector_rows: Indices, phrase_rows: Indices, phrases: Phrases
) -> Arrays:
    reliable = (vector_rows > 0) & (phrases.rate[phrase_rows] > 0.3)
    triggers, where = np.unique(vector_rows[reliable], return_index=True)
    labels, label_of = np.unique(phrases.label[phrase_rows[reliable][where]], return_inverse=True)
    vectors = lexicons.unit_vectors(slice(None))
    similar, similarity = np.zeros(len(vectors), np.int32), np.zeros(len(vectors), np.int8)
    if len(triggers):
        cosines = vectors @ vectors[triggers].T
        cosines[triggers, np.arange(len(triggers))] = 0
        similarity = np.searchsorted(_SIMILARITY_BUCKETS, cosines.max(axis=1)).astype(np.int8)
        similarity[0] = 0
        similar = np.where(similarity > 0, label_of[cosines.argmax(axis=1)] + 1, 0).astype(np.int32)
    return {"similar_labels": np.append(code(""), labels), "similar": similar, "similarity": similarity}
