"""`resolve` with the bundled models. Their exact predictions are not pinned, since they get retrained."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import eventcoref
from eventcoref.learning.bundle import MANIFEST, find_bundle

EXAMPLES = Path(__file__).parents[2] / "corpora" / "examples"
FRENCH = "La police a arrêté un homme dans le centre de la ville, et il est accusé pour une attaque."


def links(outcome):
    return sum(len(event["mentions"]) - 1 for record in outcome.records for event in record["events"])


@pytest.fixture
def gold(starter):
    eventcoref.write(starter["en"][:3], "gold.jsonl")
    return "gold.jsonl"


@pytest.mark.parametrize("language", ["zh", "en"])
def test_an_example_gives_chains_in_json_and_in_the_terminal(command, language):
    outcome = command("resolve", EXAMPLES / f"{language}.xml", "--format", "json")
    (record,) = outcome.records
    assert (outcome.status, outcome.err, record["language"]) == (0, "", language) and links(outcome)
    view = command("resolve", EXAMPLES / f"{language}.xml").out
    for mention in (mention for event in record["events"] for mention in event["mentions"]):
        assert record["text"][mention["start"] : mention["end"]] == mention["text"]
        assert mention["text"] in view


def test_one_article_needs_no_training_library_and_no_socket():
    script = """
import sys
from eventcoref.cli import main
sys.addaudithook(lambda event, _: event.startswith("socket.") and print(event, file=sys.stderr))
status = main(sys.argv[1:])
sys.exit(status or " ".join({"sklearn", "scipy", "torch", "joblib", "pycrfsuite"} & set(sys.modules)) or 0)
"""
    words = ["resolve", EXAMPLES / "zh.xml", EXAMPLES / "en.xml"]
    result = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_standard_input(spawn):
    process = spawn("resolve", "-", "--format", "json", stdin=subprocess.PIPE)
    out, _ = process.communicate("警方昨天逮捕了两名男子。".encode("gb18030"))
    assert json.loads(out)["text"] == "警方昨天逮捕了两名男子。" and json.loads(out)["events"]


@pytest.mark.parametrize("text", ["", " \n", "12345"])
def test_a_text_without_events_is_no_failure(command, save, text):
    outcome = command("resolve", save("a.txt", text), "--format", "json")
    assert outcome.status == 0 and outcome.records[0]["events"] == []


def test_languages_mix_and_a_third_is_refused_alone(command, save, articles):
    save("in.jsonl", [*articles[:2], {"id": "paris", "text": FRENCH}, *articles[2:4]])
    outcome = command("resolve", "in.jsonl", "--format", "json")
    assert [record["language"] for record in outcome.records] == ["zh", "en", "zh", "en"]
    assert outcome.status == 1 and "paris" in outcome.err and "neither Chinese nor English" in outcome.err


@pytest.mark.parametrize(
    ("example", "words", "cause"),
    [
        ("zh", "--model en", "the model reads English"),
        ("zh", "--lang en", "not in English"),
        ("en", "--lang zh", "not in Chinese"),
        ("en", "--lang en --model zh", "--lang is en"),
        ("en", "--model nowhere", "is no model"),
        ("en", "--given triggers", "no triggers to give"),
    ],
)
def test_a_model_or_setting_that_does_not_fit_says_so(command, example, words, cause):
    assert cause in command("resolve", EXAMPLES / f"{example}.xml", *words.split()).line


def test_a_damaged_model_is_named_once_and_writes_nothing(command, gold):
    shutil.copytree(find_bundle("en"), "model")
    os.truncate(max(Path("model").rglob("*"), key=lambda path: path.stat().st_size), 10)
    assert "cut short" in command("resolve", gold, "--model", "model", "-o", "out.html").line
    assert not Path("out.html").exists()


def test_labels_count_only_when_given(command, gold, starter):
    given = command("resolve", gold, "--format", "json", "--given", "triggers").records
    for record, document in zip(given, starter["en"][:3], strict=True):
        spans = [(m["start"], m["end"]) for event in record["events"] for m in event["mentions"]]
        assert sorted(spans) == sorted(mention.span for mention in document.event_mentions)
    eventcoref.write([document.blank() for document in starter["en"][:3]], "blank.jsonl")
    assert command("resolve", gold, "-f", "json").out == command("resolve", "blank.jsonl", "-f", "json").out


def test_labels_without_text_are_neither_resolved_nor_trained_on(command, starter):
    eventcoref.write(starter["en"][:6], "key.tbf")
    calls = ["resolve"], ["evaluate", "--corpus"], ["train", "--lang", "en", "--out", "model", "--corpus"]
    for words in calls:
        outcome = command(*words, "key.tbf")
        assert outcome.status == 1 and "holds labels but no text" in outcome.err


def test_a_higher_threshold_gives_fewer_links(command, gold):
    low, high = (command("resolve", gold, "--format", "json", "--threshold", p) for p in (0.05, 0.99))
    assert links(low) > links(high)


def test_explain_shows_the_features_of_links(command, gold):
    plain, explained = (command("resolve", gold, "--format", "json", *words) for words in ([], ["--explain"]))
    mentions = [m for record in explained.records for event in record["events"] for m in event["mentions"]]
    reasons = next(mention["reasons"] for mention in mentions if "antecedent" in mention)
    assert '"reasons"' not in plain.out
    assert reasons[0]["feature"] in command("resolve", gold, "--explain").out


def test_a_key_marks_missed_links_in_the_page(command, gold):
    words = ["resolve", gold, "--format", "html", "--threshold", 1]
    assert command(*words, "--key", gold).out.count("missed") > command(*words).out.count("missed")
    assert "same text" in command("resolve", EXAMPLES / "en.xml", "--format", "html", "--key", gold).line
    assert (
        "is an input" in command("resolve", EXAMPLES / "en.xml", "-f", "html", "--key", gold, "-o", gold).line
    )


def test_a_record_keeps_its_fields_and_gets_the_stated_date(command, save):
    save("in.jsonl", [{"id": 7, "url": "u", "story_text": "Police arrested Voss."}])
    outcome = command(
        "resolve", "in.jsonl", "-f", "json", "--text-field", "story_text", "--date", "2024-03-09"
    )
    assert {"id": "7", "url": "u", "date": "2024-03-09"}.items() <= outcome.records[0].items()


@pytest.mark.parametrize("header", ["Title,URL,Text", "headline,link,body", "标题,链接,正文"])
def test_a_title_and_url_reach_their_columns_under_any_name(command, save, header):
    source = save("a.csv", f"{header}\nNews,https://example.org/a,Police arrested Voss.\n")
    assert command("resolve", source, "-f", "csv").out.endswith(",News,https://example.org/a,\n")


def test_another_model_or_setting_leaves_no_stale_result(command, gold):
    shutil.copytree(find_bundle("en"), "model")
    words = ["resolve", gold, "--model", "model", "-o", "out"]
    assert "Wrote 3" in command(*words).err
    assert "Wrote 0" in command(*words).err
    with Path("model", MANIFEST).open("a") as manifest:
        manifest.write("\n")
    assert "Wrote 3" in command(*words).err
    assert "Wrote 3" in command(*words, "--threshold", 0.9).err
    assert "Wrote 3" in command(*words, "--threshold", 0.9, "--given", "subtypes").err
