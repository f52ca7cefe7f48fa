import json
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from eventcoref import formats
from eventcoref.document import MAX_CHARACTERS
from eventcoref.errors import InputError
from eventcoref.formats.decoding import decode

LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
REFUSED = {
    "laughs.xml": (f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e10;</a>', "expand without bound"),
    "deep.xml": ("<a>" * 300 + "</a>" * 300, "nested more than 256 deep"),
    "deep-source.xml": ("<DOC>" + "<a>" * 300 + "</a>" * 300 + "</DOC>", "nested more than 256 deep"),
    "deep.html": ("<div>" * 300 + "He quit.", "nested more than 256 deep"),
    "deep.json": ('{"text": "", "x": ' + "[" * 220 + "]" * 220 + "}", "nested more than 200 deep"),
    "just-too-deep.json": ('{"text": "", "x": ' + "[" * 200 + "]" * 200 + "}", "nested more than 200 deep"),
    "empty.tbf": ("", "holds no documents"),
    "comments.tbf": ("# a run that failed\n\n", "holds no documents"),
    "empty.conll": ("\n", "holds no documents"),
    "deeper.json": ("[" * 100_000, "nested more than 200 deep"),
    "long.txt": ("a" * (MAX_CHARACTERS + 1), "over 5,000,000 characters"),
    "cut.xml": ("<a>\n<p>He quit.", "line 2: is not well-formed XML"),
    "cut-source.xml": ("<DOC>\n<TEXT>He quit.", "line 2: is not well-formed XML"),
    "cut.json": ('{\n\n "text": "He', "line 3: is not valid JSON"),
    "report.pdf": ("%PDF-1.7", "is a PDF file"),
    "picture.txt": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is not text"),
    "cut.txt": ("警方星期二逮捕了一名男子。他被捕时没有反抗。".encode()[:-1], "is not text"),
    "other.apf.xml": ("<a/>", "is not an APF file"),
    "a.txt.gz": (b"\x1f\x8bnonsense", "gzip"),
}


def save(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_gets_one_line(tmp_path, name):
    content, cause = REFUSED[name]
    with pytest.raises(InputError, match=f"{name}.*{cause}") as refusal:
        list(formats.read(save(tmp_path / name, content)))
    assert "\n" not in str(refusal.value)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("_，。\u3000\xa0é中“\x1b a\n", max_size=5))
@example("_\u3000")
@example("，")
def test_valid_utf8_is_read_as_such_however_short_or_odd(text):
    assert decode(text.encode(), "a.txt") == text


@pytest.mark.parametrize("number", [2**64, -(2**63) - 1, 10**30 + 1])
def test_a_long_number_is_not_rounded(tmp_path, number):
    (document,) = formats.read(save(tmp_path / "a.json", json.dumps({"text": "", "n": number})))
    assert repr(document.fields["n"]) == str(number)


def test_a_missing_file_and_an_empty_folder(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt: no such file"):
        list(formats.read(tmp_path / "gone.txt"))
    with pytest.raises(InputError, match="holds no file of a known format"):
        formats.find_inputs([tmp_path])


@pytest.mark.parametrize(
    "doctype", ['[<!ENTITY x SYSTEM "{text}">]', 'SYSTEM "{dtd}"', '[<!ENTITY % d SYSTEM "{dtd}">%d;]']
)
def test_xml_loads_nothing_from_outside(tmp_path, doctype):
    outside = {
        "text": save(tmp_path / "x.txt", "private"),
        "dtd": save(tmp_path / "x.dtd", '<!ENTITY x "private">'),
    }
    doctype = doctype.format(**{key: path.as_uri() for key, path in outside.items()})
    with pytest.raises(InputError, match="not defined"):
        list(formats.read(save(tmp_path / "a.xml", f"<!DOCTYPE DOC {doctype}><DOC><TEXT>&x;</TEXT></DOC>")))


def test_a_files_own_entities_are_expanded(tmp_path):
    path = save(tmp_path / "a.xml", '<!DOCTYPE a [<!ENTITY who "Voss">]><a>&who; quit&hellip;</a>')
    assert next(formats.read(path)).text == "Voss quit…"


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.jsonl", '{"text": "cut\n{"text": "one"}\n\n[]\n{"text": null}\n{"text": "two"}', [1, 4, 5]),
        ("a.csv", 'id,text\n1,"a" b\n2,one\n3,bare, comma\n4,two\n5,"open\nend', [2, 4, 6]),
    ],
)
def test_a_bad_record_costs_no_other(tmp_path, name, content, lines):
    path, errors = save(tmp_path / name, content), []
    assert [document.text for document in formats.read(path, on_error=errors.append)] == ["one", "two"]
    assert [str(error).split(": ")[0] for error in errors] == [f"{path}, line {line}" for line in lines]
    with pytest.raises(InputError, match=f"line {lines[0]}"):
        list(formats.read(path))


def test_a_late_line_in_another_encoding_is_named(tmp_path):
    good = (json.dumps({"text": "é" * 1000}, ensure_ascii=False) + "\n").encode()
    path, errors = save(tmp_path / "a.jsonl", good * 600 + b'{"text": "caf\xe9"}\n' + good), []
    assert len(list(formats.read(path, on_error=errors.append))) == 601
    assert "line 601: is in another encoding" in str(errors[0])


FROZEN = Path(__file__).with_name("format-1.jsonl")
WHOLE = {
    f"a{suffix}": content
    for suffix, content in formats.WRITERS["apf"].files(next(formats.read(FROZEN))).items()
}
WHOLE |= {
    "a.jsonl": FROZEN.read_text(),
    "a.csv": 'id,date,title,text\n1,2031-03-04,T,"He ""quit"", twice"\n2,,,炸\n',
    "a.html": '<title>T</title><meta name="date" content="2031"><main><h1>T</h1><p>He <a href="">is</a><br>',
    "a.rss": "<rss><item id='1'><title>T</title><title/><content>&lt;p>He</content><?a b?></item></rss>",
    "a.xml": "<a><b><id>T</id><text><s>He</s> quit</text></b><b text='x'><text/><meta name='a'/></b></a>",
}
SPLINTERS = [
    "",
    '"',
    "<",
    ">",
    "&",
    "\n",
    "\r",
    "-",
    "9" * 30,
    "[",
    "{}",
    "null",
    "true",
    "1.5",
    ",",
    "\\",
    "\0",
    "</p>",
]


@settings(max_examples=400)
@given(st.sampled_from(list(WHOLE)), st.data())
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, name, data):
    folder, content = tmp_path_factory.getbasetemp(), WHOLE[name]
    start = data.draw(st.integers(0, len(content)))
    end = start + data.draw(st.sampled_from([0, 1, 2, 5, len(content)]))
    for other in ("a.sgm", "a.apf.xml"):
        save(folder / other, WHOLE[other])
    save(folder / name, content[:start] + data.draw(st.sampled_from(SPLINTERS)) + content[end:])
    try:
        documents = list(formats.read(folder / name.replace(".sgm", ".apf.xml")))
    except InputError as error:
        assert str(folder) in str(error) and "\n" not in str(error)
        return
    for document in documents:
        assert all(
            m.text == document.text[m.start : m.end] for m in (*document.mentions, *document.event_mentions)
        )
        assert json.loads(formats.WRITERS["json"].render(document))["text"] == document.text
