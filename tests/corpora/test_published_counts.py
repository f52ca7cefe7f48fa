"""The real corpora give the counts that docs/corpora.md states."""

from eventcoref import formats


def counts(documents):
    """Documents, event mentions, event chains, other mentions, arguments."""
    triggers = [mention for document in documents for mention in document.event_mentions]
    assert all(
        m.text == d.text[m.start : m.end] != "" for d in documents for m in d.event_mentions + d.mentions
    )
    return (
        len(documents),
        len(triggers),
        sum(len(event.mentions) > 1 for document in documents for event in document.events),
        sum(len(document.mentions) for document in documents),
        sum(len(trigger.arguments) for trigger in triggers),
    )


def discontinuous(documents):
    return sum(bool(mention.pieces) for document in documents for mention in document.event_mentions)


def test_ecbplus(corpora):
    corpus = formats.read_corpus(corpora / "ecbplus")
    assert {name: counts(part) for name, part in corpus.splits.items()} == {
        "train": (574, 3808, 566, 4758, 0),
        "dev": (196, 1245, 202, 1476, 0),
        "test": (206, 1780, 268, 2055, 0),
    }
    assert sum(len(document.regions) for document in corpus.documents) == 1840
    assert discontinuous(corpus.documents) == 50
    assert len({document.story for document in corpus.documents}) == 43
    assert corpus.report.counts["documents without a validated sentence left out"] == 6


def test_meantime_counts_its_first_folder_only(corpora):
    documents = formats.read_corpus(corpora / "meantime").documents
    assert counts(documents) == (120, 2107, 280, 3770, 1971)  # two more arguments name missing markables
    assert sum(m.kind == "entity" for d in documents for m in d.mentions) == 2866  # one more has no tokens
    assert discontinuous(documents) == 45


def test_a_corpus_folder_gives_its_documents_and_none_of_its_lists(corpora):
    found = {name: len(formats.find_inputs([corpora / name])) for name in ("ecbplus", "meantime", "casie")}
    assert found == {"ecbplus": 982, "meantime": 120, "casie": 1000}


def test_casie(corpora):
    corpus = formats.read_corpus(corpora / "casie")
    assert counts(corpus.documents) == (1000, 8485, 1536, 22481, 22701)
    assert sum(len(document.events) for document in corpus.documents) == 3903
    assert {name: len(part) for name, part in corpus.splits.items()} == {
        "train": 702,
        "dev": 149,
        "test": 149,
    }
    realis = {m.attributes["realis"] for d in corpus.documents for m in d.event_mentions}
    assert realis == {"Actual", "Generic", "Other"}


def test_litbank_joins_its_folders(corpora):
    documents = formats.read_corpus(corpora / "litbank").documents
    assert counts(documents) == (100, 7849, 0, 29104, 0)
    assert sum(len(entity.mentions) > 1 for document in documents for entity in document.entities) == 2164
    assert {d.layers for d in documents} == {
        frozenset({"mentions", "entity-types", "entity-chains", "triggers"})
    }
    assert counts(formats.read_corpus(corpora / "litbank/entities").documents) == (100, 0, 0, 13912, 0)


def test_cec(corpora):
    original = formats.read_corpus(corpora / "cec/CEC")
    assert counts(original.documents) == (332, 5953, 0, 8448, 8448)
    assert original.report.counts == {"events without a trigger left out": 1}
    added = formats.read_corpus(corpora / "cec/additions")
    documents, triggers, *_ = counts(added.documents)
    assert (documents, triggers + added.report.counts["events without a trigger left out"]) == (
        138,
        1239 + 1479,
    )
    assert added.report.counts["malformed files left out"] == 54


def test_umr(corpora):
    corpus = formats.read_corpus(corpora / "umr_zh")
    assert counts(corpus.documents) == (15, 148, 48, 0, 0)
    assert corpus.report.counts == {"linked events dropped, not aligned to words": 29}
