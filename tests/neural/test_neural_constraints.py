"""Each constraint changes a decision: with it the last mention takes another antecedent, or none."""

from dataclasses import replace

import pytest
from neural.toy_corpus import STORIES, document_of

from eventcoref.document import Argument, Layer
from eventcoref.given import Draft, Given
from eventcoref.resolver import Training

torch = pytest.importorskip("torch", reason="needs the extra 'neural'")

from eventcoref.neural.heads import Heads  # noqa: E402
from eventcoref.neural.labels import Inventory  # noqa: E402
from eventcoref.neural.linking import Calibration, Rankings  # noqa: E402
from eventcoref.neural.losses import hinge_loss  # noqa: E402
from eventcoref.neural.nodes import Node, Passage, Table  # noqa: E402
from eventcoref.neural.prediction import Job, link_events  # noqa: E402
from eventcoref.neural.settings import settings_for  # noqa: E402
from eventcoref.neural.spans import SpanStates, keep_uncrossed  # noqa: E402
from eventcoref.neural.subwords import Splitter  # noqa: E402
from eventcoref.neural.tasks import Task  # noqa: E402

PAPER = settings_for(Training(language="en", preset="paper", options={"hidden_size": 4}))
ACE_ATTRIBUTES = ("genericity", "modality", "polarity", "tense")
FIRST, SECOND, LAST = 0, 2, 4  # the events' nodes; each is followed by its argument's


def three_arrests():
    document = document_of([(STORIES["en"][0][1], "Voss")] * 3)
    for mention in document.event_mentions:
        mention.attributes = dict.fromkeys(ACE_ATTRIBUTES, "usual")
    return document


class Scene:
    """The paper's heads, set by hand: every link scores 0.2 and the nearest event 0.3, before constraints."""

    def __init__(self, encoder):
        from transformers import AutoTokenizer

        self.document, other = three_arrests(), three_arrests()
        other.event_mentions[0].subtype = "Release"
        other.event_mentions[0].attributes = dict.fromkeys(ACE_ATTRIBUTES, "unusual")
        self.inventory = Inventory.gather([self.document, other])
        self.subwords = Splitter(AutoTokenizer.from_pretrained(encoder), "en", 100)(self.document)
        self.given = {Layer.ARGUMENTS, Layer.ENTITY_CHAINS}
        self.anaphoricity = torch.zeros(6)
        self.attributes = torch.tensor([[[1.0, 0, 0]] * 4, [[0, 0, 0]] * 4] * 3).roll(2, dims=2)
        self.attributes[1::2, :, 0] = 1
        self.label_scores = {}

    def antecedent(self, **switched_off):
        settings = replace(PAPER, penalties=PAPER.penalties | switched_off)
        heads = Heads(settings, frozenset(Task), self.inventory, size=12, vocabulary=1).eval()
        for weights in heads.parameters():
            weights.data.zero_()
        heads.links.distance_prior.table.data[:, 0] = torch.tensor([0, 0, 0.3, 0, 0.2, 0, 0, 0, 0, 0])
        heads.attributes = torch.nn.Identity()  # a span's vector is its attributes' scores
        mentions = sorted([*self.document.event_mentions, *self.document.mentions], key=lambda m: m.span)
        places = zip(self.subwords.cover(mentions), mentions, strict=True)
        nodes = [Node(*place, row, mention) for row, (place, mention) in enumerate(places)]
        table = Table([Passage(self.document, self.subwords, nodes)], self.inventory, torch.device("cpu"))
        labels = torch.nn.functional.one_hot(table.labels, len(self.inventory.labels)).float()
        for node, scores in self.label_scores.items():
            labels[node] = torch.tensor(scores)
        states = SpanStates(self.attributes.flatten(1), torch.zeros(6), torch.zeros(6, 1), self.anaphoricity)
        links = heads(table, states, labels, self.given).links
        margin, best = links.scores[LAST].max(0)
        return int(links.candidates[LAST, best]) if margin > 0 else None


@pytest.fixture
def scene(encoder):
    scene = Scene(encoder)
    assert scene.antecedent() == SECOND
    return scene


def test_subtypes_must_agree(scene):
    scene.document.event_mentions[1].subtype = "Release"
    assert (scene.antecedent(), scene.antecedent(types=0)) == (FIRST, SECOND)


def test_a_span_that_is_no_trigger_has_no_antecedent(scene):
    scene.label_scores = {node: [1, 0, 0.5, 0] for node in (FIRST, SECOND, LAST)}  # so all three agree
    assert (scene.antecedent(), scene.antecedent(types=0)) == (None, SECOND)


@pytest.mark.parametrize("attribute", range(4), ids=ACE_ATTRIBUTES)
def test_each_attribute_must_agree(scene, attribute):
    scene.attributes[SECOND, attribute] = torch.tensor([0, 1, 0])
    assert (scene.antecedent(), scene.antecedent(attributes=0)) == (FIRST, SECOND)


@pytest.mark.parametrize("attribute", range(4), ids=ACE_ATTRIBUTES)
def test_a_span_without_a_value_of_an_attribute_has_no_antecedent(scene, attribute):
    scene.attributes[::2, attribute] = -1
    assert (scene.antecedent(), scene.antecedent(attributes=0)) == (None, SECOND)


def test_the_fillers_of_one_role_must_corefer(scene):
    scene.document.mentions[1].chain = "someone else"
    assert (scene.antecedent(), scene.antecedent(roles=0)) == (FIRST, SECOND)


def test_a_mention_that_looks_new_has_no_antecedent(scene):
    scene.anaphoricity[LAST] = -10
    assert (scene.antecedent(), scene.antecedent(anaphoricity=0)) == (None, SECOND)


def filtered(key, joint, is_anaphoric=None, margins=(3.0, 2.0)):
    """The last mention's antecedent, when the ranker prefers the second mention to the first."""
    draft = Draft(key, Given.parse("subtypes,attributes,arguments,entity-chains"))
    mentions = draft.finish().event_mentions
    job = Job(draft, Rankings(list(mentions), [[], [], list(zip((1, 0), margins, strict=True))]))
    if is_anaphoric is not None:
        job.is_anaphoric[mentions[2]] = is_anaphoric
    link_events(job, replace(PAPER, joint=joint), Calibration(), 0.5)
    return draft.finish().event_mentions[2].antecedent


@pytest.mark.parametrize("clash", ["subtype", "filler", *ACE_ATTRIBUTES])
def test_in_a_pipeline_a_clash_is_a_hard_filter(clash):
    key = three_arrests()
    assert filtered(key, joint=False) == "t2"
    if clash == "subtype":
        key.event_mentions[1].subtype = "Release"
    elif clash == "filler":
        key.mentions[1].chain = "someone else"
    else:
        key.event_mentions[1].attributes[clash] = "unusual"
    assert (filtered(key, joint=False), filtered(key, joint=True)) == ("t1", "t2")


@pytest.mark.parametrize(
    ("role", "kind", "antecedent"), [("person", "entity", "t1"), ("Person", "time", "t2")]
)
def test_the_filter_covers_entities_in_core_roles_of_any_case(role, kind, antecedent):
    key = three_arrests()
    key.mentions[1].chain = "someone else"
    for event, filler in zip(key.event_mentions, key.mentions, strict=True):
        event.arguments, filler.kind = [Argument(role, filler)], kind
    assert filtered(key, joint=False) == antecedent


def test_in_a_pipeline_anaphoricity_is_a_hard_filter():
    assert filtered(three_arrests(), False, is_anaphoric=False) is None
    assert filtered(three_arrests(), False, margins=(-2.0, -3.0)) is None
    assert filtered(three_arrests(), False, is_anaphoric=True, margins=(-2.0, -3.0)) == "t2"


def test_each_mistake_is_weighed_by_its_own_cost():
    scores = torch.tensor([[0.0, 2.0, 1.5], [0.0, 0.5, 1.5], [0.0, 9.0, 9.0]])
    right = torch.tensor([[True, False, False], [False, True, False], [False, False, False]])
    wrong, spurious, missed = costs = (1, 10, 100)
    assert hinge_loss(scores, right, costs) == spurious * (3 + 2.5) + missed * 0.5 + wrong * 2
    assert hinge_loss(scores, right, costs, worst_only=True) == spurious * 3 + missed * 0.5


def test_pruning_keeps_nested_spans_and_skips_crossing_ones():
    ranked = [(2, 4), (4, 5), (1, 2), (3, 3), (0, 4), (5, 6), (7, 7)]
    assert keep_uncrossed(ranked, 4) == [(2, 4), (3, 3), (0, 4), (5, 6)]
