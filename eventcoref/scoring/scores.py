"""Scores: counts for each document, from which every ratio is derived last."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from eventcoref.errors import InputError
from eventcoref.scoring.metrics import Counts
from eventcoref.scoring.settings import Scoring

METRICS = ("muc", "b3", "ceafe", "ceafm", "blanc", "lea")
COMPONENTS = (
    "trigger_span",
    "entity_mention",
    "time",
    "value",
    "entity_type",
    "entity_subtype",
    "entity_muc",
    "entity_b3",
    "entity_ceafe",
    "argument",
    "role",
)
AVERAGES = {
    "conll": ("muc", "b3", "ceafe"),
    "avg_f": ("muc", "b3", "ceafe", "blanc"),
    "entity_conll": ("entity_muc", "entity_b3", "entity_ceafe"),
}


class Measure(NamedTuple):
    """Percentages."""

    recall: float
    precision: float
    f1: float


class AttributeSummary(NamedTuple):
    """An attribute in percent, and what always answering the key's commonest value would score."""

    accuracy: float
    macro_f1: float  # the mean F1 of the values that the key has
    majority_value: str
    majority_accuracy: float
    majority_macro_f1: float


@dataclass(frozen=True, eq=False)
class Scores:
    """`scores["muc"].f1` is in percent, and `"role" in scores` says whether roles were measured."""

    scoring: Scoring
    ids: Sequence[str]
    counts: Mapping[str, np.ndarray]  # for each measure, a row of four `Counts` for each document
    missing: Sequence[str] = ()  # key documents without a response, scored as empty
    extra: Sequence[str] = ()  # response documents without a key, not scored

    @classmethod
    def tabulate(
        cls, scoring: Scoring, ids: Sequence[str], rows: Iterable[Mapping[str, Counts]], **unpaired: list[str]
    ) -> Self:
        counts: dict[str, np.ndarray] = {}
        for index, row in enumerate(rows):
            for name, values in row.items():
                if name not in counts:
                    counts[name] = np.zeros((len(ids), 4))
                counts[name][index] = values
        return cls(scoring, ids, counts, **unpaired)

    @classmethod
    def join(cls, parts: Sequence["Scores"]) -> Self:
        """The scores of all the documents of some parts, which were scored alike and fully paired."""
        names = dict.fromkeys(name for part in parts for name in part.counts)
        counts = {
            name: np.vstack([part.counts.get(name, np.zeros((len(part.ids), 4))) for part in parts])
            for name in names
        }
        return cls(parts[0].scoring, [id for part in parts for id in part.ids], counts)

    def __contains__(self, name: str) -> bool:
        return all(part in self.counts for part in _columns(name))

    def __getitem__(self, name: str) -> Measure:
        """Recall, precision and F1, from the counts summed over all documents."""
        self._require(name)
        return Measure(*map(float, _ratios(name, self.totals)))

    @cached_property
    def totals(self) -> dict[str, np.ndarray]:
        return {name: rows.sum(axis=0) for name, rows in self.counts.items()}

    @property
    def avg_f(self) -> float:
        """The mean F1 of MUC, B3, CEAFe and BLANC."""
        return self["avg_f"].f1

    @property
    def conll(self) -> float:
        """The mean F1 of MUC, B3 and CEAFe."""
        return self["conll"].f1

    @property
    def headline(self) -> str:
        """The name of the figure by which systems are compared: the triggers' if there are no chains."""
        return self.scoring.headline if self.scoring.headline in self else "trigger"

    @property
    def attributes(self) -> list[str]:
        """The names of the attributes' measures, each before its values': `attribute:tense=Future`."""
        return sorted(name for name in self.counts if name.startswith("attribute:"))

    @property
    def attribute_summaries(self) -> dict[str, AttributeSummary]:
        """For each attribute that the key has on the triggers that were found."""
        sizes: dict[str, dict[str, float]] = {}
        for name in self.attributes:
            attribute, _, value = name.removeprefix("attribute:").partition("=")
            if value and self.totals[name][1]:
                sizes.setdefault(attribute, {})[value] = float(self.totals[name][1])
        summaries = {}
        for attribute, values in sizes.items():
            majority = max(values, key=values.__getitem__)
            share = 100 * values[majority] / sum(values.values())
            summaries[attribute] = AttributeSummary(
                self[f"attribute:{attribute}"].recall,
                sum(self[f"attribute:{attribute}={value}"].f1 for value in values) / len(values),
                majority,
                share,
                float(_harmonic_mean(100, share)) / len(values),
            )
        return summaries

    def weighted(self, name: str, weights: np.ndarray) -> np.ndarray:
        """The F1 for each row of `weights`, which says how many times each document counts."""
        self._require(name)
        return _ratios(name, {part: weights @ self.counts[part] for part in _columns(name)})[2]

    def select(self, rows: Sequence[int]) -> "Scores":
        """The scores of the documents at some positions."""
        counts = {name: values[list(rows)] for name, values in self.counts.items()}
        return Scores(self.scoring, [self.ids[row] for row in rows], counts)

    def macro(self, name: str) -> Measure:
        """Recall and precision averaged over the documents that have something to find."""
        rows = self.counts[name][self.counts[name][:, 1] > 0]
        recall, precision, _ = (values.mean() for values in _ratios(name, {name: rows}))
        return Measure(float(recall), float(precision), float(_harmonic_mean(recall, precision)))

    def as_dict(self) -> dict[str, Any]:
        """The object that `--json` prints. A figure that the key has no labels for is None, or left out."""

        def measure(name: str) -> dict[str, float] | None:
            return self[name]._asdict() if name in self else None

        def f1(name: str) -> float | None:
            return self[name].f1 if name in self else None

        attributes: dict[str, Any] = {}
        for name in self.attributes:
            attribute, _, value = name.removeprefix("attribute:").partition("=")
            if value:
                attributes[attribute]["values"][value] = {
                    **self[name]._asdict(),
                    "count": int(self.totals[name][1]),
                }
            else:
                attributes[attribute] = {**self[name]._asdict(), "values": {}}
        for attribute, summary in self.attribute_summaries.items():
            attributes[attribute] |= summary._asdict()
        return {
            **{name: measure(name) for name in (*METRICS, "trigger", "mentions", "singletons")},
            "conll": f1("conll"),
            "avg_f": f1("avg_f"),
            "signature": self.scoring.signature,
            "trigger_partial": {
                name.removeprefix("partial:"): {"micro": measure(name), "macro": self.macro(name)._asdict()}
                for name in self.counts
                if name.startswith("partial:") and self.totals[name][1]
            },
            "components": {name: measure(name) for name in (*COMPONENTS, "entity_conll") if name in self},
            "attributes": attributes,
            "documents": len(self.ids),
            "missing_documents": list(self.missing),
            "extra_documents": list(self.extra),
        }

    def _require(self, name: str) -> None:
        if name not in self:
            raise InputError(f"{name} was not scored, as the key or the response has no labels for it")


def _columns(name: str) -> list[str]:
    """The counts that a measure is made from."""
    if name in AVERAGES:
        return [column for part in AVERAGES[name] for column in _columns(part)]
    return ["blanc_within", "blanc_across"] if name == "blanc" else [name]


def _ratios(name: str, totals: Mapping[str, np.ndarray]) -> np.ndarray:
    """Recall, precision and F1 along the first axis, from counts along the last."""
    if name in AVERAGES:
        return np.mean([_ratios(part, totals) for part in AVERAGES[name]], axis=0)
    if name == "blanc":  # the mean of the kinds of pair that the key has
        present = {part: 1.0 * (totals[part][..., 1] > 0) for part in _columns(name)}
        return _divide(
            sum(_ratios(part, totals) * has for part, has in present.items()), sum(present.values())
        )
    counts = totals[name]
    recall, precision = (100 * _divide(counts[..., first], counts[..., first + 1]) for first in (0, 2))
    return np.array([recall, precision, _harmonic_mean(recall, precision)])


def _harmonic_mean(recall: Any, precision: Any) -> np.ndarray:
    return _divide(2 * recall * precision, recall + precision)


def _divide(numerator: Any, denominator: Any) -> np.ndarray:
    return numerator / np.where(denominator > 0, denominator, np.inf)
