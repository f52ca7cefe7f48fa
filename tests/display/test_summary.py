import pytest

from eventcoref.summary import tidy

FACT = {"polarity": "Positive", "modality": "Asserted", "genericity": "Specific", "tense": "Past"}
PLAN = {**FACT, "tense": "Future"}


def test_a_summary_merges_what_the_mentions_say(english):
    assert english.events[0].summary.as_dict() == {
        "who": [
            {"role": "Agent", "name": "Police", "entity": "e1"},
            {"role": "Person", "name": "Anna Voss", "entity": "e2"},
        ],
        "where": [{"role": "Place", "name": "Leeds", "entity": "e4"}],
        "when": [{"role": "Time-Within", "name": "Monday", "entity": "e3", "value": "2024-03-04"}],
        "other": [],
        "happened": True,
        "status": "actual",
    }


@pytest.mark.parametrize(
    ("kind", "chain", "best"),
    [
        ("PER", "she/PRO|the former minister/NOM|Voss/NAM", "Voss"),
        ("PER", "themselves/PRO|men/NOM", "men"),
        ("PER", "he/PRO|him/PRO", "he"),
        ("PER", "VOSS/NAM|Voss/NAM", "Voss"),
        ("PER", "他/PRO|沃斯/NAM|安娜·沃\r\n斯/NAM", "安娜·沃斯"),
        ("ORG", "UN/NAM|UN/NAM|United\n  Nations/NAM", "United Nations"),
        ("GPE", "Iraqi/NAM|Iraqi/NAM|Iraq/NAM", "Iraq"),
        ("PER", "伍兹/NAM|Tiger Woods/NAM", "伍兹"),
        ("GPE", "Kenyan/NAM|Kenyan/NAM|Kenya/NAM", "Kenya"),
        ("GPE", "Haitian/NAM|Haiti/NAM", "Haiti"),
        ("GPE", "U.S./NAM|Washington/NAM|American/NAM|United States/NAM", "United States"),
        ("GPE", "美国/NAM|华盛顿/NAM|美国/NAM", "美国"),
        ("GPE", "加州/NAM|加利福尼亚州/NAM", "加利福尼亚州"),
    ],
)
def test_an_entity_goes_by_its_best_name(label, kind, chain, best):
    parts = [part.split("/") for part in chain.split("|")]
    story = label("hit " + ", ".join(text for text, _ in parts))
    mentions = [story.mention(text, "one", form, kind) for text, form in parts]
    story.trigger("hit", roles={"Target": mentions[0]})
    assert [filler.name for filler in story.done().events[0].summary.who] == [best]


def test_a_noun_brings_its_extent_unless_that_is_a_clause(label):
    story = label("Three soldiers hit a man who had been standing at the gate since dawn")
    soldiers = story.mention("soldiers", form="NOM", extent=(0, 14))
    man = story.mention("man", form="NOM", extent=(19, len(story.document.text)))
    story.trigger("hit", roles={"Attacker": soldiers, "Target": man})
    assert [filler.name for filler in story.done().events[0].summary.who] == ["Three soldiers", "man"]


def test_repeats_and_unresolved_pronouns_add_nothing(label):
    story = label("He fled. Voss fled. VOSS fled. They chased.")
    story.trigger("fled", "v", roles={"Person": story.mention("He", form="PRO")})
    story.trigger("fled@1", "v", roles={"Person": story.mention("Voss")})
    roles = {"Person": story.mention("VOSS"), "Agent": story.mention("They", form="PRO")}
    story.trigger("fled@2", "v", roles=roles)
    assert [filler.name for filler in story.done().events[0].summary.who] == ["Voss", "They"]


@pytest.mark.parametrize(
    ("role", "kind", "entity_type", "slot"),
    [
        ("Attacker", "entity", "GPE", "who"),
        ("Destination", "entity", "GPE", "where"),
        ("Target", "entity", "FAC", "other"),
        ("Crime", "value", "Crime", "other"),
        ("Time-Before", "time", None, "when"),
        ("victim", "entity", "Organization", "who"),
        ("Compromised-Data", "entity", "PII", "other"),
        ("Time", "entity", "Time", "when"),
        ("ARGM-LOC", "entity", None, "where"),
        ("地点", "entity", None, "where"),
        ("Replacement", "entity", None, "who"),
        ("Instrument", "entity", None, "other"),
    ],
)
def test_any_corpus_s_roles_find_a_slot(label, role, kind, entity_type, slot):
    story = label("hit it")
    story.trigger("hit", roles={role: story.mention("it", form=None, type=entity_type, kind=kind)})
    summary = story.done().events[0].summary.as_dict()
    assert [name for name in ("who", "where", "when", "other") if summary[name]] == [slot]


@pytest.mark.parametrize(
    ("attributes", "happened", "status"),
    [
        ([FACT], True, "actual"),
        ([{**FACT, "polarity": "Negative"}], False, "negated"),
        ([{**FACT, "modality": "Other"}], False, "uncertain"),
        ([{**FACT, "genericity": "Generic"}], False, "generic"),
        ([PLAN], False, "future"),
        ([{"realis": "actual"}], True, "actual"),
        ([{"realis": "Generic"}], False, "generic"),
        ([{"realis": "Other"}], False, "other"),
        ([{}], None, None),
        ([{"polarity": "Positive", "mood": "calm"}], None, None),
        ([{}, PLAN], False, "future"),
        ([PLAN, FACT, FACT], True, "actual"),
        ([PLAN, FACT], False, "future"),
        ([FACT, PLAN], True, "actual"),
        ([FACT, PLAN, {**FACT, "modality": "Other"}], False, "future"),
    ],
)
def test_whether_it_happened(label, attributes, happened, status):
    story = label("hit hit hit")
    for index, said in enumerate(attributes):
        story.trigger(f"hit@{index}", "v", attributes=said)
    summary = story.done().events[0].summary
    assert (summary.happened, summary.status) == (happened, status)


def test_a_summary_follows_edits(english):
    assert english.events[1].summary.who[0].name == "Anna Voss"
    english.mentions[-1].form = "NOM"
    assert english.events[1].summary.who[0].name == "Voss"


@pytest.mark.parametrize(
    ("text", "escaped", "expected"),
    [
        ("Orlo &amp;\nFinch", True, "Orlo & Finch"),
        ("Orlo &amp; Finch", False, "Orlo &amp; Finch"),
        ("3 \r\n月\n4日", False, "3月4日"),
        ("北京 上海", False, "北京 上海"),
        ("José\nMartí", False, "José Martí"),
    ],
)
def test_tidy(text, escaped, expected):
    assert tidy(text, escaped) == expected
