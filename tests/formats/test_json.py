import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventcoref import formats
from eventcoref.document import Argument, Document, EventMention, Layer, Mention
from eventcoref.errors import InputError

FROZEN = Path(__file__).with_name("format-1.jsonl")  # as release 1 wrote it: never change it
TEXT = "Police arrested Voss. The arrest was calm."
render = formats.WRITERS["json"].render


def read(folder, content):
    path = folder / "a.json"
    path.write_bytes((content if isinstance(content, str) else json.dumps(content, indent=1)).encode())
    return list(formats.read(path))


def test_the_first_format_reads_and_is_written_unchanged():
    (document,) = formats.read(FROZEN)
    first, second = document.events[0].mentions
    assert first.arguments[0].mention is document.mentions[0]
    assert (second.pieces, second.antecedent, second.link_score) == (((50, 54), (59, 61)), "t1", 0.93)
    assert second.reasons == (("same subtype", 1.5),)
    assert [(m.kind, m.subtype, m.value) for m in document.mentions[1::2]] == [
        ("time", None, "2031-03-03"),
        ("entity", None, None),
    ]
    assert document.fields == {"url": "https://example.org/a", "events": 3}
    written = json.loads(render(document))
    assert "Voss" in json.dumps(written["events"][0].pop("summary"))
    assert written == json.loads(FROZEN.read_text())


LABELS = st.sampled_from([None, "A", "B"])
FIELDS = st.dictionaries(
    st.sampled_from(["text", "id", "title", "own_fields", "x"]),
    st.text(max_size=3) | st.integers(),
    max_size=2,
)


@st.composite
def documents(draw):
    text = draw(st.text(st.sampled_from('a炸😀\n\r\u2028\x85"\\\0'), min_size=1, max_size=8))

    def labelled(kind):
        start = draw(st.integers(0, len(text) - 1))
        end = draw(st.integers(start + 1, len(text)))
        chain = draw(st.sampled_from(["", "x", "y"]))
        fields = draw(FIELDS) or None
        return kind(
            start, end, text[start:end], type=draw(LABELS), subtype=draw(LABELS), chain=chain, fields=fields
        )

    document = Document(text, "a", fields=draw(FIELDS), layers=draw(st.frozensets(st.sampled_from(Layer))))
    document.mentions = [labelled(Mention) for _ in range(draw(st.integers(1, 4)))]
    document.event_mentions = [labelled(EventMention) for _ in range(draw(st.integers(0, 4)))]
    for mention in document.mentions:
        mention.kind = draw(st.sampled_from(["entity", "time", "value"]))
    for mention in document.event_mentions:
        mention.arguments = [Argument("Place", draw(st.sampled_from(document.mentions)))]
    document.renumber()
    return document


@given(documents())
def test_any_document_reads_back(tmp_path_factory, document):
    line = render(document)
    assert len(line.splitlines()) == 1
    (copy,) = read(tmp_path_factory.getbasetemp(), line)
    assert (copy.text, copy.fields, copy.layers) == (document.text, document.fields, document.layers)
    for name in ("mentions", "event_mentions"):
        assert list(map(asdict, getattr(copy, name))) == list(map(asdict, getattr(document, name)))


def test_only_text_start_and_end_are_needed(tmp_path):
    mentions = [{"start": 7, "end": 15}, {"start": 26.0, "end": 32.0}]
    (document,) = read(tmp_path, {"title": "Arrest", "text": TEXT, "events": [{"mentions": mentions}]})
    assert (document.id, document.text) == ("a", TEXT)
    assert [[mention.text for mention in event.mentions] for event in document.events] == [
        ["arrested", "arrest"]
    ]
    assert document.layers == {Layer.TRIGGERS, Layer.CHAINS}


def test_arguments_without_a_mention_share_a_new_one(tmp_path):
    voss = [{"role": "Person", "start": 16, "end": 20}]
    mentions = [{"start": 7, "end": 15, "arguments": voss}, {"start": 26, "end": 32, "arguments": voss}]
    (document,) = read(tmp_path, {"text": TEXT, "events": [{"subtype": "Arrest-Jail", "mentions": mentions}]})
    (mention,) = document.mentions
    assert [trigger.arguments[0].mention for trigger in document.event_mentions] == [mention, mention]
    assert document.layers == set(Layer) - {Layer.ATTRIBUTES, Layer.ENTITY_TYPES, Layer.ENTITY_CHAINS}
    assert render(read(tmp_path, render(document))[0]) == render(document)


def test_no_events_is_a_label_and_no_key_is_not(tmp_path):
    labelled, bare = read(tmp_path, [{"text": TEXT, "events": []}, {"text": TEXT}])
    assert {Layer.TRIGGERS, Layer.SUBTYPES, Layer.CHAINS} <= labelled.layers
    assert (bare.id, bare.layers) == ("a-2", set())


def test_what_other_programs_write(tmp_path):
    first, second = read(
        tmp_path, '{\n"text": "Cut \\ud83d", "n": NaN\n}\n{\n"text": "", "n": 99999999999999999999\n}'
    )
    assert (first.text, first.fields) == ("Cut \ufffd", {"n": None})
    assert json.loads(render(second))["n"] == 99999999999999999999


def test_numpy_scores_are_written():
    document = Document("ab", event_mentions=[EventMention(0, 1, "a", link_score=np.float32(0.5))])
    assert json.loads(render(document))["events"][0]["mentions"][0]["link_score"] == 0.5


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"eventcoref_format": 2}, "upgrade eventcoref"),
        ({"events": [{"mentions": [{"start": 7, "end": 99}]}]}, "from 0 to 42"),
        (
            {"events": [{"mentions": [{"start": 7, "end": 14, "text": "arrested"}]}]},
            "the text there is 'arreste'",
        ),
        ({"events": [{"start": 7, "end": 15, "arguments": [{"role": "Person", "mention": "m9"}]}]}, "'m9'"),
        ({"events": [{"id": "v", "mentions": []}, {"id": "v", "mentions": []}]}, "used twice"),
        ({"events": [{"start": 7, "end": 15, "attributes": []}]}, '"attributes" must be an object'),
        ({"eventcoref_format": 1, "text": 0}, '"text" that is a string'),
        ({"layers": ["words"]}, "may name only mentions"),
    ],
)
def test_wrong_labels_are_explained(tmp_path, record, message):
    with pytest.raises(InputError, match=f"a.json: .*{message}"):
        read(tmp_path, {"text": TEXT} | record)
