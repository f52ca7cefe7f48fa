"""Which component loses the score: Chen and Ng's Table 1 and ablations, and Lu and Ng's Table 6."""

from dataclasses import replace

from eventcoref.document import Layer
from eventcoref.experiments import published
from eventcoref.experiments.backend_choices import CHOICES
from eventcoref.experiments.folds import layer_names, require_layers, shared_layers
from eventcoref.experiments.report import Report
from eventcoref.experiments.rows import Results, Row, metric_header, perform_rows
from eventcoref.experiments.score_tables import measured, name_of
from eventcoref.experiments.study import Run, Study
from eventcoref.experiments.tables import Cell, Table
from eventcoref.given import Given

UPSTREAM = frozenset(Layer) - {Layer.CHAINS}
METRICS = ("muc", "b3", "ceafe")

# The six components, in the order in which Table 1 replaces them: the row, its name, layers and measures.
_COMPONENTS = (
    ("2c", "attributes", {Layer.ATTRIBUTES}, ()),
    ("3", "arguments and roles", {Layer.ARGUMENTS}, ("argument", "role")),
    ("4", "entity chains", {Layer.ENTITY_CHAINS}, ("entity_muc", "entity_conll")),
    ("5", "entity types", {Layer.ENTITY_TYPES}, ("entity_type", "entity_subtype")),
    ("6", "entity mentions", {Layer.MENTIONS}, ("entity_mention", "time", "value")),
    ("7", "event mentions", {Layer.TRIGGERS, Layer.SUBTYPES}, ("trigger_span", "trigger")),
)
_ALL_GOLD = "1. All gold"


def chen_ng_oracles(study: Study, *, on_ace: bool = False) -> Report:
    """Replace the gold components by the system's, one after the other."""
    require_layers(study.keys, frozenset(Layer), "Table 1")
    gold = _run(study, UPSTREAM)
    on_test = Row(
        "2a. + system attributes, on test only",
        replace(gold, given=Given(UPSTREAM - {Layer.ATTRIBUTES})),
        _ALL_GOLD,
    )
    rows = [Row(_ALL_GOLD, gold), on_test]
    if "attributes" in _feature_groups(study):
        unused = _run(study, UPSTREAM - {Layer.ATTRIBUTES}, without="attributes")
        rows.append(Row("2b. + no attribute features", unused, on_test.label))
    layers, own_rows = UPSTREAM, []
    for number, name, replaced, _ in _COMPONENTS:
        layers -= replaced
        if number != "2c":
            rows.append(Row(f"{number}. + system {name}", _run(study, layers), rows[-1].label))
        elif not study.model:
            rows.append(
                Row("2c. + system attributes, on train and test", _run(study, layers), rows[-1].label)
            )
        own_rows.append(rows[-1])
    results = perform_rows(study, rows)
    tables = [
        results.metric_table("Gold components replaced by the system's", METRICS, _left_out(study)),
        results.test_table("Each row against the one above"),
        _component_table(results, own_rows, on_ace),
    ]
    if on_ace:
        quoted: list[list[Cell]] = [
            [row.label, *published.CHEN_NG_ORACLES[row.label.partition(".")[0]]] for row in rows
        ]
        note = "The scorer of 2013 is not known exactly, so only MUC is safely comparable."
        tables[0] = tables[0].beside(["paper's MUC F", "paper's mean"], [(row[3], row[-1]) for row in quoted])
        tables.append(
            Table("Table 1 as Chen and Ng (2013) give it", metric_header(METRICS, "conll"), quoted, [note])
        )
    return Report("Oracles, after Chen and Ng (2013)", tables, results.details())


def ablation(study: Study) -> Report:
    """Make one component at a time the system's; then leave out one group of features at a time."""
    require_layers(study.keys, frozenset(Layer), "the ablation")
    rows = [Row("All gold", _run(study, UPSTREAM))]
    rows += [
        Row(f"System {name}", _run(study, UPSTREAM - layers), "All gold")
        for _, name, layers, _ in _COMPONENTS
    ]
    for group in _feature_groups(study):
        rows.append(
            Row(f"All gold, without the features '{group}'", _run(study, UPSTREAM, without=group), "All gold")
        )
    results = perform_rows(study, rows)
    tables = [
        results.metric_table("One change at a time", METRICS, _left_out(study)),
        results.test_table("Each row against the first"),
    ]
    return Report("Ablation, after Chen and Ng (2013)", tables, results.details())


def lu_ng_oracles(study: Study, *, on_ace: bool = False) -> Report:
    """Hand the resolver one kind of perfect knowledge at a time."""
    boundaries, subtypes = frozenset({Layer.TRIGGERS}), frozenset({Layer.SUBTYPES})
    same_subtype = frozenset({"subtype"})  # knowing the subtypes, the paper also bars links across them
    on_boundaries = replace(study.training, given=boundaries)
    attributes = sorted(
        {name for key in study.keys for event in key.event_mentions for name in event.attributes}
    )
    runs = {
        "None": Run(study.training),
        "Gold boundaries": Run(on_boundaries, Given(boundaries)),
        "Gold anaphoricity": Run(study.training, Given(anaphoricity=True)),
        "Gold subtypes": Run(study.training, Given(subtypes, agreement=same_subtype)),
        "Gold boundaries and subtypes": Run(
            on_boundaries, Given(boundaries | subtypes, agreement=same_subtype)
        ),
    }
    for name in ("subtype", "arguments", *(attributes or ["attribute"])):
        label = "Argument" if name == "arguments" else name.capitalize()
        runs[f"{label} agreement"] = Run(study.training, Given(agreement=frozenset({name})))
    rows: list[Row] = []
    notes, present = [], shared_layers(study.keys)
    for label, run in runs.items():
        # Without entity chains, any two fillers of a role would clash.
        needs = run.given.needs | ({Layer.ENTITY_CHAINS} if "arguments" in run.given.agreement else set())
        if missing := needs - present:
            notes.append(f"{label}: left out, as the corpus lacks {layer_names(missing)}.")
        else:
            rows.append(Row(label, run, "None" if rows else None))
    if study.model:
        notes.append("Gold boundaries are given to the trained model, where the paper also trains on them.")
    results = perform_rows(study, rows)
    table = results.test_table("Each oracle against none", notes)
    if on_ace:
        table = table.beside(["paper's AVG-F"], [[published.LU_NG_ORACLES.get(row.label)] for row in rows])
    return Report("Oracles, after Lu and Ng (2021)", [table], results.details())


def _run(study: Study, gold: frozenset[Layer], without: str | None = None) -> Run:
    """The same layers are gold in training and in testing."""
    left_out = study.training.without | ({without} if without else set())
    return Run(replace(study.training, given=gold, without=left_out), Given(gold))


def _feature_groups(study: Study) -> list[str]:
    return [] if study.model else CHOICES[study.training.backend].feature_groups(study.training)


def _left_out(study: Study) -> list[str]:
    """Why a table lacks some of the paper's rows."""
    if study.model:
        return ["Every row uses the one trained model, so the rows that change training are left out."]
    if not _feature_groups(study):
        return [f"The {study.training.backend} backend has no groups of features, so no row leaves one out."]
    return []


def _component_table(results: Results, own_rows: list[Row], on_ace: bool) -> Table:
    """Each component's score in the row that brings it in, where its inputs are still gold."""
    rows: list[list[Cell]] = []
    quoted = []
    for row, (*_, names) in zip(own_rows, _COMPONENTS, strict=True):
        scores, baseline = results.outcomes[row.label].scores, results.study.baseline(row.run.given)
        for name in measured(scores, names or scores.attributes):
            rows.append(
                [name_of(name), *scores[name], baseline[name].f1 if baseline and name in baseline else None]
            )
            quoted.append([published.CHEN_NG_COMPONENTS.get(name)])
    header = ["", "recall", "precision", "F1", "baseline F1"]
    notes = [
        "The baseline of an attribute is its majority value.",
        "Triggers are scored in row 7, where nothing is gold.",
    ]
    table = Table("Each component on gold inputs", header, rows, notes, header[-2:])
    return table.beside(["paper's F1"], quoted) if on_ace else table
