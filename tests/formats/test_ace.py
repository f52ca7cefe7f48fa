import random
import re
from dataclasses import replace
from importlib.resources import files
from io import StringIO
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from eventcoref import formats
from eventcoref.document import Document, EventMention, Layer, Mention
from eventcoref.errors import InputError, UsageError
from eventcoref.formats import WRITERS, ReadOptions, Report
from eventcoref.formats.spans import MOVED, resolve_references

SGM = """
<DOC>
<DOCID> NEWS_20310304.0001 </DOCID>
<DOCTYPE SOURCE="usenet"> WEB TEXT </DOCTYPE>
<BODY>
<HEADLINE>Firm shuts</HEADLINE>
<TEXT>
<POST>
<POSTER> Ann </POSTER>
<QUOTE PREVIOUSPOST="
Was it sold?
">
The firm Orlo &amp; Finch closed on Monday. The closure
surprised nobody.
</POST>
</TEXT>
</BODY>
</DOC>
"""
TEXT = re.sub("<[^>]*>", "", SGM)


def charseq(tag, words):
    start = TEXT.index(words)
    return f'<{tag}><charseq START="{start}" END="{start + len(words) - 1}">{words}</charseq></{tag}>'


APF = f"""<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file URI="a.sgm" TYPE="text"><document DOCID="NEWS_20310304.0001">
<event ID="EV1" TYPE="Business" SUBTYPE="End-Org" MODALITY="Asserted" POLARITY="Positive" TENSE="Past">
 <event_mention ID="EV1-2">{charseq("extent", "The closure")}{charseq("anchor", "closure")}</event_mention>
 <event_mention ID="EV1-1">{charseq("extent", "closed on Monday")}{charseq("anchor", "closed")}
  <event_mention_argument REFID="E1-1" ROLE="Org"/><event_mention_argument REFID="T1-1" ROLE="Time-Within"/>
 </event_mention></event>
<entity ID="E1" TYPE="ORG" SUBTYPE="Commercial" CLASS="SPC"><entity_mention ID="E1-1" TYPE="NAM">
 {charseq("extent", "The firm Orlo &amp; Finch")}{charseq("head", "Orlo &amp; Finch")}
</entity_mention></entity>
<timex2 ID="T1" VAL="2031-03-03"><timex2_mention ID="T1-1">{charseq("extent", "Monday")}
</timex2_mention></timex2>
</document></source_file>
"""

# The structure that the LDC's DTD demands of the elements that we write.
STRUCTURE = """
<!ELEMENT source_file (document+)>
<!ATTLIST source_file URI CDATA #REQUIRED TYPE (text) #REQUIRED AUTHOR CDATA #IMPLIED ENCODING CDATA #IMPLIED>
<!ELEMENT document (entity|value|timex2|event)*> <!ATTLIST document DOCID CDATA #REQUIRED>
<!ELEMENT entity (entity_mention+)>
<!ATTLIST entity ID ID #REQUIRED TYPE CDATA #REQUIRED SUBTYPE CDATA #REQUIRED
  CLASS (SPC|GEN|USP|NEG) #REQUIRED>
<!ELEMENT entity_mention (extent, head)>
<!ATTLIST entity_mention ID ID #REQUIRED TYPE (NAM|NOM|PRO) #REQUIRED>
<!ELEMENT value (value_mention)> <!ATTLIST value ID ID #REQUIRED TYPE CDATA #REQUIRED SUBTYPE CDATA #IMPLIED>
<!ELEMENT value_mention (extent)> <!ATTLIST value_mention ID ID #REQUIRED>
<!ELEMENT timex2 (timex2_mention)> <!ATTLIST timex2 ID ID #REQUIRED VAL CDATA #IMPLIED>
<!ELEMENT timex2_mention (extent)> <!ATTLIST timex2_mention ID ID #REQUIRED>
<!ELEMENT event (event_argument*, event_mention+)>
<!ATTLIST event ID ID #REQUIRED TYPE CDATA #REQUIRED SUBTYPE CDATA #REQUIRED MODALITY CDATA #REQUIRED
  POLARITY CDATA #REQUIRED GENERICITY CDATA #REQUIRED TENSE CDATA #REQUIRED>
<!ELEMENT event_argument EMPTY> <!ATTLIST event_argument REFID IDREF #REQUIRED ROLE CDATA #REQUIRED>
<!ELEMENT event_mention (extent, anchor, event_mention_argument*)> <!ATTLIST event_mention ID ID #REQUIRED>
<!ELEMENT event_mention_argument (extent?)>
<!ATTLIST event_mention_argument REFID IDREF #REQUIRED ROLE CDATA #REQUIRED>
<!ELEMENT extent (charseq)> <!ELEMENT head (charseq)> <!ELEMENT anchor (charseq)>
<!ELEMENT charseq (#PCDATA)> <!ATTLIST charseq START NMTOKEN #REQUIRED END NMTOKEN #REQUIRED>
"""


def save(folder, name, contents):
    folder.mkdir(parents=True, exist_ok=True)
    for suffix, content in contents.items():
        (folder / f"{name}{suffix}").write_bytes(content.encode())
    return folder / f"{name}.apf.xml"


def labels(document):
    """The labels, with places counted in the visible characters of the prose, which no saving changes."""

    def visible(start, end):
        return "".join(resolve_references(document.text[start:end]).split())

    def place(mention):
        before = sum(len(visible(left, min(right, mention.start))) for left, right in document.prose)
        return before, visible(*mention.span), visible(*mention.extent or mention.span)

    entities = [
        [(place(m), m.kind, m.type, m.subtype, m.form) for m in e.mentions] for e in document.entities
    ]
    events = [
        [
            (place(m), m.subtype, m.attributes, [(a.role, place(a.mention)) for a in m.arguments])
            for m in e.mentions
        ]
        for e in document.events
    ]
    return sorted(entities, key=str), sorted(events, key=str)


def test_labels_are_read_with_the_ldcs_offsets(tmp_path):
    report = Report()
    (document,) = formats.read(save(tmp_path, "a", {".sgm": SGM, ".apf.xml": APF}), report=report)
    assert not report
    assert (document.text, document.escaped, document.layers) == (TEXT, True, set(Layer))
    assert (document.id, document.date) == ("NEWS_20310304.0001", "2031-03-04")
    assert [TEXT[start:end][:10] for start, end in document.prose] == ["Firm shuts", "The firm O"]
    (event,) = document.events
    assert [mention.text for mention in event.mentions] == ["closed", "closure"]
    assert event.mentions[1].attributes == {"polarity": "Positive", "modality": "Asserted", "tense": "Past"}
    firm, day = (argument.mention for argument in event.mentions[0].arguments)
    assert (firm.text, TEXT[slice(*firm.extent)]) == ("Orlo &amp; Finch", "The firm Orlo &amp; Finch")
    assert (day.kind, day.value) == ("time", "2031-03-03")


def test_the_bare_source_gives_the_same_document(tmp_path):
    (labelled,) = formats.read(save(tmp_path, "a", {".sgm": SGM, ".apf.xml": APF}))
    (bare,) = formats.read(tmp_path / "a.sgm")
    assert vars(replace(labelled.blank(), source=bare.source)) == vars(bare)


def test_a_span_that_is_not_in_the_text_is_dropped_and_counted(tmp_path):
    report = Report()
    path = save(tmp_path, "a", {".sgm": SGM, ".apf.xml": APF.replace(">Monday<", ">Friday<")})
    (document,) = formats.read(path, report=report)
    assert [mention.kind for mention in document.mentions] == ["entity"]
    assert str(report) == (
        "entity, time and value mentions dropped, their text not found: 1; "
        "arguments dropped, their mention or role missing: 1"
    )


def test_labels_need_their_own_text_except_for_scoring(tmp_path):
    path = save(tmp_path, "a", {".apf.xml": APF})
    with pytest.raises(InputError, match=r"keep it in one folder with a\.sgm"):
        list(formats.read(path))
    (document,) = formats.read(path, ReadOptions(needs_text=False))
    assert [(m.start, m.text) for m in document.event_mentions] == [
        (TEXT.index(w), w) for w in ("closed", "closure")
    ]
    save(tmp_path, "a", {".sgm": "<DOC><TEXT>Another story.</TEXT></DOC>"})
    with pytest.raises(InputError, match="belong together"):
        list(formats.read(path))


def roughened(document, chance):
    """The document's files with the LDC's habits and faults, some of which make its offsets slip."""
    text, is_chinese = document.text, document.language == "zh"
    fault = chance.choice(["none", "blank line", "crlf", "unescaped offsets", "drift"])
    starts, ends = ({span[side] for span in document.prose} for side in (0, 1))
    pieces = [
        "\n" * (fault == "blank line"),
        f"<DOC>\n<DOCID> {document.id} </DOCID>\n<BODY>\n<TEXT>\n<POST>",
    ]
    pieces.append("\n<POSTER> A &amp; B </POSTER>\n")
    counted = len(re.sub("<[^>]*>", "", "".join(pieces[1:]))) - 4 * (fault == "unescaped offsets")
    offsets, column = {}, 0
    for index in range(min(starts), max(ends)):
        character, column = text[index], column + 1
        if index in starts:
            pieces.append(chance.choice(["<TURN>", '<QUOTE PREVIOUSPOST="an old\npost">', "<P>"]))
        if is_chinese and (column >= 25 or chance.random() < 0.02):
            pieces.append("\n" if column >= 25 else " ")
            counted, column = counted + (fault != "drift" or chance.random() < 0.8), column % 25
        elif column >= 70 and character == " ":
            character, column = "\n", 0
        pieces.append(character if document.escaped else escape(character))
        length = len(pieces[-1])
        offsets[index] = counted, counted + length - 1
        counted += length
    source = "".join(pieces) + "\n</TEXT>\n</BODY>\n<ENDTIME> 10:00 </ENDTIME>\n</DOC>\n"
    apf = re.sub(
        r'START="(\d+)" END="(\d+)"',
        lambda found: f'START="{offsets[int(found[1])][0]}" END="{offsets[int(found[2])][1]}"',
        WRITERS["apf"].render(document),
    )
    return {".sgm": source.replace("\n", "\r\n" if fault == "crlf" else "\n"), ".apf.xml": apf}


@pytest.mark.parametrize(
    ("language", "stages"), [("zh", ["fp1", "adj"]), ("en", ["fp2", "adj", "timex2norm"])]
)
def test_the_starter_corpus_laid_out_and_roughened_gives_the_same_labels(tmp_path, language, stages):
    originals = formats.read_corpus("starter", language).documents
    chance = random.Random(0)
    folder = tmp_path / "ace_2005_td_v7" / "data" / {"zh": "Chinese", "en": "English"}[language]
    for number, document in enumerate(originals):
        save(folder / ("nw", "wl")[number % 2] / stages[-1], document.id, roughened(document, chance))
    decoy = {".sgm": SGM, ".apf.xml": APF, ".ag.xml": "<AGSet/>", ".tab": ""}
    for other in [folder / "nw" / stage for stage in stages[:-1]] + [folder.parent / "Arabic" / "nw" / "adj"]:
        save(other, "decoy", decoy)
    save(folder.parent / {"zh": "English", "en": "Chinese"}[language] / "nw" / "adj", "decoy", decoy)

    corpus = formats.read_corpus([tmp_path], language)
    assert list(corpus.report.counts) == [MOVED]
    assert (corpus.splits, corpus.folds) == ({}, None)
    found = {document.id: document for document in corpus.documents}
    assert len(found) == len(originals)
    for original in originals:
        assert labels(found[original.id]) == labels(original), original.id
    for level in (folder.parent.parent, folder.parent, folder):
        assert len(formats.find_inputs([level], language)) == len(originals)
    assert formats.find_inputs([folder / "nw"]) == formats.find_inputs([folder / "nw" / stages[-1]])


def lay_out_listed(folder, language, stage, leave_out=()):
    lists = (files("eventcoref.corpora") / "splits" / f"ace2005-{language}").iterdir()
    for name in {name for path in lists for name in path.read_text().split()} - set(leave_out):
        apf = f'<source_file URI=""><document DOCID="{name}"/></source_file>'
        save(folder / "nw" / stage, name, {".sgm": f"<DOC><DOCID>{name}</DOCID></DOC>", ".apf.xml": apf})


def test_english_ace_has_the_usual_split(tmp_path):
    lay_out_listed(tmp_path, "en", "timex2norm")
    corpus = formats.read_corpus([tmp_path], "en")
    assert {name: len(part) for name, part in corpus.splits.items()} == {"train": 529, "dev": 28, "test": 40}
    assert (corpus.name, bool(corpus.report)) == ("ace2005", False)


def test_chinese_ace_has_five_folds_and_missing_ids_are_named(tmp_path):
    lay_out_listed(tmp_path, "zh", "adj", leave_out=["CBS20001001.1000.0041"])
    corpus = formats.read_corpus([tmp_path], "zh")
    assert [len(fold) for fold in corpus.folds] == [128, 127, 127, 125, 125]
    assert (len(corpus.documents), corpus.splits, corpus.missing) == (632, {}, ["CBS20001001.1000.0041"])
    assert "CBS20001001.1000.0041" in str(corpus.report)


@pytest.mark.parametrize("language", ["zh", "en"])
def test_written_apf_is_valid_and_reads_back(tmp_path, language):
    structure = etree.DTD(StringIO(STRUCTURE))
    for document in formats.read_corpus("starter", language).documents[::5]:
        document.id = f"3 <新闻> & {document.id}"
        for mention in document.mentions:
            mention.chain = mention.chain if mention.kind == "entity" else mention.kind
        contents = WRITERS["apf"].files(document)
        structure.assertValid(etree.fromstring(contents[".apf.xml"].encode()))
        (copy,) = formats.read(save(tmp_path, "a", contents))
        assert (copy.id, copy.text, copy.prose) == (document.id, document.text, document.prose)
        assert labels(copy)[1] == labels(document)[1]
        assert sorted(m.span for m in copy.mentions) == sorted(m.span for m in document.mentions)


TRICKY = st.sampled_from(
    ["<", ">", "&", "&amp;", "<DOC>", "</TEXT>", "]]>", "<![CDATA[", "\r\n", " ", "\f", '"', "a", "炸", "😀"]
)


@given(st.lists(TRICKY, min_size=1, max_size=12).map("".join), st.data())
def test_any_text_keeps_its_offsets_through_apf(tmp_path_factory, text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    document = Document(text, "a", layers=frozenset({Layer.MENTIONS, Layer.TRIGGERS}))
    document.mentions = [Mention(start, end, text[start:end])]
    document.event_mentions = [EventMention(start, end, text[start:end])]
    (copy,) = formats.read(save(tmp_path_factory.getbasetemp(), "a", WRITERS["apf"].files(document)))
    assert (copy.text, copy.escaped, copy.layers) == (text, False, document.layers)
    assert [mention.span for mention in (*copy.mentions, *copy.event_mentions)] == [(start, end)] * 2


def test_one_apf_file_holds_one_document():
    with pytest.raises(UsageError, match="folder"):
        list(WRITERS["apf"]([Document("a"), Document("b")]))
