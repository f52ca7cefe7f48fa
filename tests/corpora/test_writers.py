"""What is written reads back, and suits the programs that it is for."""

import csv
import io
import re

import pytest
from corpus_samples import SAMPLES, save
from hypothesis import given
from hypothesis import strategies as st
from marked_text import marked

from eventcoref import formats
from eventcoref.document import Document, Layer
from eventcoref.formats.standoff import event_mention

STORY = (
    "{Police|p ORG Government NOM} [arrested|A Arrest-Jail Agent=p Person=v Person=w Time-Within=t] "
    "{Voss|v PER Individual NAM} and {Kay\rLund|w PER Individual NAM} on {Monday|t time}. "
    "The [arrest|A Arrest-Jail] upset {him|v PER Individual PRO}, and nobody "
    "[died|B Die polarity=Negative]."
)


@st.composite
def documents(draw):
    text = (
        draw(st.text("ab 1\n\t\r#|(_~%炸死。\u3000\u2028é😀", min_size=1, max_size=30)) + "警方逮捕了一名男子"
    )
    words = [index for index, character in enumerate(text) if not character.isspace()]
    document = Document(text, "d 1", layers=frozenset({Layer.TRIGGERS, Layer.SUBTYPES, Layer.CHAINS}))
    for _ in range(draw(st.integers(0, 6)) if words else 0):
        first, last = sorted(draw(st.tuples(st.sampled_from(words), st.sampled_from(words))))
        in_pieces = len(text[first:last].strip()) > 1 and draw(st.booleans())
        pieces = [(first, first + 1), (last, last + 1)] if in_pieces else [(first, last + 1)]
        subtype, chain = draw(st.sampled_from(["Die", "Process_end"])), draw(st.sampled_from("AB"))
        document.event_mentions.append(event_mention(text, pieces, subtype=subtype, chain=chain))
    document.renumber()
    return document


def again(document, format, folder):
    writer = formats.WRITERS[format]
    save(folder, {f"d{suffix}": content for suffix, content in writer.files(document).items()})
    (back,) = formats.read(folder / f"d{writer.suffix}")
    return back


def chains(document, *keys):
    return sorted(sorted([getattr(m, key) for key in keys] for m in e.mentions) for e in document.events)


@pytest.mark.parametrize("format", ["tbf", "conll", "brat"])
@given(document=documents())
def test_chains_read_back(tmp_path_factory, format, document):
    back = again(document, format, tmp_path_factory.mktemp("back"))
    keys = ["span", "pieces"] + ["type", "subtype"] * (format != "conll")
    assert chains(back, *keys) == chains(document, *keys)
    assert format == "tbf" or back.text == document.text


@given(document=documents())
def test_conll_lines_depend_on_the_text_alone_and_no_span_repeats(tmp_path_factory, document):
    def rows(document):
        return [line.split("\t") for line in formats.WRITERS["conll"].render(document).split("\n")]

    def words(document):
        return [row[3] for row in rows(document) if len(row) == 7 and "~" not in row[4]]

    assert words(document) == words(document.blank())
    for mention in document.event_mentions:
        mention.chain = mention.id  # brackets can't show two mentions of one chain that cross
    as_the_scorer_reads = "\n".join(row[-1] for row in rows(document))
    (bare,) = formats.read(save(tmp_path_factory.mktemp("bare"), {"d.conll": as_the_scorer_reads}))
    assert len(bare.event_mentions) == len(document.event_mentions)
    assert len({mention.span for mention in bare.event_mentions}) == len(document.event_mentions)


def test_brat_keeps_every_layer(tmp_path):
    document = marked(STORY)
    back = again(document, "brat", tmp_path)
    back.id = document.id
    assert formats.WRITERS["json"].render(back) == formats.WRITERS["json"].render(document)


def test_tbf_is_what_the_kbp_scorer_expects():
    assert formats.WRITERS["tbf"].render(marked(STORY)).split("\n") == [
        "#BeginOfDocument marked",
        "eventcoref\tmarked\tE1\t7,15\tarrested\tJustice_Arrest-Jail\tActual",
        "eventcoref\tmarked\tE2\t49,55\tarrest\tJustice_Arrest-Jail\tActual",
        "eventcoref\tmarked\tE3\t78,82\tdied\tLife_Die\tOther",
        "@Coreference\tR1\tE1,E2",
        "#EndOfDocument",
        "",
    ]


def test_tbf_of_rich_ere_has_the_ldcs_offsets(tmp_path):
    (document,) = formats.read(save(tmp_path, SAMPLES["ere"]))
    keys = "span", "type", "subtype"
    assert chains(again(document, "tbf", tmp_path), *keys) == chains(document, *keys)


@pytest.mark.parametrize("format", ["tbf", "conll"])
def test_the_scorers_see_only_labelled_regions(tmp_path, format):
    document = marked(STORY)
    document.regions = ((0, 60),)
    assert chains(again(document, format, tmp_path), "text") == [[["arrest"], ["arrested"]]]


def table(format, document):
    return list(csv.DictReader(io.StringIO("".join(formats.WRITERS[format]([document])), newline="")))


def test_csv_has_a_row_for_each_mention_or_event():
    document = marked(STORY, date="2031-03-04")
    document.fields = {"title": "Two held", "desk": "城市"}
    mentions, events = table("csv", document), table("csv-events", document)
    assert [(row["event"], row["text"], row["start"]) for row in mentions] == [
        ("v1", "arrested", "7"),
        ("v1", "arrest", "49"),
        ("v2", "died", "78"),
    ]
    assert mentions[0]["arguments"] == "Agent=Police; Person=Voss; Person=Kay Lund; Time-Within=Monday"
    assert [(row["triggers"], row["who"], row["when"], row["happened"], row["status"]) for row in events] == [
        ("arrested; arrest", "Police; Voss; Kay Lund", "Monday", "yes", "actual"),
        ("died", "", "", "no", "negated"),
    ]
    for row in (*mentions, *events):
        assert (row["date"], row["title"], row["fields"]) == ("2031-03-04", "Two held", '{"desk": "城市"}')


@pytest.mark.parametrize("format", ["csv", "csv-events"])
@pytest.mark.parametrize(
    "formula", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1", '=1,"\n=2']
)
def test_csv_cells_stay_text(format, formula):
    document = Document(formula, formula, fields={"title": formula, "url": formula})
    document.event_mentions = [event_mention(formula, [(0, len(formula))], subtype=formula)]
    (row,) = table(format, document)
    assert not any(re.match(r"\s*[=+\-@＝]", cell) for cell in row.values())
    assert row["title"] == "'" + " ".join(formula.split())
