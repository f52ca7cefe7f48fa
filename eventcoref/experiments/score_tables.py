"""The tables in which scores are shown."""

from collections.abc import Mapping, Sequence

from eventcoref.experiments.tables import Cell, Table
from eventcoref.scoring import Scores, compare, interval

NAMES = {
    "muc": "MUC",
    "b3": "B3",
    "ceafe": "CEAFe",
    "ceafm": "CEAFm",
    "blanc": "BLANC",
    "lea": "LEA",
    "conll": "CoNLL",
    "avg_f": "AVG-F",
    "trigger": "triggers",
    "trigger_span": "trigger spans",
    "partial:span+subtype": "triggers, partial credit",
    "entity_mention": "entity mentions",
    "time": "times",
    "value": "values",
    "entity_type": "entity types",
    "entity_subtype": "entity subtypes",
    "entity_muc": "entity chains, MUC",
    "entity_conll": "entity chains, CoNLL",
    "argument": "arguments",
    "role": "roles",
}
COREFERENCE, COMPONENTS = list(NAMES)[:8], list(NAMES)[8:]
INTERVAL = "95% interval"


def name_of(measure: str) -> str:
    return NAMES.get(measure) or measure.removeprefix("attribute:").replace("=", " = ")


def interval_text(bounds: Sequence[float]) -> str:
    return f"{bounds[0]:z.1f} to {bounds[1]:z.1f}"


def headlines(scores: Scores) -> list[str]:
    """The figures that are given with their intervals."""
    return [name for name in ("conll", "avg_f", "trigger") if name in scores]


def intervals(scores: Scores, seed: int = 0) -> dict[str, list[float]]:
    return {name: list(interval(scores, name, seed=seed)) for name in headlines(scores)}


def measured(scores: Scores, names: Sequence[str]) -> list[str]:
    """Those of the measures that were scored, and had anything to score."""
    return [
        n
        for n in names
        if n in scores and (n not in scores.totals or scores.totals[n].any() or n in COREFERENCE)
    ]


def score_tables(scores: Scores, baseline: Scores | None = None, seed: int = 0) -> list[Table]:
    """Coreference, then the components, each beside the baseline if there is one, then the attributes."""
    bounds = intervals(scores, seed) if len(scores.ids) > 1 else {}

    def row(name: str) -> list[Cell]:
        recall, precision, f1 = scores[name]
        cells: list[Cell] = [
            name_of(name),
            *([None, None] if "conll" in name or name == "avg_f" else [recall, precision]),
            f1,
        ]
        if bounds:
            cells.append(interval_text(bounds[name]) if name in bounds else "")
        if baseline:
            cells.append(baseline[name].f1 if name in baseline else None)
        return cells

    header = ["", "recall", "precision", "F1", *[INTERVAL] * bool(bounds), *["baseline F1"] * bool(baseline)]
    sections = {"Event coreference": COREFERENCE, "Components": [*COMPONENTS, *scores.attributes]}
    rows = {title: [row(name) for name in measured(scores, names)] for title, names in sections.items()}
    tables = [*(Table(title, header, rows[title]) for title in sections), _attribute_table(scores)]
    return [table for table in tables if table.rows]


def _attribute_table(scores: Scores) -> Table:
    header = ["", "accuracy", "macro F1", "majority", "its accuracy", "its macro F1"]
    rows: list[list[Cell]] = [
        [attribute, *summary] for attribute, summary in scores.attribute_summaries.items()
    ]
    note = "majority: always answering the key's commonest value, on the same triggers."
    return Table("Attributes", header, rows, [note])


def comparisons(first: Scores, second: Scores) -> dict[str, dict[str, float]]:
    """Paired tests of the second system against the first."""
    names = [name for name in (*COREFERENCE, "trigger") if name in first]
    return {name: compare(first, second, name)._asdict() for name in names}


def comparison_table(first: Scores, second: Scores, tests: Mapping[str, Mapping[str, float]]) -> Table:
    rows: list[list[Cell]] = [
        [
            name_of(name),
            first[name].f1,
            second[name].f1,
            test["difference"],
            interval_text([test["low"], test["high"]]),
            test["p"],
        ]
        for name, test in tests.items()
    ]
    header = ["F1", "other", "response", "difference", INTERVAL, "p"]
    note = "p: how often swapping the two outputs on random documents gives a gap as wide."
    return Table("The response against the other", header, rows, [note], p_values=["p"])
