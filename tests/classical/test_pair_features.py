"""Each of the paper's 32 features, on sentences that show it in both languages."""
# ruff: noqa: E501

import tomllib
from importlib.resources import files

import pytest
from marked_text import marked

from eventcoref import formats
from eventcoref.classical.batch import Batch, Lesson, analyze
from eventcoref.classical.feature_sets import load_feature_set
from eventcoref.classical.lexicons import Lexicons
from eventcoref.classical.linker import EventLinker
from eventcoref.classical.pair_features import PAIR_FEATURES
from eventcoref.classical.pairs import candidate_pairs
from eventcoref.document import Layer
from eventcoref.given import Draft, Given
from eventcoref.language.analyzers import load_analyzer
from eventcoref.resolver import Training

GROUPS = tomllib.loads((files("eventcoref.features") / "paper.toml").read_text("utf-8"))["chains"]["groups"]
PAPER = [name for names in GROUPS.values() for name in names]
LEXICONS = {language: Lexicons.bundled(language) for language in ("zh", "en")}

KINDS = {
    "en": "Ten were [killed|A Die] and two may not be [hurt|B Injure polarity=Negative modality=Other].",
    "zh": "十人[死亡|A Die]，另外两人可能没有[受伤|B Injure polarity=Negative modality=Other]。",
}
PLANS = {
    "en": "Rebels [attacked|A Attack]. Such [protests|B Demonstrate genericity=Generic tense=Future] will go on.",
    "zh": "叛军发动[袭击|A Attack]。这类[抗议|B Demonstrate genericity=Generic tense=Future]还将继续。",
}
FIRST_ROLES = "Attacker=r Target=c Place=l Instrument=k"
SECOND_ROLES = "Attacker=c Place=l Time-Within=t"
ROLES = {
    "en": "{Rebels|r PER Group NOM} with {knives|k WEA Sharp NOM} "
    f"[attacked|A Attack {FIRST_ROLES}] "
    "{police|c PER Group NOM} in {Lyon|l GPE Population-Center NAM}. On {Monday|t time} {they|c PER Group PRO} "
    f"[fired|B Attack {SECOND_ROLES}] back in the "
    "{city|l GPE Population-Center NOM}.",
    "zh": "{歹徒|r PER Group NOM}持{刀|k WEA Sharp NOM}在{南京|l GPE Population-Center NAM}"
    f"[袭击|A Attack {FIRST_ROLES}]"
    "{警察|c PER Group NOM}。{星期一|t time}{他们|c PER Group PRO}在该{市|l GPE Population-Center NOM}"
    f"[开枪|B Attack {SECOND_ROLES}]。",
}
FAR = {
    "en": "A man [died|A Die]. Police [met|B Meet] on the quay. It rained on all of them for hours. Two "
    "men [left|C Transport]. The town now mourns his [death|A Die].",
    "zh": "一名男子[死亡|A Die]。警方在码头[开会|B Meet]。大雨下了好几个小时。两名男子[离开|C Transport]。全镇哀悼他的[死|A Die]。",
}
CONJUNCTS = {
    "en": "They condemned the Lyon [attack|A Attack] and the two Nice [attacks|B Attack].",
    "zh": "他们谴责巴黎的[战争|A Attack]和两次伦敦的[战争|B Attack]。",
}
REPEATED = {
    "en": "The Lyon [attack|A Attack] was brief. The [attack|A Attack] shocked us.",
    "zh": "巴黎的[战争|A Attack]很短。这场[战争|A Attack]令人震惊。",
}
ONE_ROOT = {
    "en": "They [bombed|A Attack] it. The [bombing|A Attack] was brief.",
    "zh": "三人被[炸死|A Die]。他们当场[死亡|A Die]。",
}

CASES = [
    (KINDS, {"same_type": True, "same_subtype": False, "subtype_pair": ("Die", "Injure")}),
    (KINDS, {"type_pair": ("Life", "Life"), "polarity": "Negative", "modality": "Other"}),
    (KINDS, {"same_polarity": False, "same_modality": False, "same_genericity": True, "same_tense": True}),
    (PLANS, {"genericity": "Generic", "tense": "Future", "same_genericity": False, "same_tense": False}),
    (ROLES, {"roles_only_in_first": ["Instrument", "Target"], "count_only_in_first": 2}),
    (ROLES, {"roles_only_in_second": ["Time-Within"], "count_only_in_second": 1}),
    (ROLES, {"roles_with_same_entity": ["Place"], "count_with_same_entity": 1}),
    (ROLES, {"roles_with_other_entity": ["Attacker"], "count_with_other_entity": 1}),
    (ROLES, {"roles_of_shared_entity": [("Target", "Attacker")], "count_of_shared_entity": 1}),
    (KINDS, {"sentence_distance": 0, "event_distance": 0, "word_distance": 1}),
    (FAR, {"sentence_distance": 2, "event_distance": 1, "word_distance": 2, "same_subtype": True}),
    (CONJUNCTS, {"coordinated": True, "same_number": False, "modifiers_conflict": True}),
    (REPEATED, {"coordinated": False, "same_number": True, "modifiers_conflict": False}),
    (REPEATED, {"same_trigger": True, "same_basic_verb": False}),
    (ONE_ROOT, {"same_trigger": False, "same_basic_verb": True, "modifiers_conflict": None}),
    ({"en": ONE_ROOT["en"]}, {"trigger_pair": ("bombed", "bombing"), "tag_pair": ("NN", "VBD")}),
    ({"zh": ONE_ROOT["zh"]}, {"trigger_pair": ("死亡", "炸死"), "tag_pair": ("v", "v")}),
]


def pairs_of(documents, language):
    drafts = [Draft(document, Given(frozenset(Layer))) for document in documents]
    batch = Batch(
        drafts, analyze(documents, load_analyzer("builtin", language), language), LEXICONS[language]
    )
    batch.settle(*Layer)
    return candidate_pairs(batch, window=100, within_subtype=False)


@pytest.mark.parametrize(
    ("language", "markup", "expected"),
    [(language, markup, expected) for texts, expected in CASES for language, markup in texts.items()],
)
def test_a_feature_reads_its_sentence(language, markup, expected):
    first_and_last = pairs_of([marked(markup)], language)[-1]
    values = {name: PAIR_FEATURES[name](first_and_last) for name in expected}
    assert {name: sorted(v) if isinstance(v, list) else v for name, v in values.items()} == expected


def test_the_set_is_the_appendixs_and_every_feature_has_a_case():
    assert [len(names) for names in GROUPS.values()] == [4, 8, 4, 6, 10]
    assert set(PAPER) == {name for _, expected in CASES for name in expected}


@pytest.mark.parametrize("language", ["zh", "en"])
def test_every_feature_varies_on_real_news(corpora, language):
    documents = formats.read_corpus([corpora / "opennews" / language / "train"], language).documents
    pairs = pairs_of(documents[::2], language)
    constant = [
        name for name in PAPER if len({str(PAIR_FEATURES[name](pair)) for pair in pairs} - {"None"}) < 2
    ]
    assert constant == []


def test_the_papers_training_pairs_are_those_of_anaphors_alone():
    key = marked(
        "They [shot|A Attack], [met|B Meet], [fired|A Attack], [left|C Transport] and ended the [raid|A Attack]."
    )
    everything = Given(frozenset(Layer))
    lesson = Lesson([key], analyze([key], load_analyzer("builtin", "en"), "en"), LEXICONS["en"], everything)
    lesson.settle(*Layer)
    linker = EventLinker(load_feature_set(Training(language="en", features="paper")), LEXICONS["en"])
    # "fired" with "met" and "shot"; "raid" with "left", "fired" and "met".
    assert linker.examples(lesson)["pairs"].labels == ["no", "yes", "no", "yes", "no"]
