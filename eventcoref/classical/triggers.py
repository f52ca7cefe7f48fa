"""Component 1: one SVM says which candidates are triggers, and of what subtype."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike

from eventcoref.classical.batch import Batch, Lesson
from eventcoref.classical.component import Examples
from eventcoref.classical.lazy import lazy
from eventcoref.classical.selector import NONE, Selector
from eventcoref.classical.tables import Indices
from eventcoref.classical.trigger_candidates import Candidates, TriggerLexicon, token_runs
from eventcoref.document import EventMention, Layer, commonest
from eventcoref.learning.linear import Arrays
from eventcoref.resolver import Decoding

UNTYPED = "event"  # the label where a corpus has no subtypes
_JOINER = "\t"  # between the subtypes of a span that is several events
_LEAST_DOUBLES = 2  # a rarer combination of subtypes is learned as its first


class TriggerFinder(Selector):
    name = "triggers"
    sections = (name,)
    needs = (Layer.MENTIONS, Layer.ENTITY_TYPES)
    adds = (Layer.TRIGGERS, Layer.SUBTYPES)

    def tabulate(self, lessons: Sequence[Lesson]) -> Arrays:
        types = defaultdict(list)
        for lesson in lessons:
            for mention in lesson.gold_triggers.items:
                if mention.subtype:
                    types[mention.subtype].append(mention.type)
        inventory = [(subtype, commonest(types[subtype]) or "") for subtype in sorted(types)]
        counts = Counter(label for lesson in lessons for label in _gold_labels(lesson).values())
        doubles = sorted(label for label in counts if _JOINER in label and counts[label] >= _LEAST_DOUBLES)
        return TriggerLexicon.learn(lessons, self.lexicons) | {
            "inventory": np.array(inventory, dtype=str).reshape(-1, 2),
            "doubles": np.array(doubles, dtype=str),
        }

    def examples(self, lesson: Lesson) -> dict[str, Examples]:
        gold, doubles = _gold_labels(lesson), set(self.tables["doubles"].tolist())
        runs: list[ArrayLike] = [self._runs(lesson), np.array(list(gold), np.int64).reshape(-1, 2).T]
        if self.settings["train_on_every_word"]:
            runs.append(token_runs(lesson, np.arange(len(lesson.words))))
        first, after = _distinct(*np.concatenate(runs, axis=1))
        candidates = Candidates(lesson, lesson.units.offsets(first, after), self._lexicon)
        labels = [gold.get(run, NONE) for run in zip(first.tolist(), after.tolist(), strict=True)]
        labels = [label if label in doubles else label.partition(_JOINER)[0] for label in labels]
        labelled = lesson.labelled(Layer.TRIGGERS)[candidates.first]
        if self._types:
            labelled &= np.array(labels, dtype=str) != UNTYPED
        return self.selection_examples(candidates, labels, labelled)

    def predict(self, batch: Batch, decoding: Decoding) -> None:
        if batch.is_given(Layer.TRIGGERS):
            self._label_given(batch)
        else:
            self._find(batch)
        batch.settle(Layer.TRIGGERS)
        if self._types or batch.is_given(Layer.SUBTYPES):
            batch.settle(Layer.SUBTYPES)
            for document in batch.documents:
                for mention in document.event_mentions:
                    mention.type = mention.type or self._types.get(mention.subtype or "") or None

    def labels(self) -> dict[str, list[str]]:
        return {"subtypes": list(self._types)}

    def _find(self, batch: Batch) -> None:
        first, after = _distinct(*self._runs(batch))
        candidates = Candidates(batch, batch.units.offsets(first, after), self._lexicon)
        labels, margins = self.decide(self.templates.blocks(candidates.column))
        accepted = np.flatnonzero(margins > 0)
        kept = _without_overlaps(accepted[np.argsort(-margins[accepted], kind="stable")], first, after)
        spans = batch.restore(candidates.starts[kept], candidates.ends[kept])
        for (document, start, end), label in zip(spans, labels[kept].tolist(), strict=True):
            for subtype in label.split(_JOINER) if end > start else ():
                mention = EventMention(start, end, document.text[start:end])
                mention.subtype = subtype if self._types else None
                document.event_mentions.append(mention)

    def _label_given(self, batch: Batch) -> None:
        """A given trigger gets its best subtype, and a second mention on one span the next best."""
        single = [column for column, label in enumerate(self.learned_labels) if label in self._types]
        if not single:
            return
        triggers, model = batch.triggers, self.svms["label"]
        # Features read the other candidates of the document, so those are scored too.
        own = triggers.starts, triggers.ends, triggers.owners
        spans = np.concatenate([own, batch.units.offsets(*_distinct(*self._runs(batch)))], axis=1)
        spans, rows = np.unique(spans, axis=1, return_inverse=True)
        candidates = Candidates(batch, (spans[0], spans[1], spans[2]), self._lexicon)
        rows = rows.ravel()[: len(triggers)]
        scores = model.scores(self.templates.blocks(candidates.column))[rows][:, single]
        ranked = zip(triggers.items, rows.tolist(), np.argsort(-scores, kind="stable").tolist(), strict=True)
        for _, same_span in groupby(ranked, key=lambda entry: (entry[0].span, entry[1])):
            for rank, (mention, _, best) in enumerate(same_span):
                mention.subtype = model.labels[single[best[rank % len(best)]]]

    def _runs(self, batch: Batch) -> tuple[Indices, Indices]:
        strict, least = self.settings["strict_candidates"], self.settings["least_similarity"]
        return self._lexicon.candidates(batch, strict=strict, least_similarity=least)

    @lazy
    def _lexicon(self) -> TriggerLexicon:
        return TriggerLexicon(self.tables)

    @lazy
    def _types(self) -> dict[str, str]:
        return dict(self.tables["inventory"].tolist())


def _gold_labels(lesson: Lesson) -> dict[tuple[int, int], str]:
    gold = lesson.gold_triggers
    subtypes = defaultdict(list)
    first, after = lesson.units.covering(gold)
    for mention, start, end in zip(gold.items, first.tolist(), after.tolist(), strict=True):
        if end > start:
            subtypes[start, end].append(mention.subtype or UNTYPED)
    return {run: _JOINER.join(sorted(names)) for run, names in subtypes.items()}


def _distinct(first: Indices, after: Indices) -> tuple[Indices, Indices]:
    runs = np.unique(first << 31 | after)
    return runs >> 31, runs & (1 << 31) - 1


def _without_overlaps(best_first: Indices, first: Indices, after: Indices) -> Indices:
    taken: set[int] = set()
    kept = []
    runs = zip(best_first.tolist(), first[best_first].tolist(), after[best_first].tolist(), strict=True)
    for candidate, start, end in runs:
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            kept.append(candidate)
    return np.array(sorted(kept), np.int64)
