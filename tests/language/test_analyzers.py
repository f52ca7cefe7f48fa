import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from language.test_working import ANY_TEXT, ARTICLES, working

from eventcoref.errors import UsageError
from eventcoref.language.analyzers import load_analyzer
from eventcoref.language.segmentation import DICTIONARY_TOTAL, Segmenter, jieba
from eventcoref.language.sentences import LONGEST_SENTENCE, sentence_spans


def analyze(text, language):
    return load_analyzer("builtin", language).analyze([working(text, language)])[0]


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "Mr. J. R. Voss met Gen. Li of Acme Inc. in St. Louis on Jan. 5. |He left."),
        ("en", "He flew to the U.S. |The U.S. Army was there at 9 a.m. Monday."),
        ("en", '"Why?" he asked. |"It cost $1.5 million." |(It did not.) |No. 4 won.'),
        ("en", "A headline\n|Its story."),
        ("zh", '他说："走吧。|快点！"|警方随后赶到。|"没有人受伤。"\n|完'),
        ("zh", '他写了《为什么？》一书，高喊"万岁！"的人有3.5万。|真的吗？！|是。'),
    ],
)
def test_sentences(language, marked):
    text = marked.replace("|", "")
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert [text[start:end] for start, end in sentence_spans(text, language)] == expected
    analysis = analyze(text, language)
    firsts = analysis.starts[np.diff(analysis.sentences, prepend=-1) > 0]
    assert firsts.tolist() == [start for start, _ in sentence_spans(text, language)]


def test_english_tokens():
    text = "O'Brien's 16-year-old son didn't pay AT&T $1,200.50 at 9:30 p.m. (see www.example.org/a)."
    expected = (
        "O'Brien 's 16 - year - old son did n't pay AT&T $ 1,200.50 at 9:30 p.m. ( see www.example.org/a ) ."
    )
    assert analyze(text, "en").words == expected.split()


def test_english_tags_lemmas_and_parts():
    analysis = analyze("Two gunmen have fled, and the attacks weren't reported until Voss was dying.", "en")
    assert " ".join(analysis.tags) == "CD NNS VBP VBN , CC DT NNS VBD RB VBN IN NNP VBD VBG ."
    assert (
        " ".join(analysis.lemmas) == "two gunman have flee , and the attack be not report until voss be die ."
    )
    assert analysis.parts[:4] == ["NUM", "NOUN", "AUX", "VERB"]


def test_a_lemma_follows_the_tag():
    assert analyze("He leaves when the leaves fall.", "en").lemmas[1:5:3] == ["leave", "leaf"]


def test_chinese_words_and_tags():
    analysis = analyze("警方3月5日在北京逮捕了1,200名BBC记者。", "zh")
    tagged = " ".join(f"{word}/{tag}" for word, tag in zip(analysis.words, analysis.tags, strict=True))
    assert tagged == "警方/n 3/m 月/q 5/m 日/q 在/p 北京/ns 逮捕/v 了/ul 1,200/m 名/q BBC/eng 记者/n 。/w"
    assert analysis.parts[6:8] == ["PROPN", "VERB"]


def test_the_segmenter_cuts_as_jieba_does_with_its_whole_dictionary():
    theirs = jieba.Tokenizer()
    with theirs.get_dict_file() as dictionary:
        theirs.FREQ, theirs.total = theirs.gen_pfdict(dictionary)
    theirs.initialized = True
    assert theirs.total == DICTIONARY_TOTAL
    characters = re.findall("[一-鿕]", ARTICLES["zh"] + "丂鿕")
    runs = ["".join(characters), *map("".join, np.random.default_rng(0).choice(characters, (200, 20)))]
    ours = Segmenter()
    assert [ours.words(run) for run in runs] == [theirs.lcut(run, HMM=False) for run in runs]


@pytest.mark.parametrize("language", ARTICLES)
@given(texts=st.lists(ANY_TEXT, max_size=3), cut=st.integers(0, 300))
def test_any_batch_gives_whole_tokens_that_do_not_depend_on_it(language, texts, cut):
    texts = [*texts, ARTICLES[language][:cut], ARTICLES[language][cut:]]
    batch = load_analyzer("builtin", language).analyze([working(text, language) for text in texts])
    for text, analysis in zip(texts, batch, strict=True):
        copy = analysis.working.text
        assert [copy[a:b] for a, b in zip(analysis.starts, analysis.ends, strict=True)] == analysis.words
        assert "".join(analysis.words) == "".join(copy.split())
        assert len(analysis.words) == len(analysis.lemmas) == len(analysis.parts) == len(analysis.sentences)
        assert set(np.diff(analysis.sentences, prepend=-1)) <= {0, 1}
        assert analysis.tags == analyze(text, language).tags


@pytest.mark.parametrize(
    ("language", "unit"), [("zh", "警方逮捕"), ("zh", "a"), ("en", "Men die "), ("en", "a.")]
)
def test_a_line_without_an_end_is_cut_into_sentences(language, unit):
    sizes = np.bincount(analyze(unit * 30_000, language).sentences)
    assert LONGEST_SENTENCE / 2 <= sizes.min() <= sizes.max() <= LONGEST_SENTENCE


def test_an_unknown_analyser_names_the_known_ones():
    with pytest.raises(UsageError, match="builtin, stanza"):
        load_analyzer("spacy", "en")
