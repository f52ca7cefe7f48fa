"""The invariants that Lu and Ng state for each perturbation."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from marked_text import marked

from eventcoref.document import chains_of
from eventcoref.experiments.perturbations import KINDS, Perturbation
from eventcoref.experiments.rewriting import rewrite
from eventcoref.formats import WRITERS, read_corpus

pytestmark = pytest.mark.parametrize("language", ["zh", "en"])


@cache
def originals(language):
    return read_corpus("starter", language).documents[:40]


@cache
def perturbed(kind, language):
    return Perturbation(kind).apply(originals(language), language)


def word(mention):
    return "".join(mention.text.lower().split())


def twins(kind, language, side):
    """Each mention before and after."""
    pairs = zip(originals(language), perturbed(kind, language), strict=True)
    return {old: new for a, b in pairs for old, new in zip(getattr(a, side), getattr(b, side), strict=True)}


def arguments(language):
    return {a.mention for d in originals(language) for event in d.event_mentions for a in event.arguments}


def argument_chains(language):
    fillers = arguments(language)
    chains = (chain for document in originals(language) for chain in chains_of(document.mentions))
    return [chain for chain in chains if chain[0].kind == "entity" and not fillers.isdisjoint(chain)]


def word_pairs(chains):
    return {frozenset(map(word, pair)) for chain in chains for pair in combinations(chain, 2)}


def standing_alone(language, chains):
    """Without the mentions that share characters with another, as those cannot both be replaced."""
    crowded = set()
    for document in originals(language):
        for a, b in combinations([*document.mentions, *document.event_mentions], 2):
            if a.start < b.end and b.start < a.end:
                crowded |= {a, b}
    return [[mention for mention in chain if mention not in crowded] for chain in chains]


def labels(document):
    events = [
        (m.id, m.chain, m.subtype, m.attributes, [(a.role, a.mention.id) for a in m.arguments])
        for m in document.event_mentions
    ]
    return events, [(m.id, m.chain, m.type) for m in document.mentions]


@pytest.mark.parametrize("kind", KINDS)
def test_only_the_text_changes_and_the_seed_decides_how(kind, language):
    some = originals(language)[:6]
    before = list(WRITERS["json"](some))
    runs = [[d.text for d in Perturbation(kind, seed).apply(some, language)] for seed in (0, 0, 1)]
    assert runs[0] == runs[1] != runs[2]
    assert list(WRITERS["json"](some)) == before
    for old, new in zip(originals(language), perturbed(kind, language), strict=True):
        assert labels(old) == labels(new)
        assert all(new.text[m.start : m.end] == m.text for m in (*new.mentions, *new.event_mentions))


@pytest.mark.parametrize("kind", ["triggers", "arguments-preserved"])
def test_replacement_is_deterministic_and_keeps_coreference(kind, language):
    if kind == "triggers":
        becomes, group = twins(kind, language, "event_mentions"), "subtype"
        chains = [chain for d in originals(language) for chain in chains_of(d.event_mentions)]
    else:
        becomes, group, chains = twins(kind, language, "mentions"), "type", argument_chains(language)
    vocabulary = {(getattr(m, group), word(m)) for chain in chains for m in chain}
    seen, chains = word_pairs(chains), standing_alone(language, chains)
    images = defaultdict(set)
    for mention in (mention for chain in chains for mention in chain):
        images[getattr(mention, group), word(mention)].add((getattr(mention, group), word(becomes[mention])))
    assert {len(found) for found in images.values()} == {1}
    used = set().union(*images.values())
    assert used <= vocabulary
    assert len(used) > 0.6 * len(images)
    assert sum(old not in new for old, new in images.items()) > 0.9 * len(images)
    after = word_pairs([becomes[mention] for mention in chain] for chain in chains)
    assert set() < {pair for pair in after if len(pair) == 2} <= seen


def test_disrupted_arguments_no_longer_corefer(language):
    becomes, chains = twins("arguments-disrupted", language, "mentions"), argument_chains(language)
    people = [chain for chain in standing_alone(language, chains) if chain and chain[0].type == "PER"]
    after = word_pairs([becomes[mention] for mention in chain] for chain in people)
    assert {len(pair) for pair in after} == {2}
    assert after.isdisjoint(word_pairs(chain for chain in chains if chain[0].type == "PER"))


def test_other_entities_change_at_random_within_their_type(language):
    becomes, fillers = twins("entities", language, "mentions"), arguments(language)
    (alone,) = standing_alone(language, [becomes])
    vocabulary = {(mention.type, word(mention)) for mention in becomes}
    images = defaultdict(set)
    for mention in alone:
        if mention in fillers or mention.kind != "entity":
            assert becomes[mention].text == mention.text
        else:
            assert (mention.type, word(becomes[mention])) in vocabulary
            images[word(mention)].add(word(becomes[mention]))
    assert max(map(len, images.values())) > 1


@pytest.mark.parametrize("kind", ["verbs", "modifiers"])
def test_context_words_leave_every_mention_alone(kind, language):
    for side in ("mentions", "event_mentions"):
        assert all(old.text == new.text for old, new in twins(kind, language, side).items())


def test_context_words_swap_for_words_that_are_never_triggers(language):
    # With two candidates of a kind, each can only become the other.
    source, verbs, modifiers = {
        "en": (
            "They [attacked|A Attack]. They slept in a big house. They walked to a small house. They slept.",
            "They attacked. They walked in a big house. They slept to a small house. They walked.",
            "They attacked. They slept in a small house. They walked to a big house. They slept.",
        ),
        "zh": (
            "他们[袭击|A Attack]。他们喜欢漂亮的房子。他们购买干净的房子。他们喜欢。",
            "他们袭击。他们购买漂亮的房子。他们喜欢干净的房子。他们购买。",
            "他们袭击。他们喜欢干净的房子。他们购买漂亮的房子。他们喜欢。",
        ),
    }[language]
    document = marked(source)
    assert Perturbation("verbs").apply([document], language)[0].text == verbs
    assert Perturbation("modifiers").apply([document], language)[0].text == modifiers
    unlabelled = replace(document.blank(), text=document.text[: document.event_mentions[0].end + 1])
    assert Perturbation("verbs").apply([document, unlabelled], language)[1].text != unlabelled.text


@given(
    st.dictionaries(st.tuples(st.integers(0, 60), st.integers(1, 4)), st.text("XY𠀀", min_size=1, max_size=5))
)
def test_rewriting_moves_every_label_with_its_text(language, edits):
    document = originals(language)[0]
    first = document.mentions[0].start
    edits = {(first + start, first + start + length): new for (start, length), new in edits.items()}
    result = rewrite(document, edits)
    for old, new in zip(document.mentions, result.mentions, strict=True):
        assert new.text == result.text[new.start : new.end] != ""
        if not any(start < old.end and old.start < end for start, end in edits):
            assert new.text == old.text
