"""The metrics against their definitions, written out the slow way."""

from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventcoref.scoring.metrics import coreference_counts

partitions = st.dictionaries(st.integers(0, 11), st.integers(0, 4), max_size=12)


def chains(partition):
    return [{item for item in partition if partition[item] == chain} for chain in set(partition.values())]


def partition_of(*groups):
    return {item: group for group in groups for item in group}


def best_total(keys, responses, similarity):
    if len(keys) > len(responses):
        keys, responses = responses, keys
    return max(sum(map(similarity, keys, chosen)) for chosen in permutations(responses, len(keys)))


def lea_side(own, other):
    def resolved(chain):
        if len(chain) == 1:
            return chain in other
        pairs = list(combinations(chain, 2))
        return sum(any({a, b} <= twin for twin in other) for a, b in pairs) / len(pairs)

    return sum(len(chain) * resolved(chain) for chain in own)


def links(partition, within):
    pairs = combinations(sorted(partition), 2)
    return {(a, b) for a, b in pairs if (partition[a] == partition[b]) == within}


@given(partitions, partitions)
def test_counts_equal_the_definitions(key, response):
    counts, keys, responses = coreference_counts(key, response), chains(key), chains(response)
    by_mention = best_total(keys, responses, lambda k, r: len(k & r))
    by_chain = best_total(keys, responses, lambda k, r: 2 * len(k & r) / (len(k) + len(r)))
    assert counts["ceafm"] == pytest.approx((by_mention, len(key), by_mention, len(response)))
    assert counts["ceafe"] == pytest.approx((by_chain, len(keys), by_chain, len(responses)))
    assert counts["lea"] == pytest.approx(
        (lea_side(keys, responses), len(key), lea_side(responses, keys), len(response))
    )
    for name, within in (("blanc_within", True), ("blanc_across", False)):
        expected, found = links(key, within), links(response, within)
        assert counts[name] == (len(expected & found), len(expected), len(expected & found), len(found))


@given(partitions, partitions)
def test_swapping_the_sides_swaps_recall_and_precision(key, response):
    swapped = coreference_counts(response, key)
    for name, counts in coreference_counts(key, response).items():
        assert swapped[name] == pytest.approx(counts[2:] + counts[:2])


@given(partitions, partitions)
def test_muc_is_the_same_under_every_handling_of_singletons_and_twinless_mentions(key, response):
    old = coreference_counts(key, response, singletons=False, cai_strube=True)
    assert old["muc"] == coreference_counts(key, response)["muc"]


def test_the_example_of_pradhan_and_others():
    counts = coreference_counts(partition_of("abc", "defg"), partition_of("ab", "cd", "fghi"))
    assert counts["muc"] == (2, 5, 2, 5)
    assert counts["b3"] == pytest.approx((35 / 12, 7, 4, 8))
    assert counts["ceafe"] == pytest.approx((1.3, 2, 1.3, 3))
    assert counts["lea"] == pytest.approx((5 / 3, 7, 8 / 3, 8))


def test_twinless_mentions_as_cai_and_strube_handle_them():
    # Recall compares {abc} with {ab}{c}. Precision compares {abc}{d} with {abd}{c}; e is dropped.
    counts = coreference_counts(partition_of("abc"), partition_of("abd", "e"), cai_strube=True)
    assert counts["b3"] == pytest.approx((5 / 3, 3, 4 / 3 + 1 / 3 + 1, 4))
    assert counts["ceafe"] == pytest.approx((4 / 5, 1, 1 / 2 + 1 / 2, 2))
