import numpy as np
import pytest

from eventcoref.language.places import Places, bundled_places
from eventcoref.language.synonyms import Synonyms, bundled_synonyms
from eventcoref.language.vectors import SCALE, WordVectors, bundled_vectors


def cosines(vectors, rows, others):
    return (vectors.vectors[rows].astype(int) * vectors.vectors[others]).sum(axis=-1) / SCALE**2


@pytest.mark.parametrize(
    ("language", "triples"),
    [
        ("en", "arrest detain marry, village town arrest, behead kill behave"),
        ("zh", "袭击 攻击 结婚, 遇难 丧生 遇到, 村庄 乡镇 逮捕"),
    ],
)
def test_a_word_is_nearer_to_its_like(language, triples):
    vectors = WordVectors.load(bundled_vectors(language))
    words, likes, unlikes = vectors.rows(triples.replace(",", "").split()).reshape(-1, 3).T
    assert (cosines(vectors, words, likes) > cosines(vectors, words, unlikes) + 0.2).all()
    assert np.allclose(cosines(vectors, words, words), 1, atol=0.03)
    assert vectors.classes[1:].min() == 1


def test_an_unknown_word_has_no_vector_and_no_class(tmp_path):
    WordVectors(["", "炸"], np.array([[0], [127]], np.int8), np.array([[0], [1]], np.int16)).save(
        tmp_path / "v.npz"
    )
    vectors = WordVectors.load(tmp_path / "v.npz")
    rows = vectors.rows(["炸", "qzx"])
    assert (rows.tolist(), cosines(vectors, rows, rows).tolist()) == ([1, 0], [1, 0])


@pytest.mark.parametrize(
    ("language", "related", "unrelated"),
    [
        ("en", "die death, marry wedding, slay murder, sue lawsuit", "die marry, arrest attack, qzx xzq"),
        ("zh", "逮捕 拘捕, 袭击 攻击, 死亡 去世", "逮捕 袭击, 辞职 起诉"),
    ],
)
def test_synonyms(language, related, unrelated):
    synonyms = Synonyms.load(bundled_synonyms(language))
    assert all(synonyms.related(*pair.split()) for pair in related.split(","))
    assert not any(synonyms.related(*pair.split()) for pair in unrelated.split(","))


@pytest.mark.parametrize(
    ("language", "names", "canonical"),
    [
        ("en", "U.S.|America|Americans|the United States", "United States"),
        ("en", "French|FRANCE", "France"),
        ("en", "Voss|s|", None),
        ("zh", "美|美方|美国|美国人", "美国"),
        ("zh", "加州|加利福尼亚州", "加利福尼亚"),
        ("zh", "广州|广州市", "广州"),
    ],
)
def test_the_names_of_one_place(language, names, canonical):
    assert set(map(Places.load(bundled_places(language)).canonical, names.split("|"))) == {canonical}


@pytest.mark.parametrize(
    ("language", "nested", "elsewhere"),
    [("en", "Chicago|Illinois|U.S.|North America", "Iraq"), ("zh", "武汉市|湖北省|中国|亚洲", "广东")],
)
def test_places_lie_inside_larger_ones(language, nested, elsewhere):
    places, names = Places.load(bundled_places(language)), nested.split("|")
    inside = [[places.contains(outer, inner) for outer in names] for inner in names]
    assert (np.array(inside) == np.triu(np.ones((4, 4)), 1)).all()
    assert not places.contains(elsewhere, names[0])
    assert not places.contains("Voss", "Holt")
