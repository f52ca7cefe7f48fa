"""Lu and Ng's Tables 3 and 8: the same corpus under each variant of a model."""

from collections.abc import Sequence

from eventcoref.errors import UsageError
from eventcoref.experiments import published
from eventcoref.experiments.backend_choices import CHOICES
from eventcoref.experiments.folds import layer_names
from eventcoref.experiments.oracles import UPSTREAM
from eventcoref.experiments.report import Report
from eventcoref.experiments.rows import Row, perform_rows
from eventcoref.experiments.score_tables import name_of
from eventcoref.experiments.study import Study
from eventcoref.experiments.tables import Cell, Table


def variants(study: Study, *, encoders: Sequence[str] = (), on_ace: bool = False) -> Report:
    """`encoders` are a small and a large one, which take the place of the presets' own."""
    if study.model:
        raise UsageError("variants trains its own models; leave out --model")
    runs = dict(CHOICES[study.training.backend].variants(study, encoders))
    first = next(iter(runs))
    rows = [Row(name, own, None if name == first else first) for name, own in runs.items()]
    results = perform_rows(study, rows)
    header = [name_of(results.headline), "MUC", "singleton recall", "trigger F1"]
    figures: list[list[Cell]] = []
    for label, outcome in results.outcomes.items():
        scores = outcome.scores
        figures.append(
            [
                label,
                scores[results.headline].f1,
                scores["muc"].f1,
                scores["singletons"].recall,
                scores["trigger"].f1,
            ]
        )
    notes = [f"The base encoder is {encoders[0]}, and the large one {encoders[1]}."] if encoders else []
    taught = frozenset().union(*(document.layers for fold in study.folds for document in fold.train))
    if missing := UPSTREAM - taught:
        notes.append(f"The rich variants learn no {layer_names(missing)}, as the corpus lacks them.")
    table = Table("Model variants", ["", *header], figures, notes, header)
    if on_ace and runs.keys() <= published.LU_NG_VARIANTS.keys():
        table = table.beside(
            [f"paper's {name}" for name in header], [published.LU_NG_VARIANTS[name] for name in runs]
        )
    tables = [
        table,
        results.metric_table("Every metric", ("muc", "b3", "ceafe", "blanc", "trigger")),
        results.test_table("Each row against the first"),
    ]
    return Report("Variants, after Lu and Ng (2021)", tables, results.details())
