import pytest

from eventcoref.document import Document
from eventcoref.errors import InputError, UsageError
from eventcoref.experiments.folds import fixed_split, make_folds
from eventcoref.formats import Corpus

DOCUMENTS = [Document(f"text {n}", str(n), story=f"s{n // 3}" if n < 9 else None) for n in range(24)]
SPLITS = {"train": DOCUMENTS[:16], "dev": DOCUMENTS[16:20], "test": DOCUMENTS[20:]}


def test_folds_cover_train_and_dev_and_keep_stories_whole():
    folds = make_folds(Corpus(DOCUMENTS, SPLITS))
    assert sorted(int(d.id) for fold in folds for d in fold.test) == list(range(20))
    for fold in folds:
        assert set(fold.train) == set(DOCUMENTS[:20]) - set(fold.test)
        assert {d.story for d in fold.train} & {d.story for d in fold.test} <= {None}


def test_given_folds_are_used_unless_another_number_is_asked_for():
    corpus = Corpus(DOCUMENTS, folds=[DOCUMENTS[:10], DOCUMENTS[10:20]])
    assert [fold.test for fold in make_folds(corpus)] == corpus.folds
    assert make_folds(corpus)[0].train == DOCUMENTS[10:]
    assert len(make_folds(corpus, 3)) == 3


def test_extra_documents_are_only_trained_on_and_never_beside_their_story():
    fresh, same_story, copy = Document("new"), Document("other", story="s0"), Document("text 12", "x")
    for fold in make_folds(Corpus(DOCUMENTS), extra=[fresh, same_story, copy]):
        assert fresh in fold.train
        assert (same_story in fold.train) == (DOCUMENTS[0] in fold.train)
        assert copy not in fold.train
        assert set(fold.test) <= set(DOCUMENTS)


def test_a_fixed_split_never_trains_or_tunes_on_its_test():
    corpus = Corpus(DOCUMENTS, SPLITS)
    fold = fixed_split(corpus, SPLITS["test"])
    assert (fold.train, fold.dev) == (SPLITS["train"], SPLITS["dev"])
    fold = fixed_split(corpus, SPLITS["dev"])
    assert (fold.train, fold.dev) == (SPLITS["train"], [])


def test_too_few_documents_or_folds_are_refused():
    with pytest.raises(InputError, match="the corpus has 3"):
        make_folds(Corpus(DOCUMENTS[:3]))
    with pytest.raises(UsageError):
        make_folds(Corpus(DOCUMENTS), 1)
