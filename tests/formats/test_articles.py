"""One article, saved in every way that users have it."""

import csv
import gzip
import io
import json
import sys
from importlib.resources import files

import pytest

from eventcoref import formats
from eventcoref.errors import InputError, UsageError
from eventcoref.formats import ReadOptions, Report
from eventcoref.language.working import working_copy

ARTICLES = {
    "en": (
        "Café blast kills two",
        "A bomb went off at the “Quay” café on Monday, police said. It killed two men from Orlo & Finch.",
        "Officers arrested a suspect on Tuesday. The arrest was calm.",
    ),
    "zh": (
        "市場發生爆炸 兩人死亡",
        "嵐灣市一座市場星期一發生爆炸，造成兩人死亡，多人受傷。",
        "警方星期二逮捕了一名男子。他被捕時沒有反抗。",
    ),
}
MARKUP = {
    "a.sgm": "<DOC>\n<DOCID> a </DOCID>\n<DATETIME> 20310304 </DATETIME>\n<BODY>\n"
    "<HEADLINE>\n{0}\n</HEADLINE>\n<TEXT>\n{1}\n\n{2}\n</TEXT>\n</BODY>\n</DOC>\n",
    "source.xml": '<?xml version="1.0"?>\n<DOC id="a"><DATE_TIME>2031-03-04T10:00:00</DATE_TIME>'
    "<HEADLINE>{0}</HEADLINE><TEXT><P>{1}</P><P>{2}</P></TEXT></DOC>",
    "cdata.xml": "<DOC><HEADLINE>{0}</HEADLINE><DATETIME>2031-03-04</DATETIME>"
    "<TEXT><![CDATA[<p>{1}</p><p>{2}</p>]]></TEXT></DOC>",
    "page.HTML": '<!DOCTYPE html><html><head><title>{0} | The Post</title><script>var a = "shot";</script>'
    '<meta property="article:published_time" content="2031-03-04T10:00:00Z"><style>p {{}}</style></head>'
    '<body class="has-sidebar"><header><h1>The Post</h1></header><nav><a href="/">War</a></nav>'
    '<div class="menu"><a href="/">Elections</a></div><div class="with-sidebar"><h1>{0}</h1>'
    '<p class="byline">By A. Writer</p><p>{1}<p hidden>Subscribe<p><b>{2}</b></p>'
    '<ul><li><a href="/b">Ten die in fire</a></li></ul></div><div id="comments"><p>They fled.</p></div>'
    "<footer>Copyright</footer>",
    "article.htm": "<html><body><div>Weather: storms</div><article><header><h1>{0}</h1></header>"
    '<time datetime="2031-03-04">March 4</time><figure><figcaption>A fire</figcaption></figure>'
    "<div>{1}<br><br>{2}</div></article><aside><p>Troops attacked.</p></aside></body></html>",
    "feed.rss": '<rss xmlns:content="urn:content"><channel><title>Post</title><description>N</description>'
    "<item><title>{0}</title><pubDate>Tue, 04 Mar 2031 10:00:00 GMT</pubDate><description>More</description>"
    "<content:encoded><![CDATA[<p>{1}</p><script>shot()</script><p>{2}</p>]]></content:encoded></item>"
    "</channel></rss>",
    "lines.rss": "<rss><channel><item><title>{0}</title><pubDate>4 Mar 2031</pubDate>"
    "<description>{1}\n{2}</description></item></channel></rss>",
    "feed.atom": '<feed xmlns="http://www.w3.org/2005/Atom"><title>The Post</title><entry><title>{0}</title>'
    "<updated>2031-03-04T10:00:00Z</updated><author><name>A. Writer</name></author>"
    '<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>{1}</p><p>{2}</p></div></content>'
    "</entry></feed>",
    "nitf.xml": '<!DOCTYPE nitf SYSTEM "nitf.dtd"><nitf><head><title>Slug</title><docdata>'
    '<date.issue norm="20310304T100000"/></docdata></head><body><body.head><hedline><hl1>{0}</hl1></hedline>'
    "<byline>By A. Writer</byline></body.head><body.content><block><p>{1}&nbsp;</p><p>{2}</p></block>"
    "</body.content></body></nitf>",
    "tei.xml": '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>{0}</title>'
    '</titleStmt><publicationStmt><p>Free to use.</p><date when="2031-03-04">today</date></publicationStmt>'
    "</fileDesc></teiHeader><text><body><div><head>{0}</head><p><s>{1}</s><note>He fled.</note></p>"
    "<p>{2}</p></div></body></text></TEI>",
    "unknown.xml": "<report><headline>{0}</headline><author>A. Writer</author><date>March 4, 2031</date>"
    "<chunk>{1}</chunk><chunk>{2}</chunk></report>",
    "doc.xml": '<doc id="a" date="2031-03-04"><title>{0}</title><body><p>{1}</p><p>{2}</p></body></doc>',
    "content.xml": "<DOC><TITLE>{0}</TITLE><DATE>2031-03-04</DATE><CONTENT>{1}\n{2}</CONTENT>"
    "<SOURCE>The Post</SOURCE></DOC>",
    "blog.html": '<meta name="date" content="2031-03-04"><title>{0}</title><body style="display: none"><form>'
    '<div class="post comments-open"><p>{1}</p><p>{2}</p></div><p class="share">Share it.</p></form>',
    "sections.xml": "<news date='2031-03-04'><title>{0}</title><section><text>{1}</text></section>"
    "<section><text>{2}</text></section></news>",
    "chinese.xml": "<新闻><标题>{0}</标题><日期>2031年3月4日</日期><正文>{1}\n{2}</正文></新闻>",
}


def saved_forms(language):
    title, *body = ARTICLES[language]
    record = {"title": title, "date": "2031-03-04", "text": "\n".join(body)}
    table = io.StringIO()
    csv.writer(table, delimiter=";", lineterminator="\n").writerows([record, record.values()])
    escaped = [part.replace("&", "&amp;") for part in ARTICLES[language]]
    return {name: markup.format(*escaped) for name, markup in MARKUP.items()} | {
        "a.txt": "\n\n".join(ARTICLES[language]),
        "a.jsonl": json.dumps(record, ensure_ascii=False) + "\n",
        "a.json": json.dumps({"status": "ok", "articles": [record]}, ensure_ascii=False, indent=2),
        "a.csv": table.getvalue(),
        "json.txt": json.dumps(record) + "\n",
        "xml.txt": '<?xml version="1.0"?>' + MARKUP["unknown.xml"].format(*escaped),
        "html.txt": MARKUP["page.HTML"].format(*escaped),
        "sheet.txt": table.getvalue().replace(";", "\t"),
        "html.jsonl": json.dumps(record | {"text": "<p>{1}</p><p><b>{2}</b></p>".format(*escaped)}),
    }


def read(folder, name, content, **options):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(formats.read(path, ReadOptions(**options)))


def paragraphs(document, language):
    return working_copy(document, language).text.split("\n")


@pytest.mark.parametrize("name", saved_forms("en"))
@pytest.mark.parametrize("language", ARTICLES)
def test_every_form_and_encoding_gives_the_same_paragraphs(tmp_path, language, name):
    forms = saved_forms(language)
    expected = paragraphs(read(tmp_path, "a.txt", forms["a.txt"])[0], language)
    assert len(expected) == 3
    legacy = ["cp1252"] if language == "en" else ["gb18030", "big5"]
    for encoding in ["utf-8", "utf-8-sig", "utf-16", *([] if name == "chinese.xml" else legacy)]:
        for line_end in ("\n", "\r\n"):
            (document,) = read(tmp_path, name, forms[name].replace("\n", line_end).encode(encoding))
            assert paragraphs(document, language) == expected, encoding
            assert document.date == (None if name == "a.txt" else "2031-03-04")


@pytest.mark.parametrize("name", saved_forms("en"))
def test_content_tells_the_format_of_standard_input(tmp_path, monkeypatch, name):
    content = saved_forms("en")[name]
    (expected,) = read(tmp_path, name, content)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(content.encode()))))
    (document,) = formats.read("-")
    assert document.text == expected.text


@pytest.mark.parametrize("language", ARTICLES)
def test_the_examples_are_a_headline_and_five_paragraphs(language):
    (document,) = formats.read(files("eventcoref.corpora") / "examples" / f"{language}.xml")
    assert len(document.prose) == 6
    assert document.text.startswith(document.fields["title"] + "\n\n")


def test_plain_text_is_kept_whole(tmp_path):
    text = "  <b>Two</b> died.\r\n\r\n{x}\n"
    (document,) = read(tmp_path, "CNN_2003.1900.06.TXT", text, date="4 March 2031")
    assert (document.id, document.text, document.date) == ("CNN_2003.1900.06", text, "2031-03-04")


@pytest.mark.parametrize("suffix", [".txt", ".xml", ".html", ".sgm"])
def test_an_empty_file_is_an_empty_document(tmp_path, suffix):
    assert [document.text for document in read(tmp_path, f"empty{suffix}", "")] == [""]


def test_valid_utf8_is_never_taken_for_windows_1252(tmp_path):
    for document in formats.read_corpus("starter", "en").documents:
        assert read(tmp_path, "a.txt", document.text)[0].text == document.text


def test_a_feed_gives_one_document_an_item_with_its_fields(tmp_path):
    first, second = read(
        tmp_path,
        "feed.xml",
        "<rss><channel><item><guid>7</guid><title>A &amp;amp; B sued</title><link>https://example.org/7</link>"
        "<category>law</category><category>trade</category></item>"
        "<item><description>He &lt;b&gt;quit&lt;/b&gt;.</description></item></channel></rss>",
    )
    assert (first.id, first.text) == ("7", "A & B sued")
    assert first.fields == {
        "title": "A & B sued",
        "url": "https://example.org/7",
        "category": ["law", "trade"],
    }
    assert (second.id, second.text) == ("feed-2", "He quit.")


@pytest.mark.parametrize(
    "content",
    [
        '<all><made>now</made><n id="1"><body>One died.</body></n><n id="2"><body>Two fled.</body></n></all>',
        '<all><article id="1"><p>One died.</p></article><article id="2"><p>Two fled.</p></article></all>',
        '<all><row id="1" text="One died."/><row id="2" text="Two fled."/></all>',
        '<DOC id="1"><TEXT>One died.</TEXT></DOC><DOC id="2"><TEXT>Two fled.</TEXT></DOC>',
    ],
)
def test_a_collection_gives_one_document_an_article(tmp_path, content):
    documents = read(tmp_path, "all.xml", content)
    assert [(document.id, document.text) for document in documents] == [
        ("1", "One died."),
        ("2", "Two fled."),
    ]


@pytest.mark.parametrize(
    "text", ["<b>He quit.</b>", '{"He quit"}', "<DOC><TEXT>He quit.</TEXT></DOC>", "Use <p>a</p>"]
)
def test_a_text_that_merely_has_tags_or_braces_is_kept(tmp_path, text):
    assert read(tmp_path, "a.txt", text)[0].text == text
    assert read(tmp_path, "a.jsonl", json.dumps({"text": text}))[0].text == text


def test_a_collection_of_one_article_keeps_its_fields(tmp_path):
    content = '<articles><article id="7" date="2031-03-04"><text>He quit.</text></article></articles>'
    (document,) = read(tmp_path, "a.xml", content)
    assert (document.id, document.date, document.text) == ("7", "2031-03-04", "He quit.")


def test_long_articles_of_one_gigaword_file_stay_apart(tmp_path):
    ids = ["AFP_ENG_20310304.0001", "AFP_ENG_20310304.0002"]
    content = "".join(f'<DOC id="{id}" type="story"><TEXT>{"He quit. " * 1000}</TEXT></DOC>' for id in ids)
    assert [document.id for document in read(tmp_path, "a.xml", content)] == ids


@pytest.mark.parametrize("stated", ARTICLES)
@pytest.mark.parametrize("language", ARTICLES)
def test_a_stated_language_counts_unless_the_script_says_otherwise(tmp_path, language, stated):
    text = ARTICLES[language][2] * 2
    forms = {
        "a.jsonl": json.dumps({"language": stated, "text": text}),
        "a.xml": f'<news language="{stated}"><text>{text}</text></news>',
    }
    for name, content in forms.items():
        assert read(tmp_path, name, content)[0].language == (stated if stated == language else None)


def test_closed_standard_input_is_named(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(InputError, match="standard input: is closed"):
        list(formats.read("-"))


def test_chinese_saved_as_character_references(tmp_path):
    content = "<DOC><TEXT>两人死亡。</TEXT></DOC>".encode("ascii", "xmlcharrefreplace")
    assert read(tmp_path, "a.xml", content)[0].text == "两人死亡。"


def test_a_page_without_an_article_is_counted(tmp_path):
    (tmp_path / "a.html").write_text('<title>The Post</title><div id="app"></div><script>load()</script>')
    report = Report()
    assert [document.text for document in formats.read(tmp_path / "a.html", report=report)] == ["The Post"]
    assert "no article text" in str(report)


def test_marks_inside_a_sentence_stay_in_it(tmp_path):
    content = "<a><text>On <date>Monday</date> <who>Voss</who> was <i>shot</i>.</text></a>"
    assert read(tmp_path, "a.xml", content)[0].text == "On Monday Voss was shot."


def test_a_records_fields_are_kept(tmp_path):
    record = {"id": 7, "url": "u", "date": "2031-03-04T10:00Z", "language": "en-GB", "entities": ["Voss"]}
    (document,) = read(tmp_path, "a.jsonl", json.dumps(record | {"Body": "He quit."}), date="2000-01-01")
    assert (document.id, document.date, document.language, document.text) == (
        "7",
        "2031-03-04",
        "en",
        "He quit.",
    )
    assert document.fields == {"url": "u", "entities": ["Voss"], "date_text": "2031-03-04T10:00Z"}
    assert not document.layers


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "text,story\nno,He quit.\n"),
        ("a.jsonl", '{"text": "no", "story": "He quit."}'),
        ("a.xml", "<a><text>no</text><story>He quit.</story></a>"),
        ("unnamed", "note,story\nno,He quit.\n"),
    ],
)
def test_text_field_names_the_text(tmp_path, name, content):
    assert read(tmp_path, name, content, text_field="story")[0].text == "He quit."


def test_a_missing_text_column_lists_those_that_there_are(tmp_path):
    with pytest.raises(
        InputError, match=r"a.csv, line 1: has no field 'text' \(it has 'n', 'prose'\).*--text-field"
    ):
        read(tmp_path, "a.csv", "n,prose\n1,He quit.\n")


def test_a_spreadsheets_habits(tmp_path):
    long = "He quit. " * 20_000
    content = f'Export of March\n\n ID ;Text;x;x;\n1;"Two\nlines";a;b;\n;;;;\n2;{long}\n'
    first, second = read(tmp_path, "a.csv", content)
    assert (first.id, first.text, first.fields) == ("1", "Two\nlines", {"ID": "1", "x": "a", "x 2": "b"})
    assert second.text == long
    assert read(tmp_path, "a.tsv", 'id\ttext\n1\t"Go," he said.\n')[0].text == '"Go," he said.'


@pytest.mark.parametrize(
    ("written", "day"),
    [
        ("2031/3/4 10:00", "2031-03-04"),
        ("20310304-10:00:00", "2031-03-04"),
        ("4-Mar-2031", "2031-03-04"),
        ("Tue Mar 04 10:00:00 +0000 2031", "2031-03-04"),
        ("25.03.2031", "2031-03-25"),
        ("1709600000", "2024-03-05"),
        ("1709600000000", "2024-03-05"),
        ("03/04/2031", None),
        ("2031-02-30", None),
    ],
)
def test_dates_are_read_but_never_guessed(tmp_path, written, day):
    (tmp_path / "a.csv").write_text(f"date,text\n{written},He quit.\n")
    report = Report()
    (document,) = formats.read(tmp_path / "a.csv", report=report)
    assert (document.date, document.fields["date_text"]) == (day, written)
    assert ("unclear dates" in str(report)) == (day is None)


def test_an_unclear_date_option_is_refused():
    with pytest.raises(UsageError, match="2031-03-04"):
        ReadOptions(date="03/04/2031")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_large_files_stream(tmp_path, encoding):
    text = ARTICLES["zh"][1] * 100
    line = json.dumps({"text": text}, ensure_ascii=False) + "\n"
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress((line * 600).encode(encoding), 1)[:-8])
    documents = formats.read(tmp_path / "a.jsonl.gz")
    assert [next(documents).text for _ in range(500)] == [text] * 500
    with pytest.raises(InputError, match="incomplete gzip"):
        list(documents)


def test_a_folder_gives_each_input_once(tmp_path):
    names = ["a.sgm", "a.apf.xml", "a.ag.xml", "b.SGM", "deep/c.jsonl.gz", "README.md", ".git/d.txt", "e.pdf"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    report = Report()
    found = formats.find_inputs([tmp_path, tmp_path / "b.SGM"], report=report)
    assert [path.name for path in found] == ["a.apf.xml", "b.SGM", "c.jsonl.gz"]
    assert str(report) == "files of unknown format in a folder left out: 1"
