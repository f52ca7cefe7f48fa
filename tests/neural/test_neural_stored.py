"""Models in format 1, which every later release must read: adapters over an encoder, and a whole encoder."""

from pathlib import Path

import pytest

import eventcoref
from eventcoref import formats


def decisions(document):
    events = [
        (m.span, m.subtype, m.attributes, m.antecedent, [(a.role, a.mention.span) for a in m.arguments])
        for m in document.event_mentions
    ]
    return events, [(m.span, m.kind, m.type, m.chain) for m in document.mentions]


@pytest.mark.parametrize("name", ["adapters", "whole"])
def test_a_stored_model_still_resolves_as_it_did(name, monkeypatch):
    pytest.importorskip("peft", reason="needs the extra 'neural'")
    monkeypatch.chdir(Path(__file__).parent / "format-1")  # the adapters name their encoder by its folder
    monkeypatch.setenv("EVENTCOREF_PRECISION", "fp32")
    model = eventcoref.load(name)
    for then in formats.read(f"{name}.jsonl"):
        now = model(then.text)
        assert now.event_mentions
        assert decisions(now) == decisions(then)
        assert [m.link_score for m in now.event_mentions] == pytest.approx(
            [m.link_score for m in then.event_mentions], abs=1e-3
        )
