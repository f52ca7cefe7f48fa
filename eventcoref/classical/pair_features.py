"""The 32 features of Chen and Ng's appendix. features/paper.toml lists them in their five groups.

A feature gives a value, a list of values, or None where it has nothing to say.
"""

from collections.abc import Callable, Hashable
from typing import TypeVar

from eventcoref.classical import syntax
from eventcoref.classical.profiles import Pair

PairFeature = Callable[[Pair], Hashable | list]
PAIR_FEATURES: dict[str, PairFeature] = {}
BAGS: set[str] = set()

Feature = TypeVar("Feature", bound=PairFeature)


def pair_feature(feature: Feature) -> Feature:
    PAIR_FEATURES[feature.__name__] = feature
    return feature


def pair_bag(feature: Feature) -> Feature:
    """A feature that gives a list, each value of which counts on its own."""
    BAGS.add(feature.__name__)
    return pair_feature(feature)


def unordered(first: str, second: str) -> tuple[str, str]:
    return (first, second) if first <= second else (second, first)


# Group 1: from the triggers' types.


@pair_feature
def same_type(pair: Pair) -> bool:
    return pair.first.mention.type == pair.second.mention.type


@pair_feature
def same_subtype(pair: Pair) -> bool:
    return pair.first.subtype == pair.second.subtype


@pair_feature
def type_pair(pair: Pair) -> tuple[str | None, str | None]:
    return pair.first.mention.type, pair.second.mention.type


@pair_feature
def subtype_pair(pair: Pair) -> tuple[str, str]:
    return pair.first.subtype, pair.second.subtype


# Group 2: from the attributes. Each gives the later mention's value, and whether the two agree.


def _add_attribute(name: str) -> None:
    def agrees(pair: Pair) -> bool | None:
        value = pair.second.attributes.get(name)
        return None if value is None else value == pair.first.attributes.get(name)

    PAIR_FEATURES[name] = lambda pair: pair.second.attributes.get(name)
    PAIR_FEATURES[f"same_{name}"] = agrees


for _attribute in ("polarity", "modality", "genericity", "tense"):
    _add_attribute(_attribute)


# Group 3: from the arguments. Roles are compared by name, whatever fills them.


@pair_bag
def roles_only_in_first(pair: Pair) -> list[str]:
    return pair.only_first


@pair_feature
def count_only_in_first(pair: Pair) -> int:
    return len(pair.only_first)


@pair_bag
def roles_only_in_second(pair: Pair) -> list[str]:
    return pair.only_second


@pair_feature
def count_only_in_second(pair: Pair) -> int:
    return len(pair.only_second)


# Group 4: from entity coreference.


@pair_bag
def roles_with_same_entity(pair: Pair) -> list[str]:
    return pair.coreferent


@pair_feature
def count_with_same_entity(pair: Pair) -> int:
    return len(pair.coreferent)


@pair_bag
def roles_with_other_entity(pair: Pair) -> list[str]:
    return pair.conflicting


@pair_feature
def count_with_other_entity(pair: Pair) -> int:
    return len(pair.conflicting)


@pair_bag
def roles_of_shared_entity(pair: Pair) -> list[tuple[str, str]]:
    """The two different roles that one entity plays."""
    return pair.swapped


@pair_feature
def count_of_shared_entity(pair: Pair) -> int:
    return len(pair.swapped)


# Group 5: the rest. Distances fall in four buckets, by powers of 2 or, for words, of 4.


@pair_feature
def sentence_distance(pair: Pair) -> int:
    return min(3, (pair.second.sentence - pair.first.sentence + 1).bit_length() - 1)


@pair_feature
def event_distance(pair: Pair) -> int:
    return min(3, (pair.second.index - pair.first.index).bit_length() - 1)


@pair_feature
def word_distance(pair: Pair) -> int:
    between = max(pair.second.token - pair.first.token - 1, 0)
    return min(3, ((between + 2).bit_length() - 1) // 2)


@pair_feature
def same_trigger(pair: Pair) -> bool:
    return pair.first.word == pair.second.word


@pair_feature
def coordinated(pair: Pair) -> bool:
    """Whether one trigger stands twice as a conjunct: "attacks in Lyon and attacks in Nice"."""
    first, second = pair.first, pair.second
    alike = first.sentence == second.sentence and first.part == second.part and _same_root(pair)
    return alike and syntax.coordinated(first.context.batch, first.token, second.token)


@pair_feature
def same_basic_verb(pair: Pair) -> bool:
    """Whether different triggers are built on one verb, as 炸死 and 死亡 are, or "bombed" and "bombing"."""
    return pair.first.word != pair.second.word and bool(pair.shared_verbs)


@pair_feature
def same_number(pair: Pair) -> bool | None:
    return pair.first.is_plural == pair.second.is_plural if _comparable_nouns(pair) else None


@pair_feature
def modifiers_conflict(pair: Pair) -> bool | None:
    if not _comparable_nouns(pair):
        return None
    first, second = pair.first.modifiers, pair.second.modifiers
    return not (first <= second or second <= first)


@pair_feature
def tag_pair(pair: Pair) -> tuple[str, str]:
    return unordered(pair.first.tag, pair.second.tag)


@pair_feature
def trigger_pair(pair: Pair) -> tuple[str, str]:
    return unordered(pair.first.word, pair.second.word)


def _same_root(pair: Pair) -> bool:
    return pair.first.lemma == pair.second.lemma or bool(pair.shared_verbs)


def _comparable_nouns(pair: Pair) -> bool:
    return pair.first.is_noun and pair.second.is_noun and _same_root(pair)
