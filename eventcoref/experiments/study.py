"""Train and test any number of set-ups on the same folds, keeping what is finished."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property
from importlib.resources import files
from itertools import accumulate, zip_longest
from pathlib import Path
from typing import Any

from eventcoref import formats
from eventcoref.atomic import explained, write_file
from eventcoref.backends import fit_model, load_model
from eventcoref.document import Document
from eventcoref.errors import InputError
from eventcoref.experiments.baseline import Baseline
from eventcoref.experiments.folds import Fold, layer_names
from eventcoref.experiments.perturbations import Lean, Perturbation
from eventcoref.given import Given
from eventcoref.language.detection import require_language
from eventcoref.learning.bundle import BUNDLED, find_bundle, read_manifest
from eventcoref.parallel import ordered_map
from eventcoref.progress import Progress, silent
from eventcoref.resolver import Training, Workspace
from eventcoref.scoring import Scores, Scoring, score
from eventcoref.stamps import digest
from eventcoref.version import VERSION

_PERTURBING = ("perturbations", "rewriting", "words", "lexicon")  # the modules that change training text


@dataclass(frozen=True)
class Run:
    """One way to train a model, and to test it."""

    training: Training
    given: Given = field(default_factory=Given)  # when testing
    perturbation: Perturbation | Lean | None = None  # of the training documents

    def as_dict(self) -> dict[str, Any]:
        return plain_data(asdict(self))


@dataclass(frozen=True)
class Outcome:
    """What a run predicted for each test document, fold after fold, and how that scored."""

    run: Run
    predictions: list[Document]
    scores: Scores  # pooled over the folds
    by_fold: list[Scores]


@dataclass(frozen=True, kw_only=True)
class Study:
    """The documents and settings that the runs of an experiment share."""

    folds: Sequence[Fold]
    training: Training
    given: Given = field(default_factory=Given)
    scoring: Scoring = field(default_factory=Scoring)
    model: str | None = None  # a trained model, which takes the place of all training
    workspace: Workspace = field(default_factory=Workspace)
    scheduler: str | None = None

    @cached_property
    def keys(self) -> list[Document]:
        """The test documents, fold after fold."""
        return [document for fold in self.folds for document in fold.test]

    @property
    def default_run(self) -> Run:
        return Run(self.training, self.given)

    def per_fold(self, documents: Sequence[Any]) -> Iterator[Sequence[Any]]:
        """Cut a sequence that runs beside `keys` into one piece for each fold."""
        ends = list(accumulate(len(fold.test) for fold in self.folds))
        return (documents[start:end] for start, end in zip([0, *ends], ends, strict=False))

    def perform(self, runs: Sequence[Run]) -> list[Outcome]:
        """Predict and score. Runs that differ only in what is given at test time share one model."""
        for key in self.keys:  # better refused now than after the training
            require_language(key, self.training.language)
            for run in runs:
                run.given.check(key)
        found = self._predict(runs)
        outcomes = []
        for run in runs:
            predictions = [doc for n in range(len(self.folds)) for doc in found[self._file_name(n, run)]]
            scores = score(self.keys, predictions, self.scoring)
            by_fold = [scores.select(rows) for rows in self.per_fold(range(len(self.keys)))]
            outcomes.append(Outcome(run, predictions, scores, by_fold))
        return outcomes

    def baseline(self, given: Given) -> Scores | None:
        """The trivial baseline's scores; None without training documents."""
        if not all(fold.train for fold in self.folds):
            return None
        pairs = zip(self._baselines, self.folds, strict=True)
        predictions = [baseline.resolve(key, given) for baseline, fold in pairs for key in fold.test]
        return score(self.keys, predictions, self.scoring)

    def settings(self) -> dict[str, Any]:
        """Everything that is needed to repeat the study."""
        return {
            "version": VERSION,
            "model": self.model,
            "training": None if self.model else plain_data(asdict(self.training)),
            "seed": self.training.seed,
            "given": plain_data(asdict(self.given)),
            "signature": self.scoring.signature,
            "folds": [
                {"train": len(fold.train), "dev": len(fold.dev), "test": [doc.id for doc in fold.test]}
                for fold in self.folds
            ],
        }

    def setup(self) -> str:
        """The settings without which a reader cannot interpret a table."""
        folds = f" in {len(self.folds)} folds" if len(self.folds) > 1 else ""
        system = f"the model {self.model}" if self.model else f"the {self.training.backend} backend"
        gold = f" Gold layers: {layer_names(self.given.layers)}." if self.given.layers else ""
        return (
            f"{len(self.keys)} test documents{folds}, {system}, seed {self.training.seed}.{gold} "
            f"Scoring: {self.scoring.signature}"
        )

    @cached_property
    def _baselines(self) -> list[Baseline]:
        return [Baseline(fold.train) for fold in self.folds]

    def _predict(self, runs: Sequence[Run]) -> dict[str, list[Document]]:
        if self.workspace.folder:
            with explained(self.workspace.folder):
                (self.workspace.folder / "predictions").mkdir(parents=True, exist_ok=True)
        found, rounds = self._plan(runs)
        task = "resolving" if self.model else "training and testing"
        done, total = 0, sum(map(len, rounds))
        for jobs in rounds:
            self.workspace.progress(task, done, total)
            results = ordered_map(
                _work,
                self._share_cores(jobs, f"{task}, {{}} of {total}", done),
                jobs=self.workspace.jobs,
                scheduler=self.scheduler,
            )
            for result in results:
                found |= result
                if self.workspace.folder:
                    for name, documents in result.items():
                        content = "".join(formats.WRITERS["json"](documents))
                        write_file(self.workspace.folder / "predictions" / name, content)
                done += 1
                self.workspace.progress(task, done, total)
        return found

    def _plan(self, runs: Sequence[Run]) -> tuple[dict[str, list[Document]], list[list["_Job"]]]:
        """The predictions that an earlier study left, and the work that remains, in rounds.

        Trainings that differ only in the layers given and the features left out can share components. They
        share a folder too, so each round has at most one of them.
        """
        found = {}
        # A worker's current folder may not be this one.
        model = (
            self.model if self.model is None or self.model in BUNDLED else str(Path(self.model).absolute())
        )
        families: dict[str, dict[str, _Job]] = defaultdict(dict)
        for run in runs:
            for number, fold in enumerate(self.folds):
                name = self._file_name(number, run)
                if (earlier := self._read(name, fold)) is not None:
                    found[name] = earlier
                    continue
                family = self._identity(
                    number, replace(run.training, given=frozenset(), without=frozenset()), run.perturbation
                )
                folder = (
                    self.workspace.folder
                    and self.workspace.folder.absolute() / "cache" / f"fold{number + 1}-{family}"
                )
                job = _Job(fold, run.training, run.perturbation, model, Workspace(folder=folder), {})
                job = families[family].setdefault(self._identity(number, run.training), job)
                job.tests[name] = run.given
        rounds = zip_longest(*(family.values() for family in families.values()))
        return found, [[job for job in jobs if job] for jobs in rounds]

    def _share_cores(self, jobs: list["_Job"], title: str, done: int) -> Iterator["_Job"]:
        """Give each job its part of the cores. One that runs in this process reports its own steps too."""
        here = self.scheduler is None and min(len(jobs), self.workspace.jobs) == 1
        cores = 1 if self.scheduler else max(1, self.workspace.jobs // len(jobs))
        for number, job in enumerate(jobs, done + 1):
            progress = _within(title.format(number), self.workspace.progress) if here else silent
            yield replace(job, workspace=replace(job.workspace, jobs=cores, progress=progress))

    def _read(self, name: str, fold: Fold) -> list[Document] | None:
        if self.workspace.folder is None:
            return None
        try:
            documents = list(formats.read(self.workspace.folder / "predictions" / name))
        except InputError:  # not made yet, or damaged since
            return None
        if len(documents) != len(fold.test):
            return None
        return [replace(document, id=key.id) for document, key in zip(documents, fold.test, strict=True)]

    def _file_name(self, number: int, run: Run) -> str:
        identity = self._identity(number, run.training, run.perturbation)
        return f"fold{number + 1}-{_digest(identity, asdict(run.given))}.jsonl"

    def _identity(
        self, number: int, training: Training, perturbation: Perturbation | Lean | None = None
    ) -> str:
        """Changes with anything that could change a fold's model."""
        origin = self._model_checksums or [asdict(training), perturbation and asdict(perturbation)]
        return _digest(_code_digest(), self._fold_digests[number], origin)

    @cached_property
    def _model_checksums(self) -> dict[str, Any] | None:
        return asdict(read_manifest(find_bundle(self.model))) if self.model else None

    @cached_property
    def _fold_digests(self) -> list[str]:
        digest_of = cache(lambda document: _digest(formats.WRITERS["json"].render(document)))
        parts = ([fold.train, fold.dev, fold.test] for fold in self.folds)
        return [_digest([list(map(digest_of, part)) for part in fold]) for fold in parts]


@dataclass(frozen=True)
class _Job:
    fold: Fold
    training: Training
    perturbation: Perturbation | Lean | None
    model: str | None
    workspace: Workspace
    tests: dict[str, Given]  # by the name of the file that keeps the predictions


def _work(job: _Job) -> dict[str, list[Document]]:
    if job.model:
        resolver = load_model(job.model)
    else:
        train = (
            job.perturbation.apply(job.fold.train, job.training.language)
            if job.perturbation
            else job.fold.train
        )
        resolver = fit_model(train, job.fold.dev, job.training, job.workspace)
    results = {}
    for done, (name, given) in enumerate(job.tests.items()):
        job.workspace.progress("testing", done, len(job.tests))
        results[name] = list(resolver.pipe(job.fold.test, given=given))
    return results


def _within(title: str, progress: Progress) -> Progress:
    return lambda task, done, total: progress(f"{title}: {task}", done, total)


def plain_data(settings: Any) -> Any:
    """Settings as JSON holds them, with sets in order."""
    return json.loads(json.dumps(settings, default=_sorted_or_text))


def _sorted_or_text(value: Any) -> Any:
    return sorted(value) if isinstance(value, set | frozenset) else str(value)


def _digest(*parts: Any) -> str:
    return digest(json.dumps(parts, sort_keys=True, default=_sorted_or_text))


@cache
def _code_digest() -> str:
    """Someone who edits a feature and runs an experiment again must not be shown the old results."""
    package, features = Path(__file__).parents[1], Path(str(files("eventcoref.features")))
    sources = [package / "given.py", package / "dating.py"]
    sources += [package / "experiments" / f"{name}.py" for name in _PERTURBING]
    for name in ("classical", "neural", "language", "learning"):
        sources += sorted((package / name).glob("*.py"))
    sources += sorted(path for path in features.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return _digest(VERSION, [digest(path.read_bytes()) for path in sources])
