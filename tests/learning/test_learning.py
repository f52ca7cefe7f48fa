import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn_crfsuite import CRF

from eventcoref.learning.crf import Crf, crfsuite_items, fit_crf
from eventcoref.learning.features import Templates, encode, encode_bags, scramble, sequence_columns
from eventcoref.learning.index import KeyIndex
from eventcoref.learning.linear import LinearModel
from eventcoref.learning.svm import fit_svm


def noisy_sequences(seed, size):
    random = np.random.default_rng(seed)
    words = random.integers(30, size=size)
    sequences = np.cumsum(random.random(size) < 0.15)
    labels = ["ABCD"[n] for n in (words + np.roll(words, 1) // 10 + (random.random(size) < 0.2)) % 4]
    columns = sequence_columns({"word": words}.__getitem__, sequences)
    return Templates(["word", "word[-1]", "word[+2]", "word[-1] word"]).keys(columns), labels, sequences


def test_viterbi_equals_crfsuites_tagger():
    keys, labels, sequences = noisy_sequences(0, 3000)
    index = KeyIndex.of_frequent(keys)
    by_sequence = [[labels[i] for i in np.flatnonzero(sequences == s)] for s in np.unique(sequences)]
    theirs = CRF(c2=0.1, max_iterations=30).fit(crfsuite_items(keys, sequences, index), by_sequence)
    ours = Crf.from_crfsuite(theirs, index)

    keys, _, sequences = noisy_sequences(1, 5000)
    expected = [
        tag for items in crfsuite_items(keys, sequences, index) for tag in theirs.predict_single(items)
    ]
    assert [ours.labels[best] for best in ours.tag([keys], sequences)] == expected


def test_a_stored_crf_tags_alike_and_takes_an_empty_batch():
    keys, labels, sequences = noisy_sequences(0, 1000)
    crf = fit_crf(keys, labels, sequences)
    stored = Crf.from_arrays(crf.to_arrays())
    assert (stored.tag([keys], sequences) == crf.tag([keys], sequences)).all()
    assert len(stored.tag([keys[:, :0]], sequences[:0])) == 0


@pytest.mark.parametrize(("classes", "joint"), [(1, False), (2, False), (4, False), (4, True)])
def test_an_svm_learns_a_conjunction_and_is_stored_exactly(classes, joint):
    random = np.random.default_rng(0)
    columns = {"a": random.integers(4, size=400), "b": random.integers(4, size=400)}
    labels = [str(n) for n in (columns["a"] + columns["b"]) % classes]
    keys = Templates(["a", "a b"]).keys(columns.__getitem__)
    model = fit_svm(keys, labels, seed=0, cost=1, joint=joint)
    assert [model.labels[best] for best in model.scores([keys]).argmax(axis=1)] == labels
    assert (LinearModel.from_arrays(model.to_arrays()).scores([keys]) == model.scores([keys])).all()


@given(st.sets(st.integers(0, 300)), st.lists(st.integers(0, 300)))
def test_the_index_finds_exactly_its_keys(known, wanted):
    index = KeyIndex.of_frequent(scramble(np.array(list(known), dtype=np.int64)))
    rows = {key: row for row, key in enumerate(index.keys.tolist(), 1)}
    keys = scramble(np.array(wanted, dtype=np.int64))
    assert index.find(keys).tolist() == [rows.get(key, 0) for key in keys.tolist()]


def test_a_bag_gives_one_feature_a_value_and_an_absent_atom_none():
    columns = {"roles": encode_bags([["x", "y"], ["y"], []]), "kind": encode(["k", "k", None])}
    first, second, third = (
        set(item) - {0} for item in Templates(["roles kind"]).keys(columns.get).T.tolist()
    )
    assert (len(first), len(second), len(third)) == (2, 1, 0)
    assert second < first
