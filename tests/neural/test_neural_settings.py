import itertools

import pytest

from eventcoref.errors import UsageError
from eventcoref.neural.settings import presets, settings_for
from eventcoref.resolver import Training


def settings(preset=None, language="en", **fields):
    return settings_for(Training(language=language, backend="neural", preset=preset, **fields))


def test_all_sixteen_columns_of_table_7_are_presets_that_fine_tune_spanbert():
    axes = ("ace", "kbp"), ("joint", "pipeline"), ("rich", "lean"), ("base", "large")
    columns = list(itertools.product(*axes))
    assert set(presets()) == {"default", "frozen", "paper", *map("-".join, columns)}
    for column in columns:
        found = settings("-".join(column))
        assert (found.joint, found.rich) == ("joint" in column, "rich" in column)
        assert found.encoder == f"SpanBERT/spanbert-{column[3]}-cased"
        assert (found.adapter_rank, found.depth, found.encoder_rate) == (0, 1, 2e-5)
        assert (found.training_segments, found.segment_length) == ((5, 384) if "base" in column else (3, 512))


def test_a_column_of_table_7_in_full():
    found = settings("ace-pipeline-rich-large")
    assert (found.span_width, found.antecedents, found.span_ratio, found.task_rate) == (10, 35, 0.4, 5e-6)
    costs = [found.costs[name] for name in ("links", "types", "attributes", "roles")]
    assert costs == [[1, 1, 0.5], [0.5, 0.1, 5], [0.5, 0.5, 1], [1, 1, 1]]


def test_options_and_the_encoder_replace_the_presets():
    found = settings("paper", encoder="mine", options={"epochs": 3, "weights.roles": 1})
    assert (found.encoder, found.epochs, found.weights["roles"], found.weights["links"]) == ("mine", 3, 1, 1)
    assert settings("paper", "zh").encoder == "google-bert/bert-base-chinese"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"epoch": 3}, "'epoch' is not a setting of the neural backend; choose from depth"),
        ({"epochs": 0}, "epochs is a whole number of 1 or more, not 0"),
        ({"epochs": 1.5}, "epochs is a whole number"),
        ({"dropout": "much"}, "dropout is a number from 0 to 0.9, not 'much'"),
        ({"joint": 1}, "joint is true or false"),
        ({"loss": "square"}, "loss is hinge or softmax"),
        ({"costs.links": [1, 2]}, "costs.links is a list of three numbers"),
    ],
)
def test_a_wrong_setting_is_refused(options, message):
    with pytest.raises(UsageError, match=message):
        settings(options=options)


def test_an_unknown_preset_is_refused():
    with pytest.raises(UsageError, match="'best' is not a preset; choose from default, frozen, paper"):
        settings("best")
