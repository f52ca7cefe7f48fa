import pytest

from eventcoref import formats
from eventcoref.errors import InputError


def write(path, documents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(formats.WRITERS["json"](documents)), "utf-8")


def counts(documents):
    triggers = [mention for document in documents for mention in document.event_mentions]
    return len(documents), len(triggers), sum(len(mention.arguments) for mention in triggers)


@pytest.fixture(scope="module")
def starter():
    return formats.read_corpus(["starter"], "en").documents


def test_the_starter_corpus(starter):
    assert counts(starter) == (200, 3610, 5881)
    assert counts(formats.read_corpus(["starter"], "zh").documents) == (135, 2426, 4808)
    assert len({mention.subtype for document in starter for mention in document.event_mentions}) == 33


def test_names_give_the_splits_and_sidecars_are_ignored(tmp_path, starter):
    write(tmp_path / "own/en/train/a.jsonl", starter[:3])
    write(tmp_path / "own/en/valid.jsonl", starter[3:5])
    write(tmp_path / "own/en/test/a.jsonl", starter[5:6])
    write(tmp_path / "own/zh/test/a.jsonl", starter[6:7])
    write(tmp_path / "own/inline/en/a.jsonl", starter[7:8])
    write(tmp_path / "more.jsonl", [starter[0], starter[8], starter[9].blank()])
    for name in ("README.md", "notes.txt", "sources.tsv", "en/statistics.json"):
        (tmp_path / "own" / name).write_text('{"documents": 6}')
    corpus = formats.read_corpus([tmp_path / "own", tmp_path / "more.jsonl"], "en")
    assert {name: len(part) for name, part in corpus.splits.items()} == {"train": 4, "dev": 2, "test": 1}
    assert str(corpus.report) == "repeated documents counted once: 1; documents without labels left out: 1"
    assert formats.read_corpus([tmp_path / "own/en/train"]).splits == {}


def test_a_corpus_without_labels_is_refused(tmp_path, starter):
    (tmp_path / "a.txt").write_text("He quit.")
    with pytest.raises(InputError, match="holds no labelled documents"):
        formats.read_corpus([tmp_path])
    write(tmp_path / "a.jsonl", starter[:1])
    with pytest.raises(InputError, match="holds no labelled zh documents"):
        formats.read_corpus([tmp_path], "zh")


def test_opennews(corpora):
    corpus = formats.read_corpus([corpora / "opennews"], "en")
    assert not corpus.report
    assert {name: counts(part) for name, part in corpus.splits.items()} == {
        "train": (402, 3460, 6903),
        "dev": (29, 265, 468),
        "test": (37, 365, 704),
    }
    stories = {document.id: document.story for document in corpus.documents if document.story}
    assert (len(stories), stories["ecb_10_1ecb"]) == (177, "ecb_10")
