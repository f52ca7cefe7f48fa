"""Lu and Ng's Tables 3 and 8: the same corpus under each variant of a model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from eventcoref.errors import UsageError
from eventcoref.experiments import published
from eventcoref.experiments.report import Report
from eventcoref.experiments.rows import Row, perform_rows
from eventcoref.experiments.score_tables import name_of
from eventcoref.experiments.study import Run, Study
from eventcoref.experiments.tables import Cell, Table
from eventcoref.resolver import Training

_KNOWLEDGE = frozenset({"attributes", "arguments", "entity-chains"})


def variants(study: Study, *, encoders: Sequence[str] = (), on_ace: bool = False) -> Report:
    """`encoders` are a small and a large one, which take the place of the presets' own."""
    if study.model:
        raise UsageError("variants trains its own models; leave out --model")
    trainings = dict(_VARIANTS[study.training.backend](study, encoders))
    first = next(iter(trainings))
    rows = [
        Row(name, Run(own, study.given), None if name == first else first) for name, own in trainings.items()
    ]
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
    table = Table("Model variants", ["", *header], figures, plotted=header)
    if on_ace and trainings.keys() <= published.LU_NG_VARIANTS.keys():
        table = table.beside(
            [f"paper's {name}" for name in header], [published.LU_NG_VARIANTS[name] for name in trainings]
        )
    tables = [
        table,
        results.metric_table("Every metric", ("muc", "b3", "ceafe", "blanc", "trigger")),
        results.test_table("Each row against the first"),
    ]
    return Report("Variants, after Lu and Ng (2021)", tables, results.details())


def _span_variants(study: Study, encoders: Sequence[str]) -> Iterator[tuple[str, Training]]:
    """Without a preset, each variant gets the paper's settings for it: KBP's if the corpus has realis."""
    base = study.training
    sizes: dict[str, str | None] = dict(zip(("base", "large"), encoders, strict=False))
    if not sizes:
        sizes = {"base": base.encoder} if base.encoder or base.preset else {"base": None, "large": None}
    has_realis = any("realis" in event.attributes for key in study.keys for event in key.event_mentions)
    for joining, knowledge, size in product(("pipeline", "joint"), ("lean", "rich"), sizes):
        preset = base.preset or f"{'kbp' if has_realis else 'ace'}-{joining}-{knowledge}-{size}"
        options = {**base.options, "joint": joining == "joint", "rich": knowledge == "rich"}
        yield (
            f"{joining}, {knowledge}, {size}",
            replace(base, preset=preset, encoder=sizes[size], options=options),
        )


def _pair_variants(study: Study, encoders: Sequence[str]) -> Iterator[tuple[str, Training]]:
    """A pipeline has no joint form and no encoder; its feature sets stand for the small and the large."""
    if encoders:
        raise UsageError("--encoders is not for the classical backend; add --backend neural")
    for (knowledge, without), features in product(
        (("lean", _KNOWLEDGE), ("rich", frozenset())), ("paper", "extended")
    ):
        yield (
            f"pipeline, {knowledge}, {features}",
            replace(study.training, features=features, without=without),
        )


# The one thing that differs by backend: which settings its variants have.
_VARIANTS = {"neural": _span_variants, "classical": _pair_variants}
