"""Component 6: SVMs give each mention its type and subtype, and tell names, nouns and pronouns apart."""

from collections.abc import Sequence

import numpy as np

from eventcoref.classical.batch import Batch, Lesson
from eventcoref.classical.component import Component, Examples
from eventcoref.classical.lazy import lazy
from eventcoref.classical.mention_tables import EntityMentions
from eventcoref.classical.tables import Array, Rows, Table
from eventcoref.document import Layer, Mention
from eventcoref.learning.features import encode
from eventcoref.learning.linear import Arrays
from eventcoref.resolver import Decoding

_TARGETS = ("type", "subtype", "form")
_JOINER = "\t"


class TypingTable(Table):
    """A mention's own columns, and those of the longest mention in its document that ends the same way."""

    def __init__(self, mentions: EntityMentions) -> None:
        self._mentions = mentions

    def find(self, name: str) -> Array | Table:
        return self.fullest if name == "fullest" else self._mentions.column(name)

    @lazy
    def fullest(self) -> Table:
        mentions = self._mentions
        keys = mentions.owners + mentions.column("word")
        order = np.lexsort((mentions.starts - mentions.ends, keys))
        return Rows(mentions, order[keys[order].searchsorted(keys)])


class EntityTyper(Component):
    name = "entity-types"
    sections = (name,)
    needs = (Layer.MENTIONS,)
    adds = (Layer.ENTITY_TYPES,)

    def tabulate(self, lessons: Sequence[Lesson]) -> Arrays:
        """The kinds, types and subtypes that go together."""
        mentions = (mention for lesson in lessons for mention in lesson.gold_mentions.items if mention.type)
        triples = sorted({(mention.kind, mention.type, mention.subtype or "") for mention in mentions})
        return {"triples": np.array(triples, dtype=str).reshape(-1, 3)}

    def examples(self, lesson: Lesson) -> dict[str, Examples]:
        twins = {own: twin for draft in lesson.drafts for own, twin in draft.mention_twins().items()}
        mentions = lesson.mentions
        keys = self.templates.keys(TypingTable(mentions).column)
        examples = {}
        for target in _TARGETS:
            labels = [_label(twins.get(own), target) for own in mentions.items]
            known = np.array([bool(label) for label in labels], bool) & mentions.readable
            examples[target] = Examples(keys, labels, self.settings["svm"]).where(known)
        return examples

    def predict(self, batch: Batch, decoding: Decoding) -> None:
        mentions, triples = batch.mentions, self.tables["triples"].tolist()
        blocks = list(self.templates.blocks(TypingTable(mentions).column))
        if "type" in self.svms:
            # Choosing a pair by the sum of both scores keeps a subtype under its own type.
            totals = np.where(mentions.kind[:, None] == self._kinds, np.float32(0), -np.inf)
            for target, columns in self._columns.items():
                scores = self.svms[target].scores(blocks)
                totals += np.pad(scores, ((0, 0), (0, 1)), constant_values=-1)[:, columns]
            for mention, best in zip(mentions.items, totals.argmax(axis=1).tolist(), strict=True):
                if triples[best][0] == mention.kind:
                    mention.type, mention.subtype = triples[best][1], triples[best][2] or None
        if forms := self.svms.get("form"):
            for mention, best in zip(
                mentions.items, forms.scores(blocks).argmax(axis=1).tolist(), strict=True
            ):
                if mention.kind == "entity" and mention.form is None:
                    mention.form = forms.labels[best]
        batch.settle(Layer.ENTITY_TYPES)

    def labels(self) -> dict[str, list[str]]:
        return {"entity types": sorted(set(self.tables["triples"][:, 1].tolist()))}

    @lazy
    def _kinds(self) -> Array:
        return encode(self.tables["triples"][:, 0].tolist())

    @lazy
    def _columns(self) -> dict[str, list[int]]:
        """For each triple, the column of each SVM's scores; one past the last for a label it never saw."""
        samples = [Mention(0, 0, "", *triple) for triple in self.tables["triples"].tolist()]
        columns = {}
        for target in self.svms.keys() - {"form"}:
            known = {label: column for column, label in enumerate(self.svms[target].labels)}
            columns[target] = [known.get(_label(sample, target), len(known)) for sample in samples]
        return dict(sorted(columns.items()))


def _label(mention: Mention | None, target: str) -> str:
    if mention is None or not mention.type:
        return ""
    if target == "subtype":
        return f"{mention.type}{_JOINER}{mention.subtype or ''}"
    return getattr(mention, target) or ""
