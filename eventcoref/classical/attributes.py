"""Component 2: one SVM for each attribute, such as polarity, modality, genericity and tense."""

from typing import Any

import numpy as np

from eventcoref.classical.batch import Batch, Lesson
from eventcoref.classical.component import Component, Examples
from eventcoref.classical.lazy import lazy
from eventcoref.classical.tables import Rows, Table
from eventcoref.classical.timestamps import is_time, when_of
from eventcoref.document import Layer, Mention
from eventcoref.learning.features import Column, Templates, encode, encode_bags
from eventcoref.resolver import Decoding


class AttributeTable(Table):
    """A trigger's own columns, and those of its arguments."""

    def __init__(self, batch: Batch) -> None:
        self._batch, self._triggers = batch, batch.triggers

    def find(self, name: str) -> Any:
        return getattr(self, name) if name in vars(AttributeTable) else self._triggers.column(name)

    @lazy
    def has_place(self) -> Column:
        return encode([any(a.role.lower() == "place" for a in m.arguments) for m in self._triggers.items])

    @lazy
    def has_time(self) -> Column:
        return encode([bool(times) for times in self._times])

    @lazy
    def other_arguments(self) -> Column:
        sizes = (
            len(m.arguments) - len(own) for m, own in zip(self._triggers.items, self._times, strict=True)
        )
        return np.minimum(encode(sizes), 4) - self.has_place.clip(max=1) + 1

    @lazy
    def time_text(self) -> Column:
        texts = self._batch.mentions.text_of
        return encode([texts[times[0]].lower() if times else "" for times in self._times])

    @lazy
    def time_direction(self) -> Column:
        """Whether its time is before the document's day, on it or after it."""
        documents = [self._batch.documents[owner] for owner in self._triggers.owners.tolist()]
        pairs = zip(self._times, documents, strict=True)
        texts, language = self._batch.mentions.text_of, self._batch.language
        return encode(
            [when_of(texts[own[0]], language, document) if own else None for own, document in pairs]
        )

    @lazy
    def argument_forms(self) -> Column:
        def describe(role: str, mention: Mention) -> tuple[str, str | None, str | None]:
            return role, mention.form, mention.subtype

        return encode_bags(
            [[describe(a.role, a.mention) for a in m.arguments[:6]] for m in self._triggers.items]
        )

    @lazy
    def first_use(self) -> Table:
        """The first trigger in the document with the same word, which tends to be the same event."""
        keys = self._triggers.owners + self._triggers.own.column("word")
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        return Rows(AttributeTable(self._batch), first[inverse])

    @lazy
    def _times(self) -> list[list[Mention]]:
        return [[a.mention for a in mention.arguments if is_time(a)] for mention in self._triggers.items]


class AttributeFinder(Component):
    name = "attributes"
    sections = (name,)
    needs = (Layer.MENTIONS, Layer.ENTITY_TYPES, Layer.TRIGGERS, Layer.SUBTYPES, Layer.ARGUMENTS)
    adds = (Layer.ATTRIBUTES,)

    def examples(self, lesson: Lesson) -> dict[str, Examples]:
        twins = lesson.event_twins()
        values = [twins[own].attributes if own in twins else {} for own in lesson.triggers.items]
        table, examples = AttributeTable(lesson), {}
        for name in sorted({name for own in values for name in own}):
            labels = [own.get(name, "") for own in values]
            found = Examples(self._templates(name).keys(table.column), labels, self.settings["svm"])
            examples[name] = found.where(np.array(labels, dtype=str) != "")
        return examples

    def predict(self, batch: Batch, decoding: Decoding) -> None:
        # A model ignores the features of the others, and working all out together is quicker.
        blocks = list(self._compiled[""].blocks(AttributeTable(batch).column))
        for name, model in self.svms.items():
            scores = model.scores(blocks)
            batch.attribute_scores[name] = model.labels, scores
            for mention, best in zip(batch.triggers.items, scores.argmax(axis=1).tolist(), strict=True):
                mention.attributes[name] = model.labels[best]
        batch.settle(Layer.ATTRIBUTES)

    def labels(self) -> dict[str, list[str]]:
        return {name: model.labels for name, model in self.svms.items()}

    def _templates(self, name: str) -> Templates:
        return self._compiled.get(name, self._compiled[""])

    @lazy
    def _compiled(self) -> dict[str, Templates]:
        """An attribute that the feature set does not name, such as KBP's realis, gets everything."""
        shared, own = self.settings["templates"], self.settings["own"]
        lists = {**own, "": [template for templates in own.values() for template in templates]}
        return {name: Templates(dict.fromkeys([*shared, *templates])) for name, templates in lists.items()}
