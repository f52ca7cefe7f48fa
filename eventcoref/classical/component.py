"""What every stage of the pipeline has in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, ClassVar, Self

import numpy as np

from eventcoref.classical.batch import Batch, Lesson
from eventcoref.classical.feature_sets import FeatureSet, Settings
from eventcoref.classical.lazy import lazy
from eventcoref.classical.lexicons import Lexicons
from eventcoref.classical.tables import Array, Indices
from eventcoref.document import Layer
from eventcoref.learning.crf import Crf
from eventcoref.learning.features import Keys, Templates
from eventcoref.learning.linear import Arrays, LinearModel
from eventcoref.resolver import Decoding


@dataclass
class Examples:
    """What one model learns from. With `sequences` that model is a CRF, and otherwise an SVM."""

    keys: Keys
    labels: list[str]
    settings: Settings
    sequences: Indices | None = None

    def where(self, kept: Array) -> "Examples":
        sequences = None if self.sequences is None else self.sequences[kept]
        return Examples(self.keys[:, kept], list(compress(self.labels, kept)), self.settings, sequences)


@dataclass
class Trial:
    """A lesson, with a component that has not learned from it."""

    component: Any
    lesson: Lesson
    examples: dict[str, Examples]


@dataclass
class Component(ABC):
    """One stage. It reads the layers in `needs`, and predicts and settles those in `adds`."""

    name: ClassVar[str]
    sections: ClassVar[tuple[str, ...]]  # of the feature set
    needs: ClassVar[tuple[Layer, ...]]
    adds: ClassVar[tuple[Layer, ...]]

    features: FeatureSet
    lexicons: Lexicons
    tables: Arrays = field(default_factory=dict)  # counted from labels
    svms: dict[str, LinearModel] = field(default_factory=dict)
    crfs: dict[str, Crf] = field(default_factory=dict)
    tuned: Arrays = field(default_factory=dict)  # chosen on held-out predictions

    @classmethod
    def applies(cls, layers: Collection[str], features: FeatureSet) -> bool:
        """Whether a model of these layers has this component."""
        return cls.adds[0] in layers

    def tabulate(self, lessons: Sequence[Lesson]) -> Arrays:
        """Count the tables that features read."""
        return {}

    def examples(self, lesson: Lesson) -> dict[str, Examples]:
        """The examples for each model to train."""
        return {}

    def tune(self, trials: Sequence[Trial]) -> Arrays:
        """Choose thresholds."""
        return {}

    @abstractmethod
    def predict(self, batch: Batch, decoding: Decoding) -> None: ...

    def labels(self) -> dict[str, list[str]]:
        """The labels that it can give, for the manifest."""
        return {}

    @property
    def settings(self) -> Settings:
        return self.features[self.name]

    @lazy
    def templates(self) -> Templates:
        return Templates(self.settings["templates"])

    def to_arrays(self) -> Arrays:
        arrays = {f"tables/{name}": array for name, array in self.tables.items()}
        arrays |= {f"tuned/{name}": array for name, array in self.tuned.items()}
        learned: dict[str, Mapping[str, LinearModel | Crf]] = {"svm": self.svms, "crf": self.crfs}
        for kind, models in learned.items():
            arrays[f"{kind}/names"] = np.array(list(models), dtype=str)
            for number, model in enumerate(models.values()):
                arrays |= {f"{kind}{number}/{part}": array for part, array in model.to_arrays().items()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays, features: FeatureSet, lexicons: Lexicons) -> Self:
        def under(folder: str) -> Arrays:
            return {name.partition("/")[2]: a for name, a in arrays.items() if name.startswith(f"{folder}/")}

        svms, crfs = (enumerate(arrays[f"{kind}/names"].tolist()) for kind in ("svm", "crf"))
        return cls(
            features,
            lexicons,
            under("tables"),
            {name: LinearModel.from_arrays(under(f"svm{number}")) for number, name in svms},
            {name: Crf.from_arrays(under(f"crf{number}")) for number, name in crfs},
            under("tuned"),
        )
