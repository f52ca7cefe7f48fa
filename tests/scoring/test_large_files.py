"""Files that are scored in parts get the scores and the errors of files that are read whole."""

import json
from dataclasses import replace

import pytest

import eventcoref
from eventcoref import formats
from eventcoref.document import Layer
from eventcoref.errors import InputError
from eventcoref.experiments import file_scores
from eventcoref.formats.excerpts import excerpts


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    for name, value in (("LARGE_BYTES", 0), ("BYTES_A_JOB", 1), ("DOCUMENTS_A_PART", 4)):
        monkeypatch.setattr(file_scores, name, value)


@pytest.fixture(scope="module")
def keys():
    return [key for key in formats.read_corpus("starter", "en").documents if key.event_mentions][:14]


def worse(document):
    triggers = [replace(mention, chain=mention.subtype) for mention in document.event_mentions[1:]]
    return replace(document, event_mentions=triggers or document.event_mentions)


def without_arguments(document):
    return replace(document, layers=document.layers - {Layer.ARGUMENTS})


def save(path, documents):
    path.write_text("".join(formats.WRITERS["json"](documents)), "utf-8")
    return path


RESPONSES = {
    "in order": lambda documents: documents,
    "reversed": lambda documents: documents[::-1],
    "one missing": lambda documents: documents[:-1],
    "half missing": lambda documents: documents[:8],
    "some extra": lambda documents: [*documents, *(replace(d, id=f"{d.id}+") for d in documents)],
    "a layer comes late": lambda documents: [*map(without_arguments, documents[:4]), *documents[4:]],
}


@pytest.mark.parametrize(("case", "jobs"), [*((case, 1) for case in RESPONSES), ("in order", 2)])
def test_the_scores_are_those_of_the_whole(tmp_path, keys, case, jobs):
    paths = (
        save(tmp_path / "key.jsonl", keys),
        save(tmp_path / "r.jsonl", RESPONSES[case](list(map(worse, keys)))),
    )
    whole = eventcoref.score(*(list(formats.read(path)) for path in paths))
    assert 0 < whole.avg_f < 100
    assert file_scores.score_files(*paths, jobs=jobs).as_dict() == whole.as_dict()


def test_a_late_fault_is_named_by_its_line(tmp_path, keys):
    key, response = save(tmp_path / "key.jsonl", keys), save(tmp_path / "response.jsonl", keys[:-1])
    with response.open("a") as file:
        print(json.dumps({"text": "a", "events": [{"start": 0, "end": 9}]}), file=file)
    with pytest.raises(InputError, match=r"response\.jsonl, line 14: a mention needs a start and an end"):
        file_scores.score_files(key, response)


def test_repairs_are_counted_once(tmp_path):
    line = '{"text": "a", "date": "some day", "events": [{"start": 0, "end": 1}]}\n'
    (path := tmp_path / "key.jsonl").write_text(line * 13)
    file_scores.score_files(path, path, report=(report := formats.Report()))
    assert list(report.counts.values()) == [26]


def test_excerpts_keep_the_ids_that_come_from_line_numbers(tmp_path):
    (path := tmp_path / "news.jsonl").write_text('{"text": "a"}\r\n\n' * 9)
    parts = [part.documents(formats.Report()) for part in excerpts(path, 4, formats.ReadOptions())]
    assert list(map(len, parts)) == [4, 5]
    assert [d.id for part in parts for d in part] == [d.id for d in formats.read(path)]
