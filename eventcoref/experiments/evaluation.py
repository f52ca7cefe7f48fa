"""Score a trained model against labelled documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from eventcoref import formats
from eventcoref.backends import load_model
from eventcoref.document import Document
from eventcoref.errors import InputError
from eventcoref.experiments.baseline import Baseline
from eventcoref.experiments.folds import apart, held_out
from eventcoref.experiments.score_tables import intervals, name_of, score_tables
from eventcoref.experiments.tables import Table
from eventcoref.given import Given
from eventcoref.language.detection import detect_language
from eventcoref.progress import Progress, silent
from eventcoref.resolver import Resolver
from eventcoref.scoring import Scores, Scoring, score

THRESHOLDS = [tenths / 10 for tenths in range(1, 10)]


@dataclass(frozen=True)
class Evaluation:
    """A model's predictions on test documents, and their scores."""

    scores: Scores
    predictions: list[Document]
    baseline: Scores | None = None  # None: no training documents are known
    curve: dict[float, Scores] = field(default_factory=dict)  # by link threshold

    def as_dict(self) -> dict[str, Any]:
        result = {**self.scores.as_dict(), "intervals": intervals(self.scores)}
        if self.baseline:
            result["baseline"] = self.baseline.as_dict()
        if self.curve:
            result["curve"] = [
                {"threshold": threshold, "muc": s["muc"]._asdict(), "conll": s.conll, "avg_f": s.avg_f}
                for threshold, s in self.curve.items()
            ]
        return result

    def tables(self) -> list[Table]:
        tables = score_tables(self.scores, self.baseline)
        if self.curve:
            headline = self.scores.headline
            header = ["threshold", "MUC recall", "MUC precision", "MUC F1", name_of(headline)]
            rows = [[threshold, *s["muc"], s[headline].f1] for threshold, s in self.curve.items()]
            tables.append(Table("Links by threshold", header, rows))
        return tables


def evaluate(
    resolver: Resolver | None,
    corpus: formats.Corpus,
    *,
    given: str | Iterable[str] | Given | None = None,
    scoring: str | Scoring = "kbp",
    threshold: float | None = None,
    curve: bool = False,
    train: Sequence[Document] | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Score a model on a corpus's test split, or on all of a corpus that has none.

    With no `resolver`, the bundled model of the corpus's language is scored. The baseline learns from
    `train`, by default the corpus's training split.
    """
    keys, layers, scoring = held_out(corpus), Given.parse(given), Scoring.parse(scoring)
    model = resolver or load_model(_language_of(keys))

    def resolve(task: str, threshold: float | None) -> list[Document]:
        predictions = []
        for document in model.pipe(keys, given=layers, threshold=threshold):
            predictions.append(document)
            progress(task, len(predictions), len(keys))
        return predictions

    predictions = resolve("resolving", threshold)
    result = Evaluation(score(keys, predictions, scoring), predictions)
    if train := apart(corpus.splits.get("train", ()) if train is None else train, keys):
        baseline = Baseline(train)
        result = replace(
            result, baseline=score(keys, [baseline.resolve(key, layers) for key in keys], scoring)
        )
    if curve and "muc" not in result.scores:
        raise InputError(f"{keys[0].name}: has no labelled chains, which the threshold curve needs")
    for step in THRESHOLDS if curve else ():
        result.curve[step] = score(keys, resolve(f"resolving at threshold {step}", step), scoring)
    return result


def _language_of(documents: Sequence[Document]) -> str:
    languages = {detect_language(document) for document in documents}
    if len(languages) > 1:
        raise InputError("the corpus has both Chinese and English documents; choose one language (--lang)")
    return languages.pop()
