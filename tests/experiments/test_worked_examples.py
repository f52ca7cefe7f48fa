"""The analyses that count, on documents whose answers were worked out on paper."""

from dataclasses import replace
from math import log2

import pytest
from marked_text import marked

from eventcoref.document import Layer
from eventcoref.experiments.baseline import Baseline
from eventcoref.experiments.classes import class_table
from eventcoref.experiments.folds import Fold
from eventcoref.experiments.link_errors import link_errors
from eventcoref.experiments.links import judge
from eventcoref.experiments.stats import stats
from eventcoref.experiments.study import Study
from eventcoref.given import Given
from eventcoref.resolver import Training


def judged(train, key, chains, language="en"):
    """The response has the key's mentions in the given chains, and misses those marked with a dash."""
    key = marked(key)
    found = [replace(m, chain=c) for m, c in zip(key.event_mentions, chains, strict=True) if c != "-"]
    study = Study(folds=[Fold([marked(train)], [], [key])], training=Training(language=language))
    return list(judge(study, [replace(key, event_mentions=found)]))


def test_stats():
    # "fired" is two attacks, one of them anaphoric, a death, and once nothing; "met" is one meeting.
    document = marked(
        "They [fired|A Attack], [Fired|A Attack], [fired|B Die], fired, misfired and [met|C Meet]."
    )
    size, entropies = stats({"all": [document]}).tables
    assert size.column("all") == [1, 4, 3]
    one_in_three, one_in_four = log2(3) - 2 / 3, 2 - 0.75 * log2(3)
    expected = [3 / 4 * one_in_three, 4 / 5 * 1.5, 3 / 4 * one_in_three, 4 / 5 * one_in_four]
    assert entropies.column("all") == pytest.approx(expected)


def test_stats_finds_chinese_candidates_inside_words_and_names_a_missing_layer():
    document = replace(
        marked("他被[炸|A Attack]了，炸弹很多。"), layers=frozenset({Layer.TRIGGERS, Layer.SUBTYPES})
    )
    entropies = stats({"all": [document]}).tables[1]
    assert entropies.column("all") == [0, 1, None, None]
    assert "lacks chains" in entropies.notes[-1]


def test_resolution_classes():
    train = "The [attack|A Attack] was an [attack|A Attack] and a [raid|A Attack]. They [met|B Meet]."
    two, one = "Entity=a Place=b", "Entity=a"
    key = (
        "The [attack|A Attack] was an [attack|A Attack] and a [raid|A Attack]. "  # SNA, LM&SP, SP
        "He [died|B Die] as all must [die|B Die]. "  # UNA, LM
        f"{{Ray|a PER}} [met|C Meet {two}] in {{Rome|b GPE}}. "  # SNA
        f"The [talks|C Meet {two}] ended. The [summit|C Meet {one}] was a [visit|C Meet]. "  # near: 2, 1, 0
        f"It rained. The [forum|C Meet {two}] ended. It rained. The [session|C Meet {one}] ended. "  # far
        "It rained. The [debate|C Meet] ended."  # far: 0
    )
    table = class_table(judged(train, key, "aax" + "ab" + "c" + "cc-" + "cd" + "c"))
    assert table.column("mentions") == [1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 1]
    assert table.column("size")[-2] == pytest.approx(100 * 2 / 12)
    assert table.column("trigger recall") == [100, 100, 100, 100, 100, 0, 100, 100, 100, 100, 100]
    # "debate" is linked to "forum", which is right; "died" is linked although it is no anaphor.
    assert table.column("resolution accuracy") == [100, 0, 0, 100, 100, None, 100, 0, 100, 100, 0]


@pytest.mark.parametrize(
    ("key", "chains", "expected"),
    [
        # The five examples of Chen and Ng's section 6, shortened.
        (
            "{去年|t time}{杨|y PER}首度[被捕|A Arrest-Jail Person=y Time=t]。"
            "{杨|y PER}再度[被捕|B Arrest-Jail Person=y]。",
            "aa",
            "wrong: time",
        ),
        (
            "{他|p PER}来[访问|A Transport Artifact=p]。{他|p PER}[抵达|B Transport Artifact=p]。",
            "aa",
            "wrong: incompatible triggers",
        ),
        (
            "[访问|A Meet Place=s]了{瑞典|s GPE}。[访问|B Meet Place=d]{丹麦|d GPE}。",
            "aa",
            "wrong: incompatible important arguments",
        ),
        ("针对他们的[暴力|A Attack]。[冲突|A Attack]双方。", "ab", "missed: synonymous triggers"),
        (
            "[访问|A Meet Place=b]{波黑|b GPE}。[访问|A Meet Place=s]{萨拉热窝|s GPE}。",
            "ab",
            "missed: compatible arguments",
        ),
        ("{周一|m time}[开会|A Meet Time=m]。{周五|f time}[开会|B Meet Time=f]。", "aa", "wrong: time"),
        ("他们[开会|A Meet]。他们将[开会|B Meet tense=Future]。", "aa", "wrong: time"),
        # Training shows that 会谈 and 会晤 can corefer, and that their Entity needn't agree.
        ("{甲|a PER}[会谈|A Meet Entity=a]。{乙|b PER}[会晤|B Meet Entity=b]。", "aa", "wrong: other"),
        ("他们[开会|A Meet]。他们[开会|A Meet]。", "ab", "missed: other"),
        ("针对他们的[暴力|A Attack]。[冲突|A Attack]双方。", "-a", "missed: other"),
        ("他们[开会|A Meet]。他们[会谈|A Meet]。", "aa", ""),
    ],
)
def test_kinds_of_error(key, chains, expected):
    train = "{丙|c PER}[会谈|A Meet Entity=c]。{丁|d PER}[会晤|A Meet Entity=d]。"
    (document,) = judged(train, key, chains, "zh")
    assert "; ".join(f"{error.error}: {error.kind}" for error in link_errors(document)) == expected


def test_the_baseline_follows_its_stated_rules():
    train = "{Ray|r PER Individual} [shot|A Attack Attacker=r] and [left|B Transport]. He left, and left."
    found = Baseline([marked(train)]).resolve(
        marked("RAY shot and left. Raymond shot. Ray slept.").blank(), Given()
    )
    assert [[(m.text, m.type) for m in entity.mentions] for entity in found.entities] == [
        [("RAY", "PER"), ("Ray", "PER")]
    ]
    (event,) = found.events
    assert [(m.text, m.subtype, m.attributes["tense"]) for m in event.mentions] == [
        ("shot", "Attack", "Past")
    ] * 2
    assert [[a.role for a in m.arguments] for m in event.mentions] == [["Attacker"], []]
