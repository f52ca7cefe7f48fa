"""Score responses against keys, as the official CoNLL and KBP scorers do."""

from eventcoref.scoring.scorer import score
from eventcoref.scoring.scores import Measure, Scores
from eventcoref.scoring.settings import SCORINGS, Scoring
from eventcoref.scoring.significance import Comparison, compare, interval, paired_t_test

__all__ = [
    "SCORINGS",
    "Comparison",
    "Measure",
    "Scores",
    "Scoring",
    "compare",
    "interval",
    "paired_t_test",
    "score",
]
