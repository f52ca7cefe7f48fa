"""Component 5: three CRFs find the heads of entities, the times and the values."""

from collections.abc import Sequence

import numpy as np

from eventcoref.classical.batch import Batch, Lesson
from eventcoref.classical.component import Component, Examples
from eventcoref.classical.lazy import lazy
from eventcoref.classical.mention_tables import ranges
from eventcoref.classical.phrases import LabelledPhrases, Phrases
from eventcoref.classical.tables import Array, Indices, Table, Tokens
from eventcoref.document import Kind, Layer, Mention
from eventcoref.learning.features import Columns, Templates, code, sequence_columns
from eventcoref.learning.linear import Arrays
from eventcoref.resolver import Decoding

_SECTIONS: dict[Kind, str] = {"entity": "entities", "time": "times", "value": "values"}


class UnitTable(Table):
    """What the CRFs see of each unit. "token.word" is the word that it is in."""

    def __init__(self, batch: Batch, phrases: Phrases) -> None:
        self._batch, self._units, self._phrases = batch, batch.units, phrases
        self._tokens = Tokens(batch, *[np.arange(len(batch.words))] * 3)

    def column(self, atom: str) -> Array:
        if atom not in self._atoms:
            table, _, rest = atom.partition(".")
            of_token = table == "token"
            self._atoms[atom] = self._tokens.column(rest)[self._units.tokens] if of_token else self.find(atom)
        return self._atoms[atom]

    @lazy
    def sequences(self) -> Indices:
        # No Chinese mention holds a pause, and short sequences make Viterbi quick.
        return self._batch.tokens("clause" if self._batch.language == "zh" else "sentence")[
            self._units.tokens
        ]

    @lazy
    def unit(self) -> Array:
        return self._units.spelling("word")

    @lazy
    def boundary(self) -> Array:
        """Whether it begins its word, ends it, both or neither."""
        batch, units = self._batch, self._units
        return 2 * (units.starts == batch.starts[units.tokens]) + (units.ends == batch.ends[units.tokens])

    @lazy
    def known(self) -> Array:
        """Where it stands in the known phrase around it, and how often that phrase is a mention."""
        rows, boundary = self._best_phrase
        return self._phrases.rate_bucket[rows] * 4 + boundary

    @lazy
    def known_label(self) -> Array:
        rows, boundary = self._best_phrase
        return self._phrases.label[rows] + boundary

    @lazy
    def _best_phrase(self) -> tuple[Indices, Indices]:
        first, after, rows = self._phrases.find(self._units)
        order = np.argsort(
            self._phrases.rate[rows] > 0.3, kind="stable"
        )  # the last written, the longest, wins
        units, spans = ranges(first[order], after[order])
        best, boundary = np.zeros((2, len(self._units)), np.int64)
        best[units] = rows[order][spans]
        boundary[units] = 2 * (units == first[order][spans]) + (units == after[order][spans] - 1)
        return best, boundary


class MentionFinder(Component):
    name = "mentions"
    sections = tuple(_SECTIONS.values())
    needs = ()
    adds = (Layer.MENTIONS,)

    def tabulate(self, lessons: Sequence[Lesson]) -> Arrays:
        return Phrases.learn(map(labelled_mentions, lessons), "word")

    def examples(self, lesson: Lesson) -> dict[str, Examples]:
        table, gold = UnitTable(lesson, self._phrases), lesson.gold_mentions
        columns = sequence_columns(table.column, table.sequences)
        first, after = lesson.units.covering(gold)
        labelled = lesson.labelled(Layer.MENTIONS)[lesson.units.tokens]
        examples = {}
        for kind, section in _SECTIONS.items():
            chosen = gold.kind == code(kind)
            labels = _encode_spans(first[chosen], after[chosen], len(lesson.units))
            keys = self._templates[kind].keys(columns)
            examples[kind] = Examples(keys, labels, self.features[section]["crf"], table.sequences)
        return {kind: found.where(labelled) for kind, found in examples.items()}

    def predict(self, batch: Batch, decoding: Decoding) -> None:
        if not batch.is_given(Layer.MENTIONS):
            table = UnitTable(batch, self._phrases)
            columns = sequence_columns(table.column, table.sequences)
            for kind in _SECTIONS:
                if kind in self.crfs:
                    self._find(batch, kind, columns, table.sequences)
            for document in batch.documents:
                document.mentions.sort(key=lambda mention: (mention.start, mention.end))
        batch.settle(Layer.MENTIONS)

    def _find(self, batch: Batch, kind: Kind, columns: Columns, sequences: Indices) -> None:
        crf = self.crfs[kind]
        tags = np.array(crf.labels)[crf.tag(self._templates[kind].blocks(columns), sequences)]
        inside, continues = tags != "O", (tags == "I") | (tags == "E")
        joined = inside[:-1] & continues[1:] & (sequences[1:] == sequences[:-1])
        first = np.flatnonzero(inside & ~np.concatenate([[False], joined]))
        last = np.flatnonzero(inside & ~np.concatenate([joined, [False]]))
        for document, start, end in batch.restore(batch.units.starts[first], batch.units.ends[last]):
            if end > start:
                document.mentions.append(Mention(start, end, document.text[start:end], kind))

    @lazy
    def _phrases(self) -> Phrases:
        return Phrases(self.tables, "word")

    @lazy
    def _templates(self) -> dict[Kind, Templates]:
        return {kind: Templates(self.features[section]["templates"]) for kind, section in _SECTIONS.items()}


def labelled_mentions(lesson: Lesson) -> LabelledPhrases:
    gold = lesson.gold_mentions
    first, after = lesson.units.covering(gold)
    labels = [mention.type or mention.kind for mention in gold.items]
    return LabelledPhrases(lesson.units, first, after, labels, lesson.labelled(Layer.MENTIONS))


def _encode_spans(first: Indices, after: Indices, size: int) -> list[str]:
    """Tag each unit as Beginning, Inside, End, Single or Outside. Of nested spans, the inner is kept."""
    tags = ["O"] * size
    for start, end in sorted(zip(first.tolist(), after.tolist(), strict=True), key=lambda s: s[1] - s[0]):
        if set(tags[start:end]) == {"O"}:
            tags[start:end] = "S" if end - start == 1 else "B" + "I" * (end - start - 2) + "E"
    return tags
