"""Train the components in turn, each on out-of-fold predictions of those before it.

The documents are dealt into parts. A part's features read tables counted on the other parts, and its
predictions come from models that were trained without it, so training sees the mistakes that use will.
"""

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from eventcoref.atomic import write_file
from eventcoref.classical.batch import Lesson, analyze
from eventcoref.classical.component import Component, Examples, Trial
from eventcoref.classical.feature_sets import FeatureSet
from eventcoref.classical.lexicons import Lexicons
from eventcoref.classical.pipeline import COMPONENTS, REVISION, run_component
from eventcoref.document import Document, Layer
from eventcoref.given import Given
from eventcoref.language.analysis import Analyzer
from eventcoref.learning.crf import Crf, fit_crf
from eventcoref.learning.features import join_keys
from eventcoref.learning.linear import Arrays, LinearModel
from eventcoref.learning.svm import fit_svm
from eventcoref.parallel import ordered_map
from eventcoref.resolver import Decoding, Training, Workspace
from eventcoref.splitting import assign_parts
from eventcoref.stamps import digest

_FOLDS = 3
_PARTS = 2 * _FOLDS


@dataclass
class Stage:
    """A trained component, and for each part of the training data one that did not learn from it."""

    final: Component
    held_out: list[Component]


class Trainer:
    def __init__(
        self,
        features: FeatureSet,
        lexicons: Lexicons,
        analyzer: Analyzer,
        training: Training,
        workspace: Workspace,
    ) -> None:
        self._features, self._lexicons, self._analyzer = features, lexicons, analyzer
        self._training, self._workspace = training, workspace

    def train(self, train: Sequence[Document], dev: Sequence[Document]) -> list[Component]:
        """The components for the layers that the documents have. `dev` only helps to choose thresholds."""
        present = frozenset().union(*(document.layers for document in train))
        kinds = [kind for kind in COMPONENTS if kind.applies(present, self._features)]
        self._workspace.progress("analysing the text", 0, 1)
        parts = assign_parts(train, min(_PARTS, len(train)), self._training.seed)
        groups = [
            [d for d, own in zip(train, parts, strict=True) if own == part] for part in sorted(set(parts))
        ]
        lessons, tuning = [self._lesson(group) for group in groups], [self._lesson(dev)] if dev else []
        self._workspace.progress("analysing the text", 1, 1)

        base = digest(
            REVISION, self._analyzer.identity, self._training.seed, *map(_fingerprint, (train, dev))
        )
        sources: dict[Layer, str] = {}
        components = []
        for kind in kinds:
            inputs = [
                "given" if layer in self._training.given else sources.get(layer) for layer in kind.needs
            ]
            key = digest(base, [self._features[section] for section in kind.sections], inputs)
            sources |= dict.fromkeys(kind.adds, key)
            path = self._workspace.folder and self._workspace.folder / f"{kind.name}-{key}.npz"
            if path and path.exists():
                stage = self._load(kind, path, len(lessons))
            else:
                stage = self._fit(kind, lessons, tuning)
                if path:
                    _store(stage, path)
            components.append(stage.final)
            if kind is not kinds[-1]:
                for component, lesson in zip(
                    [*stage.held_out, stage.final], [*lessons, *tuning], strict=False
                ):
                    run_component(component, lesson, Decoding())
        return components

    def _lesson(self, documents: Sequence[Document]) -> Lesson:
        analyses = analyze(documents, self._analyzer, self._training.language)
        return Lesson(documents, analyses, self._lexicons, Given(self._training.given))

    def _fit(self, kind: type[Component], lessons: list[Lesson], tuning: list[Lesson]) -> Stage:
        task = f"training {kind.name}"
        self._workspace.progress(task, 0, 0)
        blank = kind(self._features, self._lexicons)

        def counted_on(chosen: list[Lesson]) -> Component:
            return kind(self._features, self._lexicons, blank.tabulate(chosen))

        final = counted_on(lessons)
        held_out = [counted_on([other for other in lessons if other is not lesson]) for lesson in lessons]
        examples = [component.examples(lesson) for component, lesson in zip(held_out, lessons, strict=True)]

        jobs = [
            (name, learners, chosen)
            for name in dict.fromkeys(name for own in examples for name in own)
            for fold, learners in [
                (None, [final]),
                *((fold, held_out[fold::_FOLDS]) for fold in range(_FOLDS)),
            ]
            if (chosen := _examples_outside(examples, name, fold))
        ]
        tasks = ((_join(chosen), self._training.seed) for _, _, chosen in jobs)
        models = ordered_map(_fit_model, tasks, jobs=self._workspace.jobs)
        for done, ((name, learners, _), model) in enumerate(zip(jobs, models, strict=True), 1):
            for learner in learners:
                if isinstance(model, Crf):
                    learner.crfs[name] = model
                else:
                    learner.svms[name] = model
            self._workspace.progress(task, done, len(jobs))

        trials = [Trial(*entry) for entry in zip(held_out, lessons, examples, strict=True)]
        tuned = final.tune(trials + [Trial(final, lesson, final.examples(lesson)) for lesson in tuning])
        for component in (final, *held_out):
            component.tuned = tuned
        return Stage(final, held_out)

    def _load(self, kind: type[Component], path: Path, parts: int) -> Stage:
        with np.load(path) as stored:
            own: list[Arrays] = [{} for _ in range(parts + 1)]
            for name in stored:
                number, _, rest = name.partition("/")
                own[int(number)][rest] = stored[name]
        final, *held_out = (kind.from_arrays(arrays, self._features, self._lexicons) for arrays in own)
        return Stage(final, held_out)


def _store(stage: Stage, path: Path) -> None:
    components = enumerate([stage.final, *stage.held_out])
    arrays = {
        f"{number}/{name}": array for number, own in components for name, array in own.to_arrays().items()
    }
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, buffer.getvalue())


def _examples_outside(examples: list[dict[str, Examples]], name: str, fold: int | None) -> list[Examples]:
    chosen = (own.get(name) for part, own in enumerate(examples) if part % _FOLDS != fold)
    return [own for own in chosen if own and own.labels]


def _join(parts: list[Examples]) -> Examples:
    joined = replace(parts[0], keys=join_keys([part.keys for part in parts]))
    joined.labels = [label for part in parts for label in part.labels]
    sequences = [
        part.sequences * len(parts) + n for n, part in enumerate(parts) if part.sequences is not None
    ]
    joined.sequences = np.concatenate(sequences) if sequences else None
    return joined


def _fit_model(task: tuple[Examples, int]) -> LinearModel | Crf:
    examples, seed = task
    if examples.sequences is None:
        return fit_svm(examples.keys, examples.labels, seed=seed, **examples.settings)
    return fit_crf(examples.keys, examples.labels, examples.sequences, **examples.settings)


def _fingerprint(documents: Sequence[Document]) -> str:
    """Changes with anything in the documents that training reads."""
    running = hashlib.sha256()
    for doc in documents:
        facts = doc.text, doc.date, doc.story, doc.prose, doc.regions, sorted(doc.layers)
        running.update(ascii((facts, doc.mentions, doc.event_mentions)).encode())
    return running.hexdigest()
