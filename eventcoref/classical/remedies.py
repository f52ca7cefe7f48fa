"""Pair features that mend the five kinds of error in Chen and Ng's section 6."""

from eventcoref.classical.pair_features import pair_bag, pair_feature, unordered
from eventcoref.classical.profiles import Pair, Profile
from eventcoref.document import Mention
from eventcoref.language.times import time_key, times_clash

_MOST_COMPARED = 3  # fillers of one role, on each side
_PLACE_TYPES = ("GPE", "LOC", "FAC")
_CLOSEST_FIRST = ("same", "alias", "inside", "same head", "title", "vague", "other", "other name")

# Timestamps.


@pair_feature
def time_relation(pair: Pair) -> str:
    first, second = pair.first.times, pair.second.times
    if first and second:
        return _compare_times(pair, first, second)
    return "only first" if first else "only second" if second else "neither"


@pair_feature
def sentence_time_relation(pair: Pair) -> str | None:
    """The same for any time in the two sentences, as an argument is easily missed."""
    first, second = pair.first, pair.second
    if first.sentence == second.sentence or not (first.sentence_times and second.sentence_times):
        return None
    return _compare_times(pair, first.times or first.sentence_times, second.times or second.sentence_times)


@pair_feature
def occasions(pair: Pair) -> tuple[str, str]:
    """Cues such as 首次 and 再度, "first" and "again"."""
    return pair.first.occasion, pair.second.occasion


@pair_feature
def same_occasion(pair: Pair) -> bool | None:
    first, second = pair.first.occasion, pair.second.occasion
    return None if first == second == "none" else first == second


def _compare_times(pair: Pair, first: list[Mention], second: list[Mention]) -> str:
    batch = pair.first.context.batch
    texts = batch.mentions.text_of

    def key(time: Mention) -> str | None:
        return time.value if pair.first.document.date else time_key(texts[time], batch.language)

    verdicts = {
        False if texts[a] == texts[b] else times_clash(key(a), key(b))
        for a in first[:_MOST_COMPARED]
        for b in second[:_MOST_COMPARED]
    }
    return "same" if False in verdicts else "clash" if True in verdicts else "unknown"


# Incompatible and synonymous triggers.


@pair_feature
def trigger_relation(pair: Pair) -> str:
    if "trigger_relation" not in pair.memo:
        pair.memo["trigger_relation"] = _relate_triggers(pair)
    return pair.memo["trigger_relation"]


def _relate_triggers(pair: Pair) -> str:
    first, second = pair.first, pair.second
    if first.lemma == second.lemma:
        return "same word"
    if first.context.lexicons.synonyms.related(first.lemma, second.lemma):
        return "synonyms"
    if pair.shared_verbs or first.lemma in second.lemma or second.lemma in first.lemma:
        return "same root"
    return "different"


@pair_feature
def trigger_similarity(pair: Pair) -> int | None:
    """The cosine of two different triggers' vectors, in fifths."""
    first, second = pair.first.vector, pair.second.vector
    if first is None or second is None or pair.first.lemma == pair.second.lemma:
        return None
    return max(int(5 * (first @ second)), 0)


@pair_feature
def lemma_pair(pair: Pair) -> tuple[str, str]:
    return unordered(pair.first.lemma, pair.second.lemma)


# Important and compatible arguments. Joined with the subtype, these learn which roles must agree.


@pair_feature
def subtype(pair: Pair) -> str:
    return pair.second.subtype


@pair_bag
def role_relations(pair: Pair) -> list[tuple[str, str]]:
    """How the fillers of each shared role are related."""
    if "role_relations" not in pair.memo:
        found = [(role, "same") for role in pair.coreferent]
        pair.memo["role_relations"] = found + [(role, _relate_role(pair, role)) for role in pair.conflicting]
    return pair.memo["role_relations"]


@pair_bag
def filler_relations(pair: Pair) -> list[str]:
    return [relation for _, relation in role_relations(pair)]


@pair_feature
def argument_balance(pair: Pair) -> tuple[int, int]:
    """How many shared roles are compatible, and how many are not."""
    relations = filler_relations(pair)
    clashes = sum(relation.startswith("other") for relation in relations)
    return min(len(relations) - clashes, 2), min(clashes, 2)


@pair_feature
def numbers_agree(pair: Pair) -> bool | None:
    """Whether the counts of one role are the same: "three people" and "12 people" are not."""
    first, second = pair.first.counts, pair.second.counts
    roles = first.keys() & second.keys()
    return all(not first[role].isdisjoint(second[role]) for role in roles) if roles else None


@pair_feature
def names_in_other_sentence(pair: Pair) -> tuple[str, str]:
    """Whether each mention's named arguments occur in the other's sentence: Chinese often drops them."""
    return _coverage(pair.first, pair.second), _coverage(pair.second, pair.first)


def _coverage(own: Profile, other: Profile) -> str:
    if not own.roles_of or own.sentence == other.sentence:
        return "n/a"
    present = len(own.roles_of.keys() & other.sentence_entities)
    return "all" if present == len(own.roles_of) else "some" if present else "none"


def _relate_role(pair: Pair, role: str) -> str:
    first, second = pair.first.fillers[role][:_MOST_COMPARED], pair.second.fillers[role][:_MOST_COMPARED]
    if first[0].kind == "time":
        return {"same": "alias", "clash": "other name", "unknown": "vague"}[
            _compare_times(pair, first, second)
        ]
    return min((_relate_fillers(pair.first, a, b) for a in first for b in second), key=_CLOSEST_FIRST.index)


def _relate_fillers(profile: Profile, first: Mention, second: Mention) -> str:
    context = profile.context
    texts, places = context.batch.mentions.text_of, context.lexicons.places
    names, others = context.names(profile.document, first), context.names(profile.document, second)
    if names and others:
        pairs = [(name, other) for name in names for other in others]
        if any(name in other or other in name for name, other in pairs):
            return "alias"
        nested = any(places.contains(name, other) or places.contains(other, name) for name, other in pairs)
        # A town that the gazetteer lacks may well lie in the country or province that the other names.
        unplaced = first.type in _PLACE_TYPES and not (
            places.canonical(names[0]) and places.canonical(others[0])
        )
        return (
            "inside" if nested else "vague" if unplaced and first.subtype != second.subtype else "other name"
        )
    head, other_head = texts[first].lower(), texts[second].lower()
    if head in other_head or other_head in head:
        return "same head"
    if (names or others) and first.subtype == second.subtype:
        return "title"
    return "vague" if first.subtype == second.subtype or "PRO" in (first.form, second.form) else "other"
