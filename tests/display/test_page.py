import copy

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventcoref import formats
from eventcoref.display import html
from eventcoref.display.comparison import differences
from eventcoref.document import Document, EventMention
from eventcoref.errors import InputError, UsageError


def parsed(document, key=None):
    return lxml.html.fromstring(html.section(document, key))


def paragraphs_of(document):
    return [paragraph.text_content() for paragraph in parsed(document).iter("p")]


def faults(document, key):
    return [
        (fault, mention.text, other and other.text) for fault, mention, other in differences(document, key)
    ]


@given(st.data(), st.text("ab中文 \n", min_size=1, max_size=30))
def test_any_spans_leave_the_text_whole_and_each_trigger_reachable(data, text):
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = sorted(data.draw(st.lists(edges.filter(lambda span: text[slice(*span)].strip()), max_size=6)))
    page = parsed(Document(text, event_mentions=[EventMention(a, b, text[a:b]) for a, b in spans]))
    runs = ["".join(run.text_content().split()) for run in page.find_class("ec-run")]
    assert "".join(runs) == "".join(text.split())
    assert len(page.find_class("ec-badge")) == len(spans)
    for detail, (start, end) in zip(page.find_class("ec-detail"), spans, strict=True):
        first, last = map(int, detail.get("data-runs").split("-"))
        assert "".join(runs[first:last]) == "".join(text[start:end].split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One.\nTwo.\r\n\r\nThree.", ["One.", "Two.", "Three."]),
        (
            "Title\nA line that was wrapped\r\nat some width by a tool.",
            ["Title", "A line that was wrapped at some width by a tool."],
        ),
        (
            "　　第一段写到这里\n换行然后就结束了。\n　　第二段。",
            ["第一段写到这里换行然后就结束了。", "第二段。"],
        ),
    ],
)
def test_paragraphs_are_kept_and_wrapped_lines_joined(text, expected):
    assert paragraphs_of(Document(text)) == expected


def test_only_prose_shows_unless_a_trigger_lies_outside_it(label):
    story = label("ID-7 war" + " " * 50 + "Orlo &amp; Finch", prose=((58, 74),), escaped=True)
    assert paragraphs_of(story.done()) == ["Orlo & Finch"]
    story.trigger("war")
    assert paragraphs_of(story.done()) == ["ID-7 war", "Orlo & Finch"]


def test_users_text_stays_text(hostile):
    def shape(document):
        page = lxml.html.fromstring(html.page(document, document))
        return [(element.tag, element.keys()) for element in page.iter()]

    attack = "\"' onclick=a></title></p><script>alert(1)</script><!--{{ 7 }}\u202e\ud800"
    assert shape(hostile(attack)) == shape(hostile("plain"))
    assert "\u202e".encode() not in html.page(hostile(attack)).encode()


def test_size_grows_linearly_even_when_every_trigger_overlaps():
    def size(count):
        text = "ab" * count
        nested = [EventMention(n, len(text) - n, text[n : len(text) - n], chain="v") for n in range(count)]
        return len(html.section(Document(text, event_mentions=nested), None))

    assert size(400) < 2.1 * size(200)


def test_a_page_holds_many_documents(english, chinese, label):
    page = lxml.html.fromstring(html.page(iter([english, chinese, label("Calm.").done()])))
    tallies = [tally.text for tally in page.find_class("ec-tally")]
    assert tallies == ["2 events in 4 mentions", "2 events in 4 mentions", "No events found"]
    assert len(page.findall(".//script")) == 1
    assert not page.xpath("//*[@src or @href or @id]")


@pytest.mark.parametrize("language", ["zh", "en"])
def test_labelled_documents_agree_with_themselves(language):
    for document in formats.read_corpus(["starter"], language).documents[::20]:
        page = parsed(document, copy.deepcopy(document))
        assert len(page.find_class("ec-card")) == len(document.events)
        assert "agree with the key" in page.text_content()


def test_wrong_and_missed_links(english):
    key = copy.deepcopy(english)
    english.event_mentions[3].chain = english.event_mentions[2].chain
    assert faults(english, key) == [
        ("wrong link", "capture", "trial"),
        ("missed link", "capture", "detention"),
    ]


def test_missed_spurious_and_mistyped_triggers(english):
    key = copy.deepcopy(english)
    del key.event_mentions[3], english.event_mentions[1]
    english.event_mentions[1].subtype = "Sue"
    assert faults(english, key) == [
        ("missed trigger", "detention", None),
        ("missed link", "detention", "arrested"),
        ("wrong subtype", "trial", "trial"),
        ("spurious trigger", "capture", None),
        ("wrong link", "capture", "arrested"),
    ]


def test_nothing_is_judged_where_the_key_was_not_labelled(english):
    key = copy.deepcopy(english)
    del key.event_mentions[2:]
    key.regions = ((0, key.text.index("\n")),)
    assert faults(english, key) == []


def test_an_unfit_key_is_refused(english, chinese):
    with pytest.raises(InputError, match="same text"):
        html.page(english, chinese)
    with pytest.raises(InputError, match="no event chains"):
        html.page(english, english.blank())
    with pytest.raises(UsageError, match="1 key for 2 documents"):
        html.page([english, chinese], [english])
