"""`train`, on a few documents of the starter corpus."""

import json
import signal
from pathlib import Path

import pytest

import eventcoref

QUICKLY = ["--jobs", 1, "--set", "entities.max_iterations=10"]


@pytest.fixture
def corpus(starter):
    documents = starter["zh"]
    for split, part in {"train": documents[:10], "dev": documents[10:13], "test": documents[13:15]}.items():
        eventcoref.write(part, f"my corpus/{split}.jsonl")
    return ["train", "--lang", "zh", "--corpus", Path("my corpus").absolute(), *QUICKLY]


def model_files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_training_follows_the_splits_and_gives_a_usable_model(command, corpus, starter):
    outcome = command(*corpus, "--out", "runs/model")
    said = " ".join(outcome.out.split())
    assert outcome.status == 0 and "saved in: runs/model" in said
    assert (
        "train: 10 documents" in said and "dev: 3 documents" in said and "test: 2 documents, not used" in said
    )
    assert json.loads(Path("runs/model/manifest.json").read_bytes())["data"]["corpora"] == ["my corpus"]
    assert [path.name for path in Path("runs").iterdir()] == ["model"]
    resolved = command("resolve", "my corpus/train.jsonl", "--model", "runs/model", "--format", "json")
    assert any(record["events"] for record in resolved.records)


def test_neither_an_interruption_nor_the_test_split_changes_the_model(command, spawn, corpus, wait_until):
    process = spawn(*corpus, "--out", "resumed")
    # A finished component, not the temporary file that an interruption would remove.
    wait_until(lambda: any(Path("resumed.eventcoref-work").glob("*/mentions-*.npz")))
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130 and not Path("resumed").exists()
    assert model_files("resumed.eventcoref-work")
    assert command(*corpus, "--out", "resumed").status == 0
    assert not Path("resumed.eventcoref-work").exists()
    Path("my corpus/test.jsonl").unlink()
    command(*corpus, "--out", "whole")
    assert model_files("resumed") == model_files("whole")


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("my corpus", "not a model's"),
        ("my corpus/train.jsonl/model", "cannot be written"),
        (Path(__file__).parents[2] / "models" / "zh", "bundled models"),
    ],
)
def test_a_bad_destination_is_refused_before_training(command, corpus, out, cause):
    assert cause in command(*corpus, "--out", out).line


def test_too_few_documents_get_one_line_and_leave_nothing(command, starter):
    eventcoref.write(starter["zh"][:2], "two.jsonl")
    assert "at least" in command("train", "--lang", "zh", "--corpus", "two.jsonl", "--out", "model").line
    assert [path.name for path in Path().iterdir()] == ["two.jsonl"]


def test_a_corpus_in_the_other_language_is_refused(command, starter):
    eventcoref.write(starter["en"][:6], "english", "apf")
    assert "English" in command("train", "--lang", "zh", "--corpus", "english", "--out", "model").line


def test_dev_documents_are_never_trained_on(command, corpus):
    assert "only dev and test" in command(*corpus, "--dev", "my corpus/train.jsonl", "--out", "model").line
