"""Each corpus format, on small invented files."""

import json

import pytest
from corpus_samples import (
    BRAT_TEXT,
    CEC,
    ECB,
    ERE,
    ERE_ENTITIES,
    MAVEN,
    MAVEN_TEST,
    SAMPLES,
    THREAD,
    at,
    cat_tokens,
    save,
)

from eventcoref import formats
from eventcoref.document import Layer
from eventcoref.errors import InputError
from eventcoref.formats.conll import by_token


def read(folder, files, report=None, **options):
    (document,) = formats.read(save(folder, files), formats.ReadOptions(**options), report)
    return document


def chains(document):
    return [[mention.text for mention in event.mentions] for event in document.events]


def roles(mention):
    return [(argument.role, argument.mention.text) for argument in mention.arguments]


def prose(document):
    return [document.text[start:end] for start, end in document.prose]


def test_ere_counts_tags_and_keeps_double_tagging(tmp_path):
    report = formats.Report()
    document = read(tmp_path, SAMPLES["ere"], report)
    assert (document.id, document.text, document.date) == ("ENG_DF_000001", THREAD, "2031-03-04")
    assert document.layers == set(Layer) and document.escaped and not report
    assert chains(document) == [["killed", "attack"], ["killed"], ["fined"], ["attack"]]
    death = document.events[1].mentions[0]
    assert (death.type, death.subtype, death.attributes) == ("life", "die", {"realis": "actual"})
    assert roles(death) == [("victim", "guards"), ("time", "Monday")]
    guards, monday = (argument.mention for argument in death.arguments)
    assert THREAD[slice(*guards.extent)] == "two guards"
    assert (monday.kind, monday.value) == ("time", "2031-03-03")
    assert ["Rebels", "They"] in [[m.text for m in entity.mentions] for entity in document.entities]


def test_ere_quotes_are_read_only_where_they_are_labelled(tmp_path):
    unquoted = prose(read(tmp_path, SAMPLES["ere"]))
    assert [part[:8] for part in unquoted] == ["Raid on ", "Rebels k", "They wil"]
    assert prose(read(tmp_path, SAMPLES["ere_source"])) == unquoted
    labelled = ERE.replace(at("Rebels"), at("Rebels", after="<quote"))
    assert "two" in prose(read(tmp_path, {"ere/ENG_DF_000001.rich_ere.xml": labelled}))


def test_kbp2017_keeps_its_own_subtypes(tmp_path):
    report = formats.Report()
    document = read(tmp_path, SAMPLES["ere"], report, types="kbp2017")
    assert [mention.subtype for mention in document.event_mentions] == ["attack", "die", "attack", "attack"]
    assert str(report) == "event mentions outside the kbp2017 subtypes left out: 1"


def test_ldc_releases_combine_without_repeats_and_the_richest_copy_wins(tmp_path):
    hoppers = ERE.replace(ERE_ENTITIES, "")
    save(tmp_path / "2015", {"hopper/ENG_DF_000001.event_hoppers.xml": hoppers})
    save(tmp_path / "2015", {"source/ENG_DF_000001.txt": THREAD + "\n"})
    save(tmp_path / "E29/data", {"ere/mpdfxml/ENG_DF_000001.rich_ere.xml": ERE})
    save(tmp_path / "E29/data", {"source/mpdfxml/ENG_DF_000001.mpdf.xml": THREAD})
    (alone,) = formats.read_corpus(tmp_path / "2015").documents
    assert alone.layers == {"triggers", "subtypes", "attributes", "chains"}
    (document,) = formats.read_corpus([tmp_path / "2015", tmp_path / "E29"]).documents
    assert (document.layers, document.text, len(document.mentions)) == (set(Layer), THREAD, 6)
    assert len(formats.find_inputs([tmp_path / "E29"])) == 1


def test_one_part_of_a_thread_is_a_region(tmp_path):
    end = THREAD.index("</post>")
    document = read(tmp_path, {f"ere/t_0-{end}.rich_ere.xml": ERE, "source/t.xml": THREAD})
    assert (document.regions, document.story, len(document.prose)) == (((0, end + 1),), "t", 2)


def test_ere_without_its_source_can_only_be_scored(tmp_path):
    with pytest.raises(InputError, match="no text; keep the LDC's folder"):
        read(tmp_path, {"a.rich_ere.xml": ERE})
    document = read(tmp_path, {"a.rich_ere.xml": ERE}, needs_text=False)
    assert chains(document)[0] == ["killed", "attack"] and document.prose == ()


def test_a_users_own_doc_element_is_no_kbp_source(tmp_path):
    article = '<doc id="1"><title>Raid</title><body><p>Rebels attacked the town on Monday.</p></body></doc>'
    assert "<" not in read(tmp_path, {"a.xml": article}).text


def test_ecb_keeps_validated_sentences_and_groups_by_relation(tmp_path):
    document = read(tmp_path, SAMPLES["ecb"])
    assert document.text == "Police rounded the men up.\n\nThe arrests didn't last.\n\nCrowds left."
    assert (document.regions, document.story) == (((0, 26), (28, 52)), "ecb_36")
    assert chains(document) == [["rounded the men up", "arrests"], ["last"]]
    first, _, last = document.event_mentions
    assert first.pieces == ((7, 14), (23, 25)) and first.subtype is None
    assert last.attributes == {"class": "ASPECTUAL", "polarity": "Negative"}
    assert [(m.text, m.type, m.subtype) for m in document.mentions] == [("Police", "HUMAN_PART", "ORG")]


def test_ecb_without_its_list_says_so(tmp_path):
    report = formats.Report()
    document = read(tmp_path, {"a/b/c/36_1ecbplus.xml": ECB}, report)
    assert document.regions is None and len(document.event_mentions) == 4
    assert "unvalidated sentences count too" in str(report)


def test_ecb_test_topics_stay_out_of_training_beside_another_corpus(tmp_path):
    save(tmp_path / "ecb", {"36_1ecbplus.xml": ECB, "1_1ecbplus.xml": ECB.replace("36_1", "1_1")})
    save(tmp_path / "maven", {"train.jsonl": json.dumps(MAVEN)})
    splits = formats.read_corpus([tmp_path / "maven", tmp_path / "ecb"]).splits
    ids = {name: [document.id for document in part] for name, part in splits.items()}
    assert ids == {"train": ["m1", "1_1ecbplus"], "test": ["36_1ecbplus"]}


def test_newsreader_has_heads_types_and_arguments(tmp_path):
    document = read(tmp_path, SAMPLES["newsreader"])
    assert (document.date, document.regions) == ("2031-03-04", None)
    assert chains(document) == [["rounded the men up", "arrests"]]
    first, (men,) = document.event_mentions[0], document.mentions
    assert first.attributes == {"polarity": "POS", "tense": "PAST", "modality": "NONE"}
    assert (roles(first), men.type, men.form, men.extent) == ([("Arg1", "men")], "PER", "NOM", (15, 22))


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("`` Stop , '' he said -LRB- twice -RRB- .", '"Stop," he said (twice).'),
        ('He said " no " and " yes " .', 'He said "no" and "yes".'),
        ("The U . S . paid $ 1 , 000 . 50 at 5 : 55PM", "The U.S. paid $1,000.50 at 5:55PM"),
        ("On May 2 , 2013 a 15 - year - old ’ s bid rose 3 %", "On May 2, 2013 a 15-year-old’s bid rose 3%"),
        ("The boys ' dog ca n't", "The boys' dog can't"),
        ("http : / / example . org / a - b", "http://example.org/a-b"),
    ],
)
def test_tokens_become_running_text(tmp_path, tokens, text):
    assert read(tmp_path, {"a.xml": f"<Document>{cat_tokens(tokens)}<Markables/></Document>"}).text == text


def test_casie_repairs_offsets_and_spelling(tmp_path):
    report = formats.Report()
    document = read(tmp_path, SAMPLES["casie"], report)
    assert (document.id, document.date, document.fields) == ("7", "2031-03-04", {"title": "Orlo hacked"})
    assert chains(document) == [["was hacked", "was leaked"]]
    assert [m.attributes["realis"] for m in document.event_mentions] == ["Actual", "Generic"]
    assert roles(document.event_mentions[0]) == [("Victim", "Orlo")]
    assert str(report) == "spans moved to fit their text: 3"


def test_cec_drops_indentation_and_mends_spelling(tmp_path):
    document = read(tmp_path, SAMPLES["cec"])
    assert (document.text, document.date) == (
        "青岚镇起火\n\n昨晚，仓库发生火灾。\n\n无人伤亡。",
        "2031-03-04",
    )
    fire, harm = document.event_mentions
    assert roles(fire) == [("Time", "昨晚"), ("Object", "仓库")] and roles(harm) == [("Participant", "人")]
    assert (harm.text, harm.subtype, harm.attributes) == ("伤亡", "stateChange", {"polarity": "Negative"})
    assert not document.is_labelled(3, 5) and Layer.CHAINS not in document.layers


def test_a_malformed_cec_file_is_counted_in_a_folder_and_named_alone(tmp_path):
    broken = save(tmp_path, {"broken.xml": CEC[:-20], "fire.xml": CEC})
    assert formats.read_corpus(tmp_path).report.counts["malformed files left out"] == 1
    with pytest.raises(InputError, match=r"broken\.xml, line"):
        formats.read_corpus(broken)


def test_maven_has_chains_but_in_its_test_set(tmp_path):
    save(tmp_path, {"train.jsonl": json.dumps(MAVEN), "test.jsonl": json.dumps({**MAVEN_TEST, "id": "m2"})})
    splits = formats.read_corpus(tmp_path).splits
    (train,), (test,) = splits["train"], splits["test"]
    assert train.text == "Rebels attacked in 1912.\n\nThe raid (failed)."
    assert (chains(train), chains(test)) == ([["attacked", "raid"]], [["attacked"], ["raid"]])
    assert train.layers - test.layers == {Layer.CHAINS} and test.events[0].subtype == "Attack"
    assert [(m.kind, m.text) for m in train.mentions] == [("time", "1912")]


def test_a_bad_maven_line_is_named_and_the_rest_are_read(tmp_path):
    line = json.dumps(MAVEN)
    path = save(tmp_path, {"a.jsonl": "\n".join([line, line.replace("[3, 4]", "[3, 9]"), line])})
    errors = []
    assert len(list(formats.read(path, on_error=errors.append))) == 2
    assert len(errors) == 1 and "a.jsonl, line 2: a mention's" in str(errors[0])


def test_umr_links_pass_through_unaligned_nodes(tmp_path):
    document = read(tmp_path, SAMPLES["umr"])
    assert chains(document) == [["发生爆炸", "事故", "此事"]]
    assert (document.language, document.layers) == ("zh", {"triggers", "chains"})


def test_brat_events_roles_attributes_and_links(tmp_path):
    report = formats.Report()
    document = read(tmp_path, SAMPLES["brat"], report)
    assert chains(document) == [["rounded Ann and Bo up", "arrests"], ["upset"]]
    first, _, last = document.event_mentions
    assert (first.pieces, roles(first)) == (((7, 14), (26, 28)), [("Suspect", "Ann"), ("Suspect", "Bo")])
    assert (first.attributes, last.attributes) == ({"tense": "Past"}, {"negation": "true"})
    assert document.layers == set(Layer) - {Layer.ENTITY_CHAINS}
    assert str(report) == "arguments dropped, being events or missing: 1"


def test_a_brat_file_without_links_has_its_folders_layers(tmp_path):
    save(tmp_path, {**SAMPLES["brat"], "quiet.ann": "", "quiet.txt": "Nothing happened."})
    quiet, raid = formats.read_corpus(tmp_path).documents
    assert quiet.layers == raid.layers and not quiet.events


def test_brat_offsets_survive_windows_line_ends(tmp_path):
    files = {"a.ann": "T1\tEvent 36 43\tarrests\r\n", "a.txt": "\r\n\r\n" + BRAT_TEXT}
    assert [(m.span, m.text) for m in read(tmp_path, files).event_mentions] == [((38, 45), "arrests")]


def test_tbf_keeps_file_order_pieces_and_labels(tmp_path):
    document = read(tmp_path, SAMPLES["tbf"])
    assert [(m.id, m.type, m.subtype, m.attributes) for m in document.event_mentions] == [
        ("E2", "justice", "arrestjail", {}),
        ("E1", "Justice", "Arrest-Jail", {"realis": "Actual"}),
        ("E3", None, "Attack", {"realis": "Other"}),
    ]
    assert chains(document) == [["rounded     up", "arrests"], ["arrests"]]


def test_conll_2012_keeps_nested_and_repeated_mentions(tmp_path):
    document = read(tmp_path, SAMPLES["conll"])
    assert (document.id, document.text) == ("nw/xinhua/00/raid-part001", "Police rounded up\nArrests")
    found = [(mention.span, mention.chain) for mention in by_token(document).event_mentions]
    assert found == [((1, 2), "v2"), ((3, 4), "v2"), ((1, 3), "v7"), ((3, 4), "v7")]


@pytest.mark.parametrize("name", sorted(SAMPLES.keys() - {"ere", "ere_source", "brat"}))
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, name, encoding):
    clean = read(tmp_path / "clean", SAMPLES[name])
    files = {path: content.replace("\n", "\r\n").encode(encoding) for path, content in SAMPLES[name].items()}
    assert formats.WRITERS["json"].render(read(tmp_path, files)) == formats.WRITERS["json"].render(clean)
