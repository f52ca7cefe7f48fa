"""The quick reader of JSON lines agrees with the careful one, which reads the items of an array."""

import copy
import json
import random

import pytest

from eventcoref import formats
from eventcoref.errors import InputError
from eventcoref.formats.json_usual import UsualLine

WRITE = formats.WRITERS["json"].render
ODD = [None, "", "x", "m1", "e1", "v1", 0, 1, -1, 3.0, 2.5, 10**6, 10**30, True, [], [5, 2], [0, 10**6], {}]
KEYS = ["own", "kind", "type", "subtype", "extent", "pieces", "own_fields", "value", "link_score", "escaped"]


@pytest.fixture(scope="module")
def records():
    documents = [d for d in formats.read_corpus("starter").documents if len(d.event_mentions) > 2]
    shortest = sorted(documents, key=lambda document: len(document.mentions))[:10]
    for document in shortest:
        document.renumber()
    return [json.loads(WRITE(document)) for document in shortest]


def outcome(path, content):
    path.write_text(content, "utf-8")
    try:
        documents = list(formats.read(path, report=(report := formats.Report())))
    except InputError as error:
        return str(error).split(": ", 1)[1]
    order = [[mention.id for mention in (*d.mentions, *d.event_mentions)] for d in documents]
    return list(map(WRITE, documents)), order, str(report)


def objects_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from objects_in(inner)


def test_what_eventcoref_writes_is_read_the_quick_way(records):
    for record in records:
        assert UsualLine(json.dumps(record)).record["text"] == record["text"]


def test_a_changed_record_gets_the_same_document_or_the_same_error(tmp_path, records):
    chance, refused = random.Random(0), 0
    for _ in range(600):
        record = copy.deepcopy(chance.choice(records))
        changed = chance.choice(list(objects_in(record)))
        key = chance.choice([*changed, chance.choice(KEYS)])
        if chance.random() < 0.15:
            changed.pop(key, None)
        else:
            changed[key] = chance.choice(ODD)
        line, path = json.dumps(record), tmp_path / "a.jsonl"
        quick = outcome(path, f"{line}\n{line}\n")
        assert quick == outcome(path, f"[{line}, {line}]"), (key, changed)
        refused += isinstance(quick, str)
    assert 100 < refused < 500
