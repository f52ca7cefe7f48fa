"""Attributes belong to an event, so once chains are known each mention also hears from the others."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from eventcoref.classical.batch import Batch
from eventcoref.classical.component import Component, Trial
from eventcoref.classical.feature_sets import FeatureSet
from eventcoref.classical.tables import Array
from eventcoref.document import Layer
from eventcoref.learning.linear import Arrays
from eventcoref.resolver import Decoding

_BIASES = sorted(np.linspace(-0.5, 1.5, 21).round(1), key=abs)


class AttributeSharer(Component):
    name = "shared-attributes"
    sections = (name, "attributes")
    needs = tuple(Layer)
    adds = (Layer.ATTRIBUTES,)

    @classmethod
    def applies(cls, layers: Collection[str], features: FeatureSet) -> bool:
        return Layer.ATTRIBUTES in layers and cls.name in features

    def tune(self, trials: Sequence[Trial]) -> Arrays:
        """Raise each rare value's score as far as serves its F1 while accuracy beats the majority's."""
        rows: dict[str, list[tuple[dict[str, float], str]]] = {}
        for lesson in (trial.lesson for trial in trials):
            twins = lesson.event_twins()
            for name, (labels, scores) in self._shared_scores(lesson).items():
                for mention, own in zip(lesson.triggers.items, scores.tolist(), strict=True):
                    if mention in twins and name in twins[mention].attributes:
                        entry = dict(zip(labels, own, strict=True)), twins[mention].attributes[name]
                        rows.setdefault(name, []).append(entry)
        tuned = {}
        for name, entries in rows.items():
            labels = [label for label, _ in Counter(answer for _, answer in entries).most_common()]
            scores = np.array([[own.get(label, -np.inf) for label in labels] for own, _ in entries])
            truth = np.array([labels.index(answer) for _, answer in entries])
            for column in range(1, len(labels)):
                bias = _best_bias(scores, column, truth)
                scores[:, column] += bias
                tuned[f"{name}/{labels[column]}"] = np.array(bias)
        return tuned

    def predict(self, batch: Batch, decoding: Decoding) -> None:
        for name, (labels, scores) in self._shared_scores(batch).items():
            scores += [self.tuned.get(f"{name}/{label}", 0) for label in labels]
            for mention, best in zip(batch.triggers.items, scores.argmax(axis=1).tolist(), strict=True):
                mention.attributes[name] = labels[best]
        batch.settle(Layer.ATTRIBUTES)

    def _shared_scores(self, batch: Batch) -> dict[str, tuple[list[str], Array]]:
        numbers: dict[tuple[int, str | int], int] = {}
        owned = enumerate(zip(batch.triggers.owners.tolist(), batch.triggers.items, strict=True))
        chains = np.array(
            [numbers.setdefault((o, m.chain or n), len(numbers)) for n, (o, m) in owned], np.int64
        )
        sizes, share = np.bincount(chains)[chains, None], self.settings["share"]
        shared = {}
        for name, (labels, scores) in batch.attribute_scores.items():
            totals = np.zeros((len(numbers), len(labels)))
            np.add.at(totals, chains, scores)
            shared[name] = labels, share * totals[chains] / sizes + (1 - share) * scores
        return shared


def _best_bias(scores: Array, column: int, truth: Array) -> float:
    """Label 0 is the commonest."""
    baseline = (truth == 0).mean()

    def merit(bias: float) -> tuple[float, float]:
        found = (scores + bias * (np.arange(scores.shape[1]) == column)).argmax(axis=1)
        f1 = ((found == column) & (truth == column)).sum() / (
            (found == column).sum() + (truth == column).sum()
        )
        return min((found == truth).mean() - baseline, 0.002), f1

    return max(_BIASES, key=merit)
