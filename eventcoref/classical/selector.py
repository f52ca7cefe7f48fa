"""A component that gives each candidate a label or rejects it, as those for triggers and arguments do."""

from collections.abc import Iterable, Sequence

import numpy as np

from eventcoref.classical.component import Component, Examples, Trial
from eventcoref.classical.tables import Array, Table
from eventcoref.learning.features import Keys
from eventcoref.learning.linear import Arrays, Scores

NONE = ""  # the label of a candidate that is nothing; it sorts first
_HOPELESS = -0.7  # a candidate that the detector scores lower is not labelled at all
_THRESHOLDS = np.array(sorted(np.linspace(-1, 1, 41), key=abs))  # a tie goes to the one nearest the SVM's own


class Selector(Component):
    """The paper has one multiclass SVM with a class for "none".

    With the setting `detector`, a binary SVM accepts candidates and the multiclass one only labels them. It
    shares evidence between rare labels, and trains several times faster.
    """

    def selection_examples(self, table: Table, labels: list[str], labelled: Array) -> dict[str, Examples]:
        examples = Examples(self.templates.keys(table.column), labels, self.settings["svm"]).where(labelled)
        if not self.settings["detector"]:
            return {"label": examples}
        real = np.array(examples.labels, dtype=str) != NONE
        cost = self.settings.get("detector_cost", examples.settings["cost"])
        settings = {**examples.settings, "cost": cost}
        return {
            "label": examples.where(real),
            "detector": Examples(examples.keys, ["yes" if is_real else NONE for is_real in real], settings),
        }

    @property
    def learned_labels(self) -> list[str]:
        """The columns of the labelling SVM's scores; none if it had nothing to learn from."""
        return self.svms["label"].labels if "label" in self.svms else []

    def decide(self, blocks: Iterable[Keys]) -> tuple[Array, Scores]:
        """Each candidate's best label, and its margin: above 0 it is accepted."""
        model, detector = self.svms.get("label"), self.svms.get("detector")
        if model is None:  # its share of the training data had no example of any label
            size = sum(keys.shape[1] for keys in blocks)
            return np.full(size, NONE), np.full(size, -np.inf, np.float32)
        labels, margins = [], []
        for keys in blocks:
            if detector:
                margin = _margin(detector.labels, detector.scores([keys]))
                likely = margin > _HOPELESS
                scores = np.zeros((len(margin), len(model.labels)), np.float32)
                scores[likely] = model.scores([keys[:, likely]])
                margin[~likely] = -np.inf
                margin += self.settings.get("label_weight", 0) * scores.max(axis=1)
            else:
                scores = model.scores([keys])
                margin = _margin(model.labels, scores)
                scores[:, 0] -= np.inf if model.labels[0] == NONE else 0
            labels.append(scores.argmax(axis=1))
            margins.append(margin)
        threshold = np.float32(self.tuned.get("threshold", 0))
        return np.array(model.labels)[np.concatenate(labels)], np.concatenate(margins) - threshold

    def tune(self, trials: Sequence[Trial]) -> Arrays:
        """The threshold with the best F1."""
        if not self.settings["tune_threshold"]:
            return {}
        found, right, wanted = np.zeros((3, len(_THRESHOLDS)))
        for trial in trials:
            every = trial.examples.get("detector", trial.examples["label"])
            truth = np.array(every.labels, dtype=object)
            if "detector" in trial.examples:
                truth[truth != NONE] = trial.examples["label"].labels
            labels, margins = trial.component.decide(
                np.array_split(every.keys, len(truth) // 2000 + 1, axis=1)
            )
            accepted = margins > _THRESHOLDS[:, None]
            found += accepted.sum(axis=1)
            right += (accepted & (labels == truth)).sum(axis=1)
            wanted += (truth != NONE).sum()
        return {"threshold": _THRESHOLDS[np.argmax(right / (found + wanted + 1))]}


def _margin(labels: list[str], scores: Scores) -> Scores:
    """By how much the best real label beats "none"."""
    if labels[0] != NONE:
        return np.full(len(scores), np.inf, np.float32)
    return scores[:, 1:].max(axis=1, initial=-np.inf) - scores[:, 0]
