"""Training, storing and running the classical backend, through the calls that users make."""

import json
import random
import shutil
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import eventcoref
from eventcoref import formats
from eventcoref.backends import fit_model
from eventcoref.document import Argument, Document, EventMention, Layer
from eventcoref.errors import InputError, LanguageError, ModelError, UsageError
from eventcoref.given import Given
from eventcoref.resolver import Training, Workspace
from eventcoref.scoring import score

LANGUAGES = ["zh", "en"]
QUICK = {f"{section}.max_iterations": 12 for section in ("entities", "times", "values")}

bundled = cache(eventcoref.load)


@cache
def starter(language):
    return formats.read_corpus(["starter"], language).documents


def train(documents, language="en", workspace=None, **changes):
    training = Training(language=language, **{"options": QUICK, **changes})
    return fit_model(documents, [], training, workspace or Workspace())


@cache
def small(language, features="extended"):
    return train(starter(language)[::5], language, features=features)


def as_json(documents):
    return [formats.WRITERS["json"].render(document) for document in documents]


def copies(documents):
    everything = Given(frozenset(Layer))
    return list(bundled(documents[0].language).pipe(documents, given=everything))


@pytest.mark.parametrize("features", ["paper", "extended"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_model_learns_and_saving_changes_no_prediction(language, features, tmp_path):
    model, unseen = small(language, features), starter(language)[1::10]
    found = list(model.pipe(unseen, explain=True))
    scores = score(unseen, found)
    assert min(scores[name].f1 for name in ("entity_mention", "entity_muc", "trigger")) > 10
    assert score(unseen, list(model.pipe(unseen, given="subtypes", threshold=0.1)))["muc"].f1 > 30
    model.save(tmp_path / "model")
    assert as_json(eventcoref.load(tmp_path / "model").pipe(unseen, explain=True)) == as_json(found)


def test_the_same_seed_gives_the_same_model_on_any_number_of_cores(tmp_path):
    again = train(starter("en")[::5], workspace=Workspace(jobs=2))
    for name, model in (("first", small("en")), ("again", again)):
        model.save(tmp_path / name)
    assert again.manifest.checksums == small("en").manifest.checksums


def test_a_work_folder_spares_the_components_that_a_change_does_not_touch(tmp_path):
    def trained_parts(**changes):
        tasks = set()
        workspace = Workspace(folder=tmp_path, progress=lambda task, done, total: tasks.add(task))
        model = train(starter("en")[:8], workspace=workspace, **changes)
        return as_json(model.pipe(starter("en")[8:12])), {
            t.split()[1] for t in tasks if t.startswith("training")
        }

    first, _ = trained_parts()
    assert trained_parts() == (first, set())
    assert trained_parts(given=frozenset([Layer.ARGUMENTS]))[1] == {
        "attributes",
        "chains",
        "shared-attributes",
    }


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_result_does_not_depend_on_the_rest_of_the_batch(language):
    documents = [*starter(language)[:10], Document("", language=language), *starter(language)[10:20]]
    model = bundled(language)
    assert as_json(model(doc, explain=True) for doc in documents) == as_json(
        model.pipe(documents, explain=True)
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_labels_that_are_not_given_are_ignored(language):
    documents = starter(language)[:10]
    model = bundled(language)
    assert as_json(model.pipe(documents)) == as_json(model.pipe(document.blank() for document in documents))


@pytest.mark.parametrize(
    ("layer", "measure"),
    [
        ("mentions", "entity_mention"),
        ("entity-types", "entity_subtype"),
        ("entity-chains", "entity_muc"),
        ("triggers", "trigger_span"),
        ("subtypes", "trigger"),
        ("attributes", "attribute:tense"),
        ("arguments", "argument"),
        ("chains", "muc"),
    ],
)
def test_a_given_layer_is_kept(layer, measure):
    documents, model = starter("zh")[1::10], small("zh")
    needed = f"{layer},subtypes" if layer in ("attributes", "arguments", "chains") else layer
    assert score(documents, list(model.pipe(documents)))[measure].f1 < 100
    assert score(documents, list(model.pipe(documents, given=needed)))[measure].f1 == pytest.approx(100)


def test_regrouping_and_reordering_the_input_events_changes_no_prediction():
    documents, shuffler = starter("en")[:10], random.Random(0)
    scrambled = copies(documents)
    for document in scrambled:
        shuffler.shuffle(document.event_mentions)
        shuffler.shuffle(document.mentions)
        for number, mention in enumerate(document.event_mentions):
            mention.id, mention.chain = f"x{number}", shuffler.choice("abc")
    layers = "subtypes,arguments,entity-types,entity-chains"
    assert as_json(bundled("en").pipe(scrambled, given=layers)) == as_json(
        bundled("en").pipe(documents, given=layers)
    )


def test_a_given_trigger_is_never_dropped_and_gets_a_subtype():
    text = "Gunmen shot the mayor.  The weather was fine."
    spans = [(7, 11), (7, 11), (8, 10), (22, 24), (28, 35)]
    triggers = [EventMention(start, end, text[start:end]) for start, end in spans]
    found = bundled("en")(
        Document(text, event_mentions=triggers, layers=frozenset([Layer.TRIGGERS])), given="triggers"
    )
    assert [mention.span for mention in found.event_mentions] == spans
    first, second, *_ = subtypes = [mention.subtype for mention in found.event_mentions]
    assert all(subtypes)
    assert first == "Attack" != second


def test_the_anaphoricity_and_agreement_oracles_bind_the_linker():
    documents, model = starter("en")[1::10], small("en")
    events = frozenset([Layer.TRIGGERS, Layer.SUBTYPES])
    for key, found in zip(
        documents, model.pipe(documents, given=Given(events, anaphoricity=True)), strict=True
    ):
        assert {e.mentions[0].span for e in found.events} == {e.mentions[0].span for e in key.events}

    def tense_clashes(layers):
        for key, found in zip(documents, model.pipe(documents, given=layers, threshold=0.05), strict=True):
            tense = {mention.span: mention.attributes["tense"] for mention in key.event_mentions}
            yield from (
                len({tense[mention.span] for mention in event.mentions}) > 1 for event in found.events
            )

    assert any(tense_clashes(Given(events)))
    assert not any(tense_clashes(Given(events, agreement=frozenset(["tense"]))))


def test_a_higher_threshold_makes_fewer_links_and_each_clears_it():
    links = {}
    for threshold in (0.1, 0.4, 0.7):
        found = bundled("zh").pipe(starter("zh")[:20], threshold=threshold)
        links[threshold] = [m.link_score for doc in found for m in doc.event_mentions if m.antecedent]
        assert min(links[threshold]) >= threshold
    assert len(links[0.1]) > len(links[0.4]) > len(links[0.7])


def test_labels_come_from_the_data_and_a_missing_layer_is_left_out():
    documents = copies(starter("en")[:16])
    for document in documents:
        document.mentions, document.layers = (
            [],
            frozenset([Layer.TRIGGERS, Layer.SUBTYPES, Layer.ATTRIBUTES, Layer.CHAINS]),
        )
        for mention in document.event_mentions:
            mention.type, mention.subtype, mention.arguments = None, f"my {mention.type}\n", []
            mention.attributes = {"realis": mention.attributes["modality"]}
    model = train(documents)
    found = model(documents[0].text)
    assert set(model.manifest.layers) == found.layers == documents[0].layers
    assert found.event_mentions
    assert all(m.subtype.startswith("my ") and list(m.attributes) == ["realis"] for m in found.event_mentions)


def test_a_span_that_is_two_events_keeps_both():
    documents = copies(starter("en")[:30])
    for document in documents:
        killings = [m for m in document.event_mentions if m.text == "killed"]
        document.event_mentions += [
            replace(
                m,
                subtype="Attack",
                chain="",
                id="",
                arguments=[Argument("Target", a.mention) for a in m.arguments[:1]],
            )
            for m in killings
        ]
    found = train(documents)("Two people were killed on Monday, police said.")
    assert sorted(m.subtype for m in found.event_mentions if m.text == "killed") == ["Attack", "Die"]


@pytest.mark.parametrize(
    ("text", "triggers"),
    [
        ("事故没有造成人员伤亡。", {"伤": "Injure", "亡": "Die"}),  # inside one word
        ("他给总统打电话表示祝贺。", {"打电话": "Phone-Write"}),
        ("两名嫌疑人昨天被警方逮\n捕，随后被移送到位于市郊的看守所。", {"逮\n捕": "Arrest-Jail"}),
        ("總統昨天與首相會晤。", {"會晤": "Meet"}),
    ],
)
def test_chinese_triggers_are_spans_of_characters(text, triggers):
    assert triggers.items() <= {m.text: m.subtype for m in bundled("zh")(text).event_mentions}.items()


def test_an_unseen_trigger_is_found_through_its_basic_verb():
    documents = starter("zh")
    events = frozenset([Layer.TRIGGERS, Layer.SUBTYPES])
    model = train([replace(doc, layers=events) for doc in documents], "zh", features="paper")
    unseen = [
        word
        for word in ("烫伤", "扭伤", "摔伤", "挫伤", "灼伤")
        if not any(word in doc.text for doc in documents)
    ]
    found = [mention for word in unseen for mention in model(f"事故造成三人{word}。").event_mentions]
    assert any(mention.text in unseen and mention.subtype == "Injure" for mention in found)


@pytest.mark.parametrize(
    ("language", "text", "victims"),
    [
        ("en", "On May 5 two local farmers were killed.", "two local farmers"),
        ("zh", "爆炸造成17人死亡。", "17人"),
    ],
)
def test_a_counted_noun_is_summarised_with_its_number(language, text, victims):
    death = next(event for event in bundled(language)(text).events if event.subtype == "Die")
    assert [filler.name for filler in death.summary.who] == [victims]


def test_times_are_put_on_the_calendar():
    text = "Police arrested Voss on Monday. The two leaders will meet in Paris on Friday."
    found = bundled("en")(Document(text, date="2021-03-03"))
    assert {m.text: m.value for m in found.mentions if m.kind == "time"} == {
        "Monday": "2021-03-01",
        "Friday": "2021-03-05",
    }


def test_a_time_follows_the_tense_that_its_event_takes_from_its_chain():
    text = "Voss to face trial\nVoss will be tried in Oslo. His trial on Friday was confirmed by the court."
    found = bundled("en")(Document(text, date="2021-03-03"))
    assert found.event_mentions[-1].attributes["tense"] == "Future"
    assert [m.value for m in found.mentions if m.kind == "time"] == ["2021-03-05"]


@pytest.mark.parametrize("language", LANGUAGES)
@settings(max_examples=40)
@given(data=st.data())
def test_any_cut_of_a_text_resolves_and_every_span_slices_back(language, data):
    whole = data.draw(st.sampled_from(starter(language)[:20])).text
    start = data.draw(st.integers(0, len(whole)))
    text = whole[start : data.draw(st.integers(start, len(whole)))] + data.draw(st.text(max_size=4))
    found = bundled(language)(Document(text, language=language), explain=True)
    assert all(m.text == text[m.start : m.end] != "" for m in [*found.mentions, *found.event_mentions])
    for event in found.events:
        own = [mention.id for mention in event.mentions]
        assert all(m.antecedent in own[:place] for place, m in enumerate(event.mentions) if place)


@pytest.mark.parametrize("text", ["", " \n", "...", "The weather was mild all week."])
def test_a_text_without_events_has_none(text):
    assert bundled("en")(text).events == []


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"language": "zh"}, LanguageError, "English"),
        ({"features": "best"}, UsageError, "choose from paper, extended"),
        ({"options": {"triggers.cots": 1}}, UsageError, "triggers.cost"),
        ({"options": {"triggers.cost": "high"}}, UsageError, "takes a value like"),
        ({"options": {"chains.clustering": "random"}}, UsageError, "closest-first"),
        ({"without": frozenset(["syntax"])}, UsageError, "not a group"),
    ],
)
def test_a_wrong_setting_is_refused_before_training(changes, error, message):
    with pytest.raises(error, match=message):
        train(starter("en")[:8], **changes)


def test_too_few_documents_are_refused():
    with pytest.raises(InputError, match="at least 4 documents"):
        train(starter("en")[:3])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest: manifest.update(format=99), "upgrade eventcoref"),
        (lambda manifest: manifest["settings"].update(revision=0), "features are not those"),
        (
            lambda manifest: manifest["settings"].update(analyzer_identity="other"),
            "trained with the analyser",
        ),
        (
            lambda manifest: manifest["checksums"].update({"chains.npz": 0}),
            "chains.npz is missing, cut short",
        ),
        (lambda manifest: manifest["settings"].clear(), "damaged"),
        (lambda manifest: manifest.pop("layers"), "manifest.json is missing, cut short"),
    ],
)
def test_a_model_that_does_not_match_is_never_run(change, message, tmp_path):
    small("en").save(tmp_path / "model")
    manifest = json.loads((tmp_path / "model" / "manifest.json").read_text("utf-8"))
    change(manifest)
    (tmp_path / "model" / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match=message):
        eventcoref.load(tmp_path / "model")


def test_saving_replaces_a_model_but_nothing_else(tmp_path):
    for _ in range(2):
        small("en").save(tmp_path / "model")
    shutil.copy(__file__, tmp_path / "model" / "notes.txt")
    with pytest.raises(ModelError, match="not a model's"):
        small("en").save(tmp_path / "model")
    assert (tmp_path / "model" / "notes.txt").exists()


def test_two_counts_of_people_are_two_entities_although_one_is_in_the_headline():
    found = bundled("zh")("市场发生爆炸 4人死亡\n一座市场星期二发生爆炸，造成4人死亡，17人受伤。")
    headline, dead, injured = (mention.chain for mention in found.mentions if mention.text == "人")
    assert headline == dead != injured
