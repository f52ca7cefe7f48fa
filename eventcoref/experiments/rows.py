"""Tables whose rows are runs: their scores, and the tests of each against another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from eventcoref.document import Layer
from eventcoref.experiments.folds import require_layers
from eventcoref.experiments.score_tables import INTERVAL, interval_text, name_of
from eventcoref.experiments.study import Outcome, Run, Study
from eventcoref.experiments.tables import Cell, Table
from eventcoref.scoring import compare, interval, paired_t_test

LINKED = frozenset({Layer.TRIGGERS, Layer.CHAINS})


class Row(NamedTuple):
    label: str
    run: Run
    against: str | None = None  # the label of the row that it is tested against


@dataclass(frozen=True)
class Results:
    """The outcome of each row, by label."""

    study: Study
    outcomes: Mapping[str, Outcome]
    tests: Mapping[str, dict[str, Any]]

    @property
    def headline(self) -> str:
        return self.study.scoring.headline

    def details(self) -> dict[str, Any]:
        return {
            "runs": [
                {
                    "label": label,
                    **outcome.run.as_dict(),
                    "scores": outcome.scores.as_dict(),
                    "folds": [scores[self.headline].f1 for scores in outcome.by_fold],
                    **self.tests[label],
                }
                for label, outcome in self.outcomes.items()
            ]
        }

    def metric_table(self, title: str, metrics: Sequence[str], notes: Sequence[str] = ()) -> Table:
        """Recall, precision and F1 of each metric, then the headline figure."""
        rows: list[list[Cell]] = [
            [
                label,
                *(value for name in metrics for value in outcome.scores[name]),
                outcome.scores[self.headline].f1,
            ]
            for label, outcome in self.outcomes.items()
        ]
        return Table(title, metric_header(metrics, self.headline), rows, notes)

    def test_table(self, title: str, notes: Sequence[str] = ()) -> Table:
        """The headline figure with its interval, and its change from the row that it is tested against."""
        rows: list[list[Cell]] = []
        for label, outcome in self.outcomes.items():
            test = self.tests[label]
            rows.append([label, outcome.scores[self.headline].f1, interval_text(test["interval"])])
            rows[-1] += [test.get("difference"), test.get("t_test_p"), test.get("randomisation_p")]
        name = name_of(self.headline)
        folds = len(self.study.folds)
        unit = f"{folds} folds" if folds > 1 else f"{len(self.study.keys)} documents"
        note = f"The t-test pairs {unit}; the randomisation test swaps the two rows' outputs on documents."
        header = ["", name, INTERVAL, "change", "p, t-test", "p, randomisation"]
        return Table(title, header, rows, [*notes, note], [name], p_values=header[-2:])


def metric_header(metrics: Sequence[str], headline: str) -> list[str]:
    return ["", *(f"{name_of(name)} {part}" for name in metrics for part in "RPF"), name_of(headline)]


def perform_rows(study: Study, rows: Sequence[Row]) -> Results:
    require_layers(study.keys, LINKED, "this analysis")
    outcomes = dict(zip([row.label for row in rows], study.perform([row.run for row in rows]), strict=True))
    tests = {}
    for row in rows:
        outcome, seed = outcomes[row.label], study.training.seed
        test: dict[str, Any] = {"interval": interval(outcome.scores, seed=seed)}
        if row.against:
            paired = compare(outcomes[row.against].scores, outcome.scores, seed=seed)
            test |= {
                "against": row.against,
                "difference": paired.difference,
                "difference_interval": (paired.low, paired.high),
                "t_test_p": paired_t_test(_series(outcomes[row.against]), _series(outcome)),
                "randomisation_p": paired.p,
            }
        tests[row.label] = test
    return Results(study, outcomes, tests)


def _series(outcome: Outcome) -> list[float]:
    """The headline figure of each fold, or of each document where there is only one fold."""
    scores = outcome.scores
    parts = (
        outcome.by_fold if len(outcome.by_fold) > 1 else [scores.select([n]) for n in range(len(scores.ids))]
    )
    return [part[scores.headline].f1 for part in parts]
