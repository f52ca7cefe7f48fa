import gzip
from dataclasses import replace
from importlib import import_module

import pytest
from opencc import OpenCC

from eventcoref.document import Document, EventMention, Layer
from eventcoref.errors import InputError
from eventcoref.formats import WRITERS, read_corpus


@pytest.fixture
def genres(monkeypatch, pytestconfig):
    monkeypatch.syspath_prepend(pytestconfig.rootpath)
    return import_module("benchmarks.genres")


@pytest.fixture
def standoff(genres):
    return import_module("scripts.standoff")


def labelled(text, *triggers):
    """A document whose triggers are the mentions of one event."""
    mentions = [
        EventMention(text.index(word), text.index(word) + len(word), word, subtype="Attack", chain="v1")
        for word in triggers
    ]
    layers = frozenset({Layer.TRIGGERS, Layer.SUBTYPES, Layer.CHAINS})
    return Document(text, id=text, event_mentions=mentions, layers=layers)


@pytest.mark.parametrize(
    ("language", "names"), [("zh", ["finance", "encyclopaedia"]), ("en", ["biography", "travel", "blog"])]
)
def test_the_labels_still_fit_their_texts(genres, corpora, language, names):
    found = genres.labelled_genres(corpora, language)
    assert {name: len(documents) for name, documents in found.items()} == dict.fromkeys(names, 30)
    for documents in found.values():
        assert 0 < sum(bool(document.event_mentions) for document in documents) < 30


def test_every_layer_comes_back_and_no_text_is_stored(standoff, tmp_path):
    documents, path = read_corpus("starter", "zh").documents[:10], tmp_path / "labels.jsonl.gz"
    standoff.detach(documents, path)
    assert "\\u" not in gzip.decompress(path.read_bytes()).decode("ascii")
    texts = {document.id: Document(document.text, fields=document.fields) for document in documents}
    render = WRITERS["json"].render
    assert list(map(render, standoff.attach(path, texts))) == list(map(render, documents))


def test_a_changed_or_missing_text_is_refused(standoff, tmp_path):
    document, path = labelled("They bombed it.", "bombed"), tmp_path / "labels.jsonl.gz"
    standoff.detach([document], path)
    with pytest.raises(InputError, match="has changed"):
        standoff.attach(path, {document.id: replace(document, text="They bought it.")})
    with pytest.raises(InputError, match="is missing"):
        standoff.attach(path, {})


def test_triggers_follow_a_regional_word_of_another_length(genres):
    key = labelled("出租车遭袭击，互联网上流传着袭击后的照片，枪战已结束。", "袭击", "枪战")
    converted = genres.in_script(key, OpenCC("s2twp"))
    assert len(converted.text) != len(key.text)
    assert [[mention.text for mention in event.mentions] for event in converted.events] == [["襲擊", "槍戰"]]


def test_false_events_are_counted_only_where_there_are_none(genres):
    quiet = "A heart attack, then another attack.".ljust(500)
    keys = [labelled(quiet), labelled("They bombed it.", "bombed")]
    responses = [labelled(quiet, "attack,", "attack."), labelled("They bombed it.", "They")]
    assert genres.false_events(keys, responses) == {
        "event_free_texts": 1,
        "false_events": 1,
        "false_events_per_1000": 2.0,
    }
