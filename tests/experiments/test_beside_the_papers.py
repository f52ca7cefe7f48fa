from dataclasses import replace

import pytest

from eventcoref.experiments import published
from eventcoref.experiments.backend_choices import CHOICES
from eventcoref.experiments.classes import classes
from eventcoref.experiments.folds import fixed_split
from eventcoref.experiments.oracles import chen_ng_oracles, lu_ng_oracles
from eventcoref.experiments.perturbations import KINDS
from eventcoref.experiments.study import Study
from eventcoref.formats import read_corpus
from eventcoref.neural.settings import presets
from eventcoref.resolver import Training


@pytest.fixture
def study(tense_corpus, tense_model):
    corpus = read_corpus(tense_corpus)
    folds = [fixed_split(corpus, corpus.splits["test"])]
    return Study(folds=folds, training=Training(language="en"), model=str(tense_model))


def test_each_row_gets_its_own_figure_from_the_paper(study):
    main, _, components, _ = chen_ng_oracles(study, on_ace=True).tables
    assert main.column("paper's mean") == [73.4, 63.6, 66.2, 62.5, 62.6, 62.6, 49.9]  # no 2b or 2c
    assert dict(zip(components.column(""), components.column("paper's F1"), strict=True))["roles"] == 68.2
    assert None not in lu_ng_oracles(study, on_ace=True).tables[0].column("paper's AVG-F")
    assert sum(classes(study, on_ace=True).tables[0].column("paper's size")) == pytest.approx(100, abs=0.11)
    assert list(published.LU_NG_PERTURBATIONS) == ["none", *KINDS]


def test_the_neural_variants_are_the_papers_eight(study):
    variants = CHOICES["neural"].variants
    runs = dict(variants(study, ["small", "big"]))
    assert runs.keys() == published.LU_NG_VARIANTS.keys()
    assert len({run.training.preset for run in runs.values()} & set(presets())) == 8
    chosen = runs["joint, lean, large"].training
    assert (chosen.preset, chosen.encoder) == ("ace-joint-lean-large", "big")
    assert chosen.options == {"joint": True, "rich": False}

    own = replace(study.training, preset="default", options={"epochs": 2})
    runs = dict(variants(replace(study, training=own), []))
    assert [(run.training.preset, run.training.options["epochs"]) for run in runs.values()] == [
        ("default", 2)
    ] * 4
