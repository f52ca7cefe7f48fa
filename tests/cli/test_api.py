"""The functions of `import eventcoref`."""

import re
import subprocess
import sys
from datetime import date, datetime
from pathlib import Path

import pytest

import eventcoref
from eventcoref.formats import WRITERS

as_json = WRITERS["json"].render


def test_every_public_name_exists():
    assert all(getattr(eventcoref, name) for name in dir(eventcoref))
    assert not hasattr(eventcoref, "Router")


def test_a_mixed_batch_gives_what_each_model_gives_alone(articles):
    texts = [record["text"] for record in articles[:6]]
    models = [eventcoref.load("zh"), eventcoref.load("en")]
    alone = [as_json(models[number % 2](text)) for number, text in enumerate(texts)]
    assert list(map(as_json, eventcoref.resolve(texts))) == alone
    assert as_json(eventcoref.load()(texts[1])) == alone[1]


def test_wrong_calls_raise_usage_errors():
    with pytest.raises(eventcoref.UsageError, match="many texts"):
        eventcoref.resolve("One text.")
    with pytest.raises(eventcoref.UsageError, match="not a format"):
        eventcoref.write([], "out.json", "yaml")
    with pytest.raises(eventcoref.UsageError, match="not a language"):
        eventcoref.train("starter", "fr")
    with pytest.raises(eventcoref.UsageError, match="some documents"):
        eventcoref.evaluate([])


@pytest.mark.parametrize("path", ["all.jsonl", "all.jsonl.gz", "folder"])
def test_what_is_written_reads_back(starter, path):
    documents = starter["zh"][:3]
    eventcoref.write(iter(documents), path)
    assert list(map(as_json, eventcoref.read(path))) == list(map(as_json, documents))


def test_documents_without_ids_get_a_file_each():
    eventcoref.write([eventcoref.Document(text) for text in ("One.", "Two.", "Three.")], "out")
    assert {document.text for document in eventcoref.read("out")} == {"One.", "Two.", "Three."}


@pytest.mark.parametrize("target", ["in/a.jsonl", "in"])
def test_write_spares_the_file_that_was_read(save, target):
    before = save("in/a.jsonl", [{"id": "a", "text": "Mine."}]).read_bytes()
    with pytest.raises(eventcoref.UsageError, match="is an input"):
        eventcoref.write(eventcoref.read("in"), target)
    assert [path.read_bytes() for path in Path("in").iterdir()] == [before]


def test_score_takes_files_or_documents(starter):
    key = starter["en"][:3]
    eventcoref.write(key, "key.jsonl")
    eventcoref.write(response := eventcoref.resolve(key), "response.jsonl")
    assert eventcoref.score("key.jsonl", key).avg_f == pytest.approx(100)
    expected = eventcoref.score("key.jsonl", "response.jsonl").avg_f
    assert eventcoref.score(key, response).avg_f == expected == eventcoref.evaluate(key).scores.avg_f


def test_the_library_trains_and_scores_in_silence_and_offline():
    script = """
import logging, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and print(event))
import eventcoref
from eventcoref.formats import read_corpus

documents = read_corpus("starter", "zh").documents[:12]
model = eventcoref.train(documents[:8], "zh", dev=documents[8:10], out="model", features="paper")
assert eventcoref.evaluate(documents, model).as_dict() == eventcoref.evaluate(documents, "model").as_dict()
folds = eventcoref.crossval(documents, "zh", folds=2, given="mentions,subtypes")
assert len(folds.by_fold) == 2 and folds.scores["trigger"].f1 == 100
assert not logging.root.handlers and logging.root.level == logging.WARNING
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@pytest.mark.parametrize("day", [date(2024, 3, 9), datetime(2024, 3, 9, 18, 30)])
def test_a_document_takes_a_number_as_its_id_and_a_date_object(day):
    eventcoref.write(eventcoref.resolve([eventcoref.Document("He died yesterday.", id=7, date=day)]), "out")
    (document,) = eventcoref.read("out/7.jsonl")
    assert (document.id, document.date) == ("7", "2024-03-09")


def test_the_examples_in_the_manual_run(capsys):
    root = Path(__file__).parents[2]
    Path("corpora").symlink_to(root / "corpora")
    page = (root / "docs" / "python.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    assert "Arrest-Jail" in capsys.readouterr().out
    assert {document.language for document in eventcoref.read("runs/events.jsonl")} == {"zh", "en"}
