"""Lu and Ng's Table 5: how a model suffers when one kind of word is replaced in its training documents."""

from dataclasses import replace
from statistics import mean, stdev

from eventcoref.errors import UsageError
from eventcoref.experiments import published
from eventcoref.experiments.folds import layer_names, shared_layers
from eventcoref.experiments.perturbations import KINDS, Perturbation
from eventcoref.experiments.report import Report
from eventcoref.experiments.rows import Row, perform_rows
from eventcoref.experiments.score_tables import name_of
from eventcoref.experiments.study import Study
from eventcoref.experiments.tables import Cell, Table

_NONE = "No perturbation"


def perturb(study: Study, *, repeats: int | None = None, on_ace: bool = False) -> Report:
    """`repeats` is the number of runs of each perturbation; by default, as in the paper."""
    if study.model:
        raise UsageError("perturb trains its own models; leave out --model")
    present = shared_layers([document for fold in study.folds for document in fold.train])
    groups, titles, notes = {"none": [Row(_NONE, study.default_run)]}, {"none": _NONE}, []
    for name, kind in KINDS.items():
        if missing := kind.needs - present:
            notes.append(f"{kind.title}: left out, as the corpus lacks {layer_names(missing)}.")
            continue
        seeds = range(study.training.seed, study.training.seed + (repeats or kind.repeats))
        runs = {seed: replace(study.default_run, perturbation=Perturbation(name, seed)) for seed in seeds}
        groups[name] = [Row(f"{kind.title}, seed {seed}", run, _NONE) for seed, run in runs.items()]
        titles[name] = kind.title
    results = perform_rows(study, [row for group in groups.values() for row in group])
    figures: list[list[Cell]] = []
    for name, group in groups.items():
        scores = [results.outcomes[row.label].scores for row in group]
        chains, triggers = ([own[measure].f1 for own in scores] for measure in (results.headline, "trigger"))
        figures.append(
            [
                titles[name],
                len(group),
                mean(chains),
                stdev(chains) if len(group) > 1 else None,
                mean(triggers),
            ]
        )
    headline = name_of(results.headline)
    header = ["", "runs", headline, "standard deviation", "trigger F1"]
    table = Table("Training on perturbed documents", header, figures, notes, [headline, "trigger F1"])
    if on_ace:
        table = table.beside(
            ["paper's AVG-F", "paper's trigger F1"], [published.LU_NG_PERTURBATIONS[name] for name in groups]
        )
    tables = [table, results.test_table("Each run against no perturbation")]
    return Report("Perturbations, after Lu and Ng (2021)", tables, results.details())
