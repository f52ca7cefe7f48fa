import io
import os
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from eventcoref.display import terminal
from eventcoref.display.cells import table
from eventcoref.document import Document

COLOUR = re.compile(r"\x1b\[[\d;]+m")


def test_each_event_stands_once_with_its_summary_mentions_and_reasons(english):
    assert terminal.render(english, width=72).splitlines() == [
        "en: 2 events in 4 mentions",
        "2024-03-05",
        "",
        " 1. Arrest-Jail · 3 mentions · happened",
        "    who    Police (Agent), Anna Voss (Person)",
        "    where  Leeds",
        "    when   Monday (2024-03-04)",
        "    ┌                    Police [arrested] Voss on Monday. The…",
        "    ├      …Voss on Monday. The [detention] in Leeds was…      link 0.93",
        "    │   linked to [arrested] by:",
        "    │     +1.25  same subtype",
        "    │     -0.50  far apart",
        "    └    …will stand trial. Her [capture] took months.         link 0.60",
        "",
        " 2. Trial-Hearing · yet to happen",
        "    who    Anna Voss (Defendant)",
        "    ─      Anna Voss will stand [trial]. Her capture took months.",
        "",
    ]


@pytest.mark.parametrize("width", [40, 57, 100])
def test_lines_fit_and_triggers_line_up(story, width):
    lines = terminal.render(story, width=width).splitlines()
    assert max(map(cell_len, lines)) <= width
    columns = [cell_len(line[: line.index("[")]) for line in lines if re.match(r" +[┌├└─]", line)]
    assert len(columns) == 4
    assert len(set(columns)) == 1


def test_weak_reasons_are_summed(english):
    english.event_mentions[1].reasons = tuple((f"feature {number}", 0.5) for number in range(9))
    shown = terminal.render(english)
    assert "feature 5" in shown
    assert "feature 6" not in shown
    assert "+1.50  3 weaker features" in shown


def test_colour_changes_nothing_else(story):
    plain, coloured = terminal.render(story), terminal.render(story, colour=True)
    assert coloured != plain
    assert COLOUR.sub("", coloured) == plain


def test_colour_is_for_terminals_that_want_it(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert not terminal.wants_colour(io.StringIO())
    assert terminal.width_for(io.StringIO()) == 100
    near, far = os.openpty()
    with os.fdopen(near), os.fdopen(far, "w") as screen:
        pytest.importorskip("termios").tcsetwinsize(far, (24, 72))
        assert terminal.width_for(screen) == 72
        assert terminal.wants_colour(screen)
        monkeypatch.setenv("NO_COLOR", "1")
        assert not terminal.wants_colour(screen)


def test_a_document_without_events_says_so(label):
    assert terminal.render(label("Calm.", id="a").done()) == "a: no events found\n\n"
    assert terminal.render(Document("")) == "Text: no events are labelled\n\n"


def test_context_joins_wrapped_lines_and_stops_at_the_paragraph(label):
    story = label("短标题\n警方昨天在上海市中心逮\n捕了三名男子，随后把\n他们带走。\n\n另一段。")
    story.trigger("逮\n捕")
    assert " 警方昨天在上海市中心[逮捕]了三名男子，随后把他们带走。\n" in terminal.render(story.done())


def test_a_trigger_in_pieces_shows_its_pieces(tangle):
    assert "and [took…in]." in terminal.render(tangle)


@given(st.text(st.sampled_from("a 中\n\r\t\x1b\x07\x08\x9b\x7f\u202e\u2066\u200f\u2028\ud800"), min_size=1))
def test_users_text_cannot_drive_the_terminal(hostile, text):
    shown = terminal.render(hostile(text))
    assert shown.count("\n") == terminal.render(hostile("a" * len(text))).count("\n")
    assert not {unicodedata.category(c) for c in shown.replace("\n", "")} & {"Cc", "Cf", "Cs", "Zl"}


def test_an_escaped_control_character_stays_out(hostile):
    document = hostile("a&#x202e;&#x9d;b")
    document.escaped = True
    assert "[ab]" in terminal.render(document)


def test_a_table_aligns_wide_text_and_numbers():
    assert table(
        ["name", "F1"], [["中文名", "7.5"], ["e\u0301\x1b", "100.0"], ["none", "-"]]
    ).splitlines() == [
        "name       F1",
        "------  -----",
        "中文名    7.5",
        "e\u0301       100.0",
        "none        -",
    ]
