"""Corpora, settings and neighbours in a batch that are unusual, but legal."""

from copy import deepcopy
from dataclasses import replace
from functools import cache

import pytest

from eventcoref import formats
from eventcoref.backends import fit_model
from eventcoref.classical.arguments import ArgumentPairs
from eventcoref.classical.batch import Batch, analyze
from eventcoref.classical.lexicons import Lexicons
from eventcoref.document import Document, EventMention, Layer, Mention
from eventcoref.errors import UsageError
from eventcoref.given import Draft, Given
from eventcoref.language.analyzers import load_analyzer
from eventcoref.resolver import Training, Workspace

QUICK = {f"{section}.max_iterations": 3 for section in ("entities", "times", "values")}


@cache
def _shortest():
    documents = formats.read_corpus(["starter"], "en").documents
    return sorted((d for d in documents if len(d.event_mentions) > 3), key=lambda d: len(d.text))[:5]


@pytest.fixture
def documents():
    return deepcopy(_shortest())


def train(documents, dev=(), options=None, **changes):
    training = Training(language="en", options=QUICK | (options or {}), **changes)
    return fit_model(documents, dev, training, Workspace())


def event_mentions(documents):
    return [mention for document in documents for mention in document.event_mentions]


@pytest.mark.parametrize("with_arguments", [0, 1])
def test_arguments_may_be_too_few_for_every_fold_to_have_one(documents, with_arguments):
    for mention in event_mentions(documents[with_arguments:]):
        mention.arguments = []
    model = train(documents, given=frozenset({Layer.MENTIONS, Layer.TRIGGERS, Layer.SUBTYPES}))
    roles = {argument.role for mention in event_mentions(documents) for argument in mention.arguments}
    assert set(model.manifest.labels["roles"]) <= roles
    assert bool(model.manifest.labels["roles"]) == bool(with_arguments)
    assert len(model(documents[0], given="triggers").event_mentions) == len(documents[0].event_mentions)


def test_all_events_may_lie_in_one_story(documents):
    eventless = [replace(document, event_mentions=[]) for document in documents]
    one_story = [replace(document, story="the one") for document in documents]
    model = train(one_story + eventless, given=frozenset({Layer.TRIGGERS}))
    assert all(mention.subtype for mention in model(documents[0], given="triggers").event_mentions)


def test_dev_may_have_subtypes_that_the_training_documents_lack(documents):
    untyped, dev = documents[:4], documents[4:]
    for document in untyped:
        document.layers -= {Layer.SUBTYPES}
    for mention in event_mentions(untyped):
        mention.type = mention.subtype = None
    found = train(untyped, dev)(untyped[0]).event_mentions
    assert {mention.subtype for mention in found} == {None}


def test_the_paper_set_takes_a_detector_and_a_penalty_of_zero(documents):
    options = {"triggers.detector": True, "arguments.detector": True, "entities.c1": 0}
    assert train(documents, options=options, features="paper")(documents[0]).event_mentions


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"options": {"triggers.cost": 0}}, "above 0"),
        ({"options": {"triggers.cost": float("nan")}}, "above 0"),
        ({"options": {"entities.c2": float("inf")}}, "0 or more"),
        ({"options": {"chains.negligible": -1}}, "0 or more"),
        ({"seed": -1}, "seed"),
        ({"seed": 2**32}, "seed"),
    ],
)
def test_a_number_that_cannot_be_trained_with_is_refused(documents, changes, message):
    with pytest.raises(UsageError, match=message):
        train(documents, **changes)


def test_the_path_to_an_argument_does_not_depend_on_how_the_text_before_ends():
    given = Given.parse("triggers,mentions")
    document = Document("Dead soldiers in Paris were found.", layers=given.layers)
    document.event_mentions, document.mentions = [EventMention(0, 4, "Dead")], [Mention(17, 22, "Paris")]
    analyzer, lexicons = load_analyzer("builtin", "en"), Lexicons.bundled("en")

    def paths(*documents):
        drafts = [Draft(each, given) for each in documents]
        return ArgumentPairs(Batch(drafts, analyze(documents, analyzer, "en"), lexicons)).path.tolist()

    assert paths(Document("They met in the town hall", layers=given.layers), document) == paths(document)


def test_triggers_are_matched_with_the_labels_once_even_if_none_matches():
    """The oracles ask for every mention and every pair, so matching afresh would take quadratic time."""
    draft = Draft(Document("They attacked.", layers=frozenset(Layer)), Given(anaphoricity=True))
    draft.document.event_mentions.append(EventMention(5, 13, "attacked"))
    assert draft.event_twins() == {}
    assert draft.event_twins() is draft.event_twins()
