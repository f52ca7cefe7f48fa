import copy

import pytest
from neural.toy_corpus import STORIES, document_of, make_corpus

from eventcoref import formats
from eventcoref.backends import load_model
from eventcoref.document import Document, EventMention, Layer
from eventcoref.errors import EventcorefError
from eventcoref.given import Given
from eventcoref.scoring import score

ARREST, HIRE, MURDER = STORIES["en"]
TEST = make_corpus("en", 12, seed=3)


@pytest.fixture(params=["model", "paper_model"])
def either(request):
    return request.getfixturevalue(request.param)


def chains(document):
    return [[mention.text for mention in event.mentions] for event in document.events]


def two_arrests():
    return document_of([(ARREST[0], "Voss"), (ARREST[1], "Voss")])


def test_a_link_names_its_antecedent_and_has_a_probability(either):
    first, second = either(two_arrests().text).event_mentions
    assert (first.text, first.antecedent, first.link_score) == ("arrested", None, None)
    assert (second.text, second.antecedent, second.chain) == ("arrest", first.id, first.chain)
    assert 0.5 < second.link_score <= 1


def test_a_link_needs_the_threshold(either):
    probability = either(two_arrests()).event_mentions[1].link_score
    assert len(either(two_arrests(), threshold=probability * 0.999).events) == 1
    assert len(either(two_arrests(), threshold=min(1, probability * 1.001)).events) == 2


def test_a_span_can_be_two_events_or_an_event_and_a_value(either):
    document = either(document_of([(MURDER[0], "Kim"), (MURDER[1], "Kim")]).text)
    assert [(e.subtype, [m.text for m in e.mentions]) for e in document.events] == [
        ("Attack", ["murdered"]),
        ("Die", ["murdered", "murder"]),
    ]
    assert [(m.text, m.type) for m in document.mentions if m.kind == "value"] == [("murder", "Crime")]


def test_the_two_events_of_a_span_keep_to_their_own_chains(either):
    document = either(document_of([(MURDER[0], "Kim")] * 2).text, threshold=0)
    assert [[m.subtype for m in event.mentions] for event in document.events] == [["Attack"] * 2, ["Die"] * 2]


def test_a_time_gets_its_value(model):
    document = model(Document(two_arrests().text, date="2021-02-24"))
    assert [(m.text, m.value) for m in document.mentions if m.kind == "time"] == [("Monday", "2021-02-22")]
    next(m for m in document.mentions if m.kind == "time").value = "1999-01-04"
    assert [m.value for m in model(document, given="mentions").mentions if m.kind == "time"] == ["1999-01-04"]


def test_labels_that_are_not_given_are_ignored(either):
    write = formats.WRITERS["json"].render
    assert write(either(TEST[0])) == write(either(TEST[0].blank()))


def contrary():
    """Labels that no model would predict, in every layer."""
    document = document_of([(ARREST[0], "Voss"), (ARREST[1], "Voss"), (HIRE[0], "Kim")])
    start = document.text.index("was calm")
    document.event_mentions.append(EventMention(start, start + 8, "was calm"))
    for number, mention in enumerate(document.event_mentions):
        mention.type, mention.subtype, mention.chain = "New", f"Unseen-{number % 2}", f"v{number % 2}"
        mention.attributes = {"polarity": "Unsure"}
        for argument in mention.arguments:
            argument.role = "Witness"
    for mention in document.mentions:
        mention.kind, mention.type, mention.subtype, mention.chain = "entity", "ORG", "Band", "one"
    document.mentions[0].end += 3
    return document


@pytest.mark.parametrize(
    ("layer", "view"),
    [
        ("mentions", lambda d: [(m.span, m.kind) for m in d.mentions]),
        ("entity-types", lambda d: [(m.type, m.subtype) for m in d.mentions]),
        ("entity-chains", lambda d: [len(entity.mentions) for entity in d.entities]),
        ("triggers", lambda d: sorted(m.span for m in d.event_mentions)),
        ("subtypes", lambda d: sorted((m.span, m.subtype) for m in d.event_mentions)),
        ("attributes", lambda d: [m.attributes for m in d.event_mentions]),
        ("arguments", lambda d: sorted((m.span, a.role) for m in d.event_mentions for a in m.arguments)),
        ("chains", chains),
    ],
)
def test_every_layer_can_be_given(either, layer, view):
    key = contrary()
    assert view(either(key, given=layer)) == view(key) != view(either(key))


def test_a_given_trigger_gets_a_subtype_wherever_it_stands(either):
    text = "DATELINE Police arrested Voss on Monday. The arrest of Voss was calm."
    triggers = [
        EventMention(0, 8, text[:8]),
        EventMention(18, 21, text[18:21]),
        EventMention(9, 68, text[9:68]),
    ]
    triggers.append(EventMention(45, 59, text[45:59], pieces=((45, 51), (55, 59))))
    for prose in ((9, len(text)),), ((8, 9),):
        key = Document(text, language="en", event_mentions=triggers, layers={Layer.TRIGGERS}, prose=prose)
        found = either(key, given="triggers").event_mentions
        assert [(m.span, m.pieces) for m in found] == sorted((m.span, m.pieces) for m in triggers)
        assert all(mention.subtype for mention in found)


def test_the_anaphoricity_oracle_links_all_and_only_the_anaphors(either):
    oracle = Given(anaphoricity=True)
    apart, joined = two_arrests(), document_of([(ARREST[0], "Voss"), (HIRE[0], "Kim")])
    apart.event_mentions[1].chain = "another"
    joined.event_mentions[1].chain = joined.event_mentions[0].chain
    assert chains(either(apart, given=oracle)) == [["arrested"], ["arrest"]]
    assert chains(either(joined, given=oracle)) == [["arrested", "hired"]]


def test_an_agreement_oracle_bars_a_link(either):
    key = two_arrests()
    oracle = Given(agreement=frozenset({"polarity"}))
    assert len(either(key, given=oracle).events) == 1
    key.event_mentions[1].attributes["polarity"] = "Negative"
    assert len(either(key, given=oracle).events) == 2


def test_no_result_depends_on_the_rest_of_the_batch(either):
    for together, alone in zip(either.pipe(["", *TEST]), map(either, ["", *TEST]), strict=True):
        assert chains(together) == chains(alone)
        scores = [[m.link_score or 0 for m in d.event_mentions] for d in (together, alone)]
        assert scores[0] == pytest.approx(scores[1], abs=0.01)


def test_chains_cross_the_segments_and_tables_of_a_long_text(train):
    model = train(segment_length=16)
    key = document_of([(ARREST[0], "Voss"), *[(ARREST[1], "Voss")] * 1500])
    found = model(key.text)
    assert [m.span for m in found.event_mentions] == [m.span for m in key.event_mentions]
    assert len(found.events) == 1
    assert {len(entity.mentions) for entity in found.entities} == {1, 1501}


def test_spans_point_into_the_text_as_it_was_saved(model):
    text = "\ufeff  Police  ａｒｒｅｓｔｅｄ\r\nVoss on Monday. The arrest of Voss was calm. [SEP] 🙂"
    document = model(text)
    assert chains(document)[0][:2] == ["ａｒｒｅｓｔｅｄ", "arrest"]
    assert all(m.text == text[m.start : m.end] for m in [*document.mentions, *document.event_mentions])


def test_the_input_is_left_as_it_was(model):
    key = contrary()
    before = formats.WRITERS["json"].render(copy.deepcopy(key))
    model(key, given="arguments,entity-chains")
    assert formats.WRITERS["json"].render(key) == before


@pytest.mark.parametrize("precision", ["", "bf16"], ids=["usual", "bf16"])
def test_each_precision_resolves_like_fp32(model, precision, tmp_path, monkeypatch):
    model.save(tmp_path)
    found = []
    for name in ("fp32", precision):
        monkeypatch.setenv("EVENTCOREF_PRECISION", name)
        found.append(list(load_model(tmp_path).pipe(TEST)))
    assert score(*found).avg_f > 97


def test_an_unknown_precision_is_refused(model, tmp_path, monkeypatch):
    model.save(tmp_path)
    monkeypatch.setenv("EVENTCOREF_PRECISION", "int4")
    with pytest.raises(EventcorefError, match="EVENTCOREF_PRECISION is 'int4'"):
        load_model(tmp_path)
