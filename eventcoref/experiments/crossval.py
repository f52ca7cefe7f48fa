"""Cross-validate one way of training."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from eventcoref import formats
from eventcoref.atomic import write_file
from eventcoref.document import Document
from eventcoref.experiments.evaluation import Evaluation
from eventcoref.experiments.folds import make_folds
from eventcoref.experiments.score_tables import measured, name_of
from eventcoref.experiments.study import Study
from eventcoref.experiments.tables import Cell, Table
from eventcoref.given import Given
from eventcoref.resolver import Training, Workspace
from eventcoref.scoring import Scores, Scoring

_BY_FOLD = ("muc", "b3", "ceafe", "blanc", "conll", "avg_f", "trigger")


@dataclass(frozen=True, kw_only=True)
class CrossValidation(Evaluation):
    """`scores` pools the counts of all folds; `by_fold` shows how far the folds differ."""

    by_fold: list[Scores]
    settings: dict[str, Any]

    def spread(self) -> dict[str, dict[str, Any]]:
        """Each fold's F1, with their mean and standard deviation."""
        series = {name: [s[name].f1 for s in self.by_fold] for name in measured(self.scores, _BY_FOLD)}
        return {name: {"folds": f1, "mean": mean(f1), "sd": stdev(f1)} for name, f1 in series.items()}

    def as_dict(self) -> dict[str, Any]:
        return {**super().as_dict(), "spread": self.spread(), "settings": self.settings}

    def tables(self) -> list[Table]:
        spread = self.spread()
        rows: list[list[Cell]] = [
            [f"fold {number + 1}", len(scores.ids), *(column["folds"][number] for column in spread.values())]
            for number, scores in enumerate(self.by_fold)
        ]
        for label, key in (("mean", "mean"), ("standard deviation", "sd")):
            rows.append([label, None, *(column[key] for column in spread.values())])
        return [*super().tables(), Table("F1 by fold", ["", "documents", *map(name_of, spread)], rows)]


def crossval(
    corpus: formats.Corpus,
    training: Training,
    *,
    folds: int | None = None,
    extra: Sequence[Document] = (),
    dev: Sequence[Document] = (),
    given: str | Iterable[str] | Given | None = None,
    scoring: str | Scoring = "kbp",
    workspace: Workspace | None = None,
    scheduler: str | None = None,
) -> CrossValidation:
    """Train and test on each fold: the corpus's given folds, or else five of all but its test split.

    `extra` documents are only trained on. The workspace's folder gets each fold's predictions and the
    scores, and lets a run that was stopped resume.
    """
    study = Study(
        folds=make_folds(corpus, folds, seed=training.seed, extra=extra, dev=dev),
        training=training,
        given=Given.parse(given),
        scoring=Scoring.parse(scoring),
        workspace=workspace or Workspace(),
        scheduler=scheduler,
    )
    (outcome,) = study.perform([study.default_run])
    result = CrossValidation(
        outcome.scores,
        outcome.predictions,
        study.baseline(study.given),
        by_fold=outcome.by_fold,
        settings=study.settings(),
    )
    if study.workspace.folder:
        _save(result, study, study.workspace.folder)
    return result


def _save(result: CrossValidation, study: Study, folder: Path) -> None:
    if (folder / "scores.json").exists():  # an earlier run may have had more folds
        for number in count(len(study.folds) + 1):
            if not (stale := folder / f"fold{number}.jsonl").exists():
                break
            stale.unlink()
    for number, predictions in enumerate(study.per_fold(result.predictions), 1):
        write_file(folder / f"fold{number}.jsonl", "".join(formats.WRITERS["json"](predictions)))
    write_file(folder / "scores.json", json.dumps(result.as_dict(), ensure_ascii=False, indent=1) + "\n")
