"""Pair features from where two mentions stand in the article, and from the words around them."""

from eventcoref.classical.pair_features import pair_feature
from eventcoref.classical.profiles import Pair

_NUMBERS = ("singular", "plural")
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
def number_pair(pair: Pair) -> tuple[str, str] | None:
    first, second = pair.first.is_plural, pair.second.is_plural
    return (_NUMBERS[first], _NUMBERS[second]) if first or second else None


@pair_feature
def fillers_in_article(pair: Pair) -> int:
    """The most entities that fill one role of this subtype in the article: with one victim, one death."""
    return pair.second.context.variety[pair.second.document, pair.second.subtype]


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
