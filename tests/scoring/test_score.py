from dataclasses import replace

import pytest
from marked_text import marked
from scipy.stats import ttest_rel

from eventcoref.document import Layer
from eventcoref.errors import InputError, UsageError
from eventcoref.experiments.score_tables import score_tables
from eventcoref.scoring import Scoring, compare, interval, paired_t_test, score

KEY = (
    "{Police|p ORG} [held|A Arrest-Jail Agent=p Person=v] {Voss|v PER} {today|t time}. "
    "{He|v PER} was not [hurt|B Injure polarity=Negative Victim=v] in the [arrest|A Arrest-Jail]."
)
RESPONSE = (
    "{Police|p PER} [held|A Arrest-Jail Agent=p Victim=v] {Voss|v PER} today. "
    "{He|h PER} was not [hurt|B Injure] in the [arrest|A Attack]."
)


def chained(pattern, id=""):
    return replace(marked(" ".join(f"[x|{chain} Die]" for chain in pattern)), id=id)


def relabelled(document, **labels):
    return replace(document, event_mentions=[replace(m, **labels) for m in document.event_mentions])


def test_every_component_is_scored():
    scores = score([marked(KEY)], [marked(RESPONSE)])
    expected = {
        "trigger_span": (100, 100),
        "trigger": (200 / 3, 200 / 3),
        "entity_mention": (100, 100),
        "time": (0, 0),
        "entity_type": (200 / 3, 200 / 3),
        "entity_muc": (0, 0),
        "entity_b3": (200 / 3, 100),
        "argument": (200 / 3, 100),
        "role": (100 / 3, 50),
        "attribute:polarity": (50, 50),
        "attribute:polarity=Positive": (100, 50),
        "attribute:polarity=Negative": (0, 0),
        "muc": (0, 0),
    }
    for name, figures in expected.items():
        assert scores[name][:2] == pytest.approx(figures), name
    assert "value" not in scores


def test_the_json_has_the_promised_shape():
    result = score([marked(KEY)], [marked(KEY)]).as_dict()
    for name in ("muc", "b3", "ceafe", "blanc", "trigger"):
        assert result[name] == {"recall": 100, "precision": 100, "f1": 100}
    assert result["conll"] == result["avg_f"] == 100
    assert "match:span+subtype|singletons:kept" in result["signature"]
    assert result["attributes"]["polarity"]["values"]["Negative"]["count"] == 1


def test_an_attribute_has_a_macro_f1_beside_the_majority_baselines():
    def tensed(*tenses):
        return marked(" ".join(f"[x|{n} Die tense={tense}]" for n, tense in zip("ABCD", tenses, strict=True)))

    scores = score([tensed("Past", "Past", "Past", "Future")], [tensed("Past", "Past", "Future", "Future")])
    tense = scores.as_dict()["attributes"]["tense"]
    assert (tense["accuracy"], tense["majority_value"], tense["majority_accuracy"]) == (75, "Past", 75)
    assert tense["macro_f1"] == pytest.approx((80 + 200 / 3) / 2)
    assert tense["majority_macro_f1"] == pytest.approx((600 / 7 + 0) / 2)
    shown = {row[0]: row[1:] for row in score_tables(scores)[-1].texts()}
    assert shown["tense"] == ["75.0", "73.3", "Past", "75.0", "42.9"]


def test_chen_ng_ignores_subtypes_and_singletons():
    scores = score([marked(KEY)], [marked(RESPONSE)], "chen-ng")
    assert scores.conll == 100
    assert scores.totals["mentions"][1] == 2
    assert scores["trigger"].f1 == pytest.approx(200 / 3)
    assert scores.headline == "conll"


def test_two_events_on_one_span_match_in_any_order():
    key = marked("[shot|A Attack] and [died|B Die]")
    key.event_mentions.append(replace(key.event_mentions[0], subtype="Die", chain="v2"))
    response = replace(key, event_mentions=key.event_mentions[::-1])
    assert score([key], [response]).avg_f == score([key], [response], "chen-ng").conll == 100


def test_a_trigger_in_pieces_is_not_its_whole_span():
    whole = marked("[round them up|A Arrest-Jail]")
    pieces = relabelled(whole, pieces=((0, 5), (11, 13)))
    scores = score([pieces], [whole])
    assert scores["trigger"].f1 == 0
    assert scores["partial:span+subtype"].f1 == pytest.approx(70)


def test_chinese_labels_are_told_apart():
    key, response = (relabelled(chained("a"), subtype=subtype) for subtype in ("袭击", "死亡"))
    assert score([key], [response])["trigger"].f1 == 0


def test_only_labelled_regions_count():
    key = replace(marked("[a|1 Die] [b|1 Die]. c d"), regions=((0, 4),))
    scores = score([key], [marked("[a|1 Die] [b|1 Die]. [c|1 Die] {d|e PER}")])
    assert scores["muc"].f1 == scores["trigger"].f1 == 100
    assert "entity_mention" not in scores


def test_an_absent_layer_is_not_an_empty_one():
    events_only = replace(marked("[a|1 Die] [b|2 Die] c"), layers=frozenset({Layer.TRIGGERS, Layer.SUBTYPES}))
    response = marked("[a|1 Die] [b|1 Die] {c|e PER}")
    assert score([events_only], [response]).as_dict()["avg_f"] is None
    scores = score([marked(KEY), events_only], [marked(KEY), response])
    assert scores.avg_f == scores["entity_mention"].f1 == 100
    assert "role" not in score([response], [events_only])


def test_a_key_without_subtypes_matches_by_span():
    scores = score([relabelled(chained("aa"), subtype=None)], [chained("aa")])
    assert scores["muc"].f1 == 100
    assert "match:span|" in scores.scoring.signature


def test_documents_pair_by_id_and_those_left_over_are_named():
    scores = score([chained("aa", "1"), chained("aab", "2")], [chained("ab", "3"), chained("aab", "2")])
    assert scores["muc"][:2] == (50, 100)
    assert (scores.missing, scores.extra) == (["1"], ["3"])


@pytest.mark.parametrize(
    ("keys", "responses", "cause"),
    [
        ([chained("aa", "1")], [chained("aa", "2")], "no document of the response has the id"),
        ([chained("aa")], [chained("aa"), chained("aa")], "paired by position"),
        ([chained("aa", "1")], [chained("aa", "1")] * 2, "2 documents with the id '1'"),
        ([marked("a\n[b|1 Die]")], [marked("a\r\n[b|1 Die]")], "differs from the key's at character 1"),
        ([chained("a")], [relabelled(chained("a"), subtype=None)], "--match span"),
        ([chained("a").blank()], [chained("a")], "cannot be a key"),
        ([chained("aa")], [], "the response has no documents"),
    ],
)
def test_what_cannot_be_compared_is_refused(keys, responses, cause):
    with pytest.raises(InputError, match=cause):
        score(keys, responses)


@pytest.mark.parametrize("settings", [{"match": "head"}, {"overlap": 0}])
def test_wrong_settings_are_refused(settings):
    with pytest.raises(UsageError):
        Scoring(**settings)


def test_selected_documents_score_as_they_would_alone():
    keys, responses = list(map(chained, ["aab", "abab", "aaa"])), list(map(chained, ["aaa", "abba", "aab"]))
    assert score(keys, responses).select([0, 2]).avg_f == score(keys[::2], responses[::2]).avg_f


def test_the_interval_is_that_of_a_binomial_share():
    # Half of 400 documents have their one link: 50%, give or take 1.96 * 2.5.
    scores = score([chained("aa")] * 400, [chained("aa"), relabelled(chained("aa"), subtype="Meet")] * 200)
    assert interval(scores, "muc") == pytest.approx((45.1, 54.9), abs=0.6)
    assert interval(scores, seed=3) == interval(scores, seed=3) != interval(scores, seed=4)


def test_paired_comparison():
    keys = [chained("aab")] * 30

    def right_on(count):
        return score(keys, [chained("aab")] * count + [chained("aba")] * (30 - count))

    assert compare(right_on(10), right_on(10)) == (0, 0, 0, 1)
    # Three documents differ, so two of the eight swaps give a gap as wide.
    assert compare(right_on(10), right_on(13), "muc").p == pytest.approx(0.25, abs=0.04)
    better = compare(right_on(10), right_on(25), "muc")
    assert 0 < better.low < better.difference == pytest.approx(50)
    assert better.p < 0.01
    with pytest.raises(UsageError):
        compare(right_on(10), right_on(10).select([0]))


def test_the_t_test_agrees_with_scipy():
    first, second = [60.1, 58.2, 61.0, 57.5, 59.9], [61.3, 58.0, 62.4, 59.1, 60.2]
    assert paired_t_test(first, second) == pytest.approx(ttest_rel(first, second).pvalue)
    assert paired_t_test(first, first) == 1
    assert paired_t_test([1.0], [2.0]) is None
