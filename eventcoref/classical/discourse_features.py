"""Pair features from where two mentions stand in the article, and from the words around them."""

from eventcoref.classical.pair_features import pair_bag, pair_feature, unordered
from eventcoref.classical.profiles import Pair

_PLACES = ("headline", "lead", "second sentence", "body")


@pair_feature
def places(pair: Pair) -> tuple[str, str]:
    return _PLACES[pair.first.column("place")], _PLACES[pair.second.column("place")]


@pair_feature
def sentences_apart(pair: Pair) -> int:
    distance = pair.second.sentence - pair.first.sentence
    return distance if distance < 3 else min(distance.bit_length() + 1, 6)


@pair_feature
def same_clause(pair: Pair) -> bool | None:
    first, second = pair.first, pair.second
    return first.column("clause") == second.column("clause") if first.sentence == second.sentence else None


@pair_feature
def candidates_between(pair: Pair) -> int:
    return min(pair.rank.bit_length(), 3)


@pair_feature
def determiner(pair: Pair) -> str:
    """Whether the later mention is presented as known ("the attack", 此次袭击) or as new."""
    return pair.second.determiner


@pair_feature
def part_pair(pair: Pair) -> tuple[str, str]:
    return pair.first.part, pair.second.part


@pair_feature
def number_pair(pair: Pair) -> tuple[bool, bool]:
    return pair.first.is_plural, pair.second.is_plural


@pair_feature
def later_lemma(pair: Pair) -> str:
    return pair.second.lemma


@pair_feature
def earlier_lemma(pair: Pair) -> str:
    return pair.first.lemma


@pair_feature
def word_before_later(pair: Pair) -> str:
    return pair.second.neighbours[0]


@pair_feature
def word_after_later(pair: Pair) -> str:
    return pair.second.neighbours[1]


@pair_feature
def same_neighbours(pair: Pair) -> tuple[bool, bool]:
    (before, after), (other_before, other_after) = pair.first.neighbours, pair.second.neighbours
    return before == other_before != "", after == other_after != ""


@pair_feature
def modifier_relation(pair: Pair) -> str:
    first, second = pair.first.modifiers, pair.second.modifiers
    if not first or not second:
        return "only first" if first else "only second" if second else "neither"
    return "same" if first == second else "different" if first.isdisjoint(second) else "overlap"


@pair_feature
def near_words_shared(pair: Pair) -> int | None:
    first, second = pair.first, pair.second
    return None if first.sentence == second.sentence else min(len(first.near_words & second.near_words), 3)


@pair_feature
def sentence_overlap(pair: Pair) -> int | None:
    """The share of the shorter sentence's content words that the other has too, in eighths up to a half."""
    if pair.first.sentence == pair.second.sentence:
        return None
    first, second = pair.first.sentence_words, pair.second.sentence_words
    return min(8 * len(first & second) // (min(len(first), len(second)) + 1), 4)


@pair_feature
def sentence_entities_shared(pair: Pair) -> int | None:
    first, second = pair.first, pair.second
    if first.sentence == second.sentence:
        return None
    return min(len(first.sentence_entities & second.sentence_entities), 3)


@pair_feature
def argument_counts(pair: Pair) -> tuple[int, int]:
    return min(len(pair.first.entities), 2), min(len(pair.second.entities), 2)


@pair_bag
def attribute_pairs(pair: Pair) -> list[tuple[str, str, str]]:
    first = pair.first.attributes
    return [(name, *unordered(first.get(name, ""), value)) for name, value in pair.second.attributes.items()]
