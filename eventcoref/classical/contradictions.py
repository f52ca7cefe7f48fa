"""Clashes that bar two mentions from one chain, whatever else speaks for it.

Times that cannot be one, and a "first" followed by an "again", always do. Which roles must be filled by the
same name in which subtype, and where numbers must agree, is learned.
"""

from collections import Counter
from collections.abc import Container, Iterable

from eventcoref.classical import remedies
from eventcoref.classical.profiles import Pair

ALWAYS = ("times", "first and again")

_LEAST_PAIRS = 6
_HIGHEST_RATE = 0.15


def clashes(pair: Pair, groups: Container[str]) -> list[str]:
    """The ways in which a pair differs, from the groups of features that are in use."""
    first, second = pair.first, pair.second
    found = []
    if "time" in groups:
        if first.times and second.times and remedies.time_relation(pair) == "clash":
            found.append("times")
        if second.occasion == "again" and first.occasion == "first":
            found.append("first and again")
    if "important-arguments" in groups and pair.conflicting:
        relations = remedies.role_relations(pair)
        found += [f"{role} of {second.subtype}" for role, relation in relations if relation == "other name"]
        if remedies.numbers_agree(pair) is False:
            found.append(f"numbers in {second.subtype}")
    return found


def learn_contradictions(pairs: Iterable[tuple[list[str], bool, bool]]) -> tuple[list[str], list[str]]:
    """From each pair's clashes, whether it corefers and whether the SVM says so: the clashes to forbid.

    With given arguments they are those that hardly ever corefer. Predicted arguments can clash by mistake,
    so the second list keeps only those on which the SVM is wrong at least as often as right.
    """
    seen: Counter[str] = Counter()
    coreferent: Counter[str] = Counter()
    gain: Counter[str] = Counter()
    for found, answer, linked in pairs:
        for clash in found:
            seen[clash] += 1
            coreferent[clash] += answer
            gain[clash] += linked * (-1 if answer else 1)
    rare = [c for c in seen if seen[c] >= _LEAST_PAIRS and coreferent[c] <= _HIGHEST_RATE * seen[c]]
    return sorted({*ALWAYS, *rare}), sorted({*ALWAYS, *(clash for clash in rare if gain[clash] >= 0)})
