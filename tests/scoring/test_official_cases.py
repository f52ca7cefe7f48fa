"""Every case that the official CoNLL and KBP scorers were run on, read through our readers."""

import json

import pytest

from eventcoref.experiments.file_scores import score_files
from eventcoref.scoring import Scoring

NAMES = {"bcub": "b3", "blanc_coref_links": "blanc_within", "blanc_noncoref_links": "blanc_across"}
MATCHES = {
    "plain": "span",
    "mention_type": "span+subtype",
    "realis_status": "span+realis",
    "mention_type+realis_status": "span+subtype+realis",
}
COUNTS = ("recall_num", "recall_den", "precision_num", "precision_den")


@pytest.fixture(scope="module")
def folder(corpora):
    return corpora.parent / "scorer-cases"


def case_of(folder, scorer, number, total):
    cases = list(json.loads((folder / "expected.json").read_text("utf-8"))[scorer].values())
    assert len(cases) == total
    return cases[number]


def check_coreference(scores, expected):
    for official, figures in expected.items():
        name = NAMES.get(official, official)
        if name != "blanc":
            assert list(scores.totals[name]) == pytest.approx([figures[c] for c in COUNTS], abs=1e-9), name
        for part, value in scores[name]._asdict().items():
            assert -1e-9 <= value - figures[part] <= 0.01 + 1e-9, (name, part)  # the scorer truncates


@pytest.mark.parametrize("number", range(55))
def test_conll_scorer(folder, number):
    case = case_of(folder, "conll", number, 55)
    check_coreference(score_files(folder / case["key"], folder / case["response"]), case["scores"])


@pytest.mark.parametrize("number", range(20))
def test_kbp_scorer(folder, number):
    case = case_of(folder, "kbp", number, 20)
    flags = dict(zip(case["options"][::2], case["options"][1::2], strict=True))
    scoring = Scoring(
        match=list(MATCHES.values())[int(flags.get("-m", 1))],
        overlap=float(flags.get("-ct", 1)),
        subtypes=frozenset((folder / flags["-wl"]).read_text().split()) if "-wl" in flags else None,
    )
    scores = score_files(folder / case["gold"], folder / case["system"], scoring)
    check_coreference(scores, case["scores"])
    assert -0.005 - 1e-9 <= scores.avg_f - case["avg_f"] <= 0.015 + 1e-9  # a rounded mean of truncations
    found = scores.as_dict()["trigger_partial"]
    for official, averages in case["detection"].items():
        for average, figures in averages.items():
            for part, value in figures.items():
                assert found[MATCHES[official]][average][part] == pytest.approx(value or 0, abs=0.00501)
