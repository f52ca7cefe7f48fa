import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from opencc import OpenCC

from eventcoref.document import Document
from eventcoref.language.working import working_copy

ARTICLES = {
    "en": (
        "Mayor held in raid\n"
        "Police arrested Mayor José Varga on Monday in a well-planned raid on the offices of Holt & Sons, "
        "where Mr. Varga had worked until 2019. He is accused of taking $1,200,000 in bribes.\n"
        '"We did not expect it," a neighbour said. The arrest followed an inquiry that lasted two years.\n'
        "A trial is due in May."
    ),
    "zh": (
        "市长被捕\n"
        "警方星期一上午10:30在台北逮捕了市长约翰·瓦尔加，他被指控收受1,200万元贿赂。调查人员带着文件离开了卫生局大楼。\n"
        '一名邻居说："我们都没有想到会发生这么严重的事情。"这次逮捕之前，检方（NPA）已经调查了两年多。\n'
        "审判将于5月开始。"
    ),
}


def working(text, language, **fields):
    return working_copy(Document(text, **fields), language)


def wrapped(text, width, between):
    return between.join(textwrap.fill(paragraph, width) for paragraph in text.split("\n"))


def curly(text):
    before, quoted, after = text.split('"')
    return f"{before}“{quoted}”{after}"


def full_width(text):
    return "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in text)


SAVED_FORMS = {
    "as it is": lambda text: text,
    "CRLF and BOM": lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n",
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n\n" + text.replace("\n", " \n\t\n\n"),
    "indented": lambda text: text.replace("\n", "\n\u3000\u3000"),
    "odd spaces": lambda text: text.replace(" ", "\xa0 ").replace("a", "a\u200b").replace("捕", "\u200b捕"),
    "full width": full_width,
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "narrow marks": lambda text: unicodedata.normalize("NFKC", text),
    "curly quotes": curly,
    "escaped": lambda text: text.replace("&", "&amp;").replace('"', "&quot;").replace("é", "&#233;"),
    "wrapped at 20": lambda text: wrapped(text, 20, "\n\n"),
    "wrapped at 72": lambda text: wrapped(text, 72, "\n\n"),
    "wrapped without blank lines": lambda text: wrapped(text, 40, "\n"),
    "wrapped and double-spaced": lambda text: wrapped(text, 21, "\n\n").replace("\n", "\n\n"),
}


@pytest.mark.parametrize("language", ARTICLES)
@pytest.mark.parametrize("form", SAVED_FORMS)
def test_every_saved_form_gives_the_same_text(language, form):
    assert working(SAVED_FORMS[form](ARTICLES[language]), language).text == ARTICLES[language]


@pytest.mark.parametrize("script", ["s2t", "s2tw", "s2hk"])
def test_traditional_script_gives_the_simplified_text(script):
    text = OpenCC(script).convert(curly(ARTICLES["zh"])).translate(str.maketrans("“”·", "「」‧"))
    assert working(text, "zh").text == ARTICLES["zh"]


@pytest.mark.parametrize("change", [str.lower, str.upper])
def test_lost_case_is_restored(change):
    text = (
        "Police in New York arrested John Kowalczyk on Monday. The FBI said that Mr. Brown had left the U.S."
    )
    assert working(change(text), "en").text == text


def test_only_the_paragraphs_that_lack_case_are_changed():
    text = "MAN ARRESTED AFTER FIRE IN LONDON\nBBC NEWS\nHe Was held on monday."
    assert working(text, "en").text == "Man arrested after fire in London\nBBC NEWS\nHe Was held on monday."


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Two die in crash\nMayor quits over a long row about bribes\nStorm hits coast\nBank fined", "en"),
        ("Two die in a crash on the coast road\nThe road was wet.", "en"),
        ("两人死于车祸\n市长因为受贿丑闻而宣布辞去一切职务\n风暴来袭\n银行被罚", "zh"),
    ],
)
def test_headlines_are_not_joined(text, language):
    assert working(text, language).text == text


def test_a_word_cut_by_a_line_end_maps_back_with_it():
    text = "警方在昨天晚上逮\r\n捕了他。"
    copy = working(text, "zh")
    assert copy.text == "警方在昨天晚上逮捕了他。"
    assert [side.tolist() for side in copy.to_original([7], [9])] == [[7], [11]]
    assert [side.tolist() for side in copy.to_working([7, 8], [11, 10])] == [[7, 8], [9, 8]]


def test_only_the_prose_is_kept_and_each_part_ends_a_paragraph():
    text = "ID7 AT&amp;T sued|by it. END"
    copy = working(text, "en", prose=((4, 17), (18, 24)))
    assert copy.text == "AT&T sued\nby it."
    starts, ends = copy.to_working([0, 4, 17, 25], [3, 12, 18, 28])
    assert [copy.text[start:end] for start, end in zip(starts, ends, strict=True)] == ["", "AT&T", "", ""]
    assert [side.tolist() for side in copy.to_original([0], [4])] == [[4], [12]]


def test_a_name_that_is_no_escape_stays():
    assert working("Q&notes; R&D; &#0; X", "en").text == "Q&notes; R&D; \ufffd X"


AWKWARD = [
    "\n",
    "\r\n",
    " ",
    "\u3000",
    "\x00",
    "\ud800",
    "\u0301",
    "&amp;",
    "&nbsp;",
    "&#10;",
    "ﬃ",
    "İ",
    "--",
]
AWKWARD += ["''", "...", "。", "逮", "著", "𠀀", "a", "B", "ß", "1", ",", ".", '"', "\u2028", "\ufeff"]
ANY_TEXT = st.lists(st.sampled_from(AWKWARD) | st.characters(exclude_categories=()), max_size=40).map("".join)


@given(ANY_TEXT, st.sampled_from(["zh", "en"]), st.lists(st.integers(0, 60), max_size=6))
def test_any_text_maps_back(text, language, cuts):
    cuts = sorted(min(cut, len(text)) for cut in cuts)
    copy = working(text, language, prose=tuple(zip(cuts[::2], cuts[1::2], strict=False)) or None)
    assert copy.text == copy.text.strip()
    assert all(len(gap) < 2 for gap in "".join(c if c.isspace() else "x" for c in copy.text).split("x"))
    assert set(filter(str.isspace, copy.text)) <= {" ", "\n"}
    visible = [index for index, character in enumerate(copy.text) if not character.isspace()]
    starts, ends = copy.to_original(visible, [index + 1 for index in visible])
    assert ((starts >= 0) & (starts < ends) & (ends <= len(text))).all()
    assert starts.tolist() == sorted(starts)
    for index, start, end in zip(visible, *copy.to_working(starts, ends), strict=True):
        assert start <= index < end
