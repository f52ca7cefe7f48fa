"""Models stored by a release must go on giving what they gave. Never remake these files."""

from pathlib import Path

import pytest

import eventcoref
from eventcoref import formats

FROZEN = Path(__file__).parent / "format-1"


def labels(document):
    mentions = [(m.span, m.kind, m.type, m.subtype, m.chain) for m in document.mentions]
    events = [
        (
            m.span,
            m.subtype,
            m.attributes,
            m.chain,
            m.link_score,
            [(a.role, a.mention.span) for a in m.arguments],
        )
        for m in document.event_mentions
    ]
    return mentions, events


@pytest.mark.parametrize("language", ["zh", "en"])
def test_a_model_of_format_1_predicts_as_it_did(language):
    (stored,) = formats.read(FROZEN / f"{language}.jsonl")
    assert any(mention.antecedent for mention in stored.event_mentions)
    assert labels(eventcoref.load(FROZEN / language)(stored.blank())) == labels(stored)
