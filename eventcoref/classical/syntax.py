"""Syntax as features need it: from trees where the analyser gives them, and from tags where it does not."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from eventcoref.classical.tables import BEYOND, Array, Indices
from eventcoref.learning.features import ABSENT, Column, code, encode, scramble

if TYPE_CHECKING:
    from eventcoref.classical.batch import Batch

Constituent = tuple[str, int, int]

_LONGEST_PATH = 5
_BASE = 0x9E3779B97F4A7C15
_CHUNKS = dict.fromkeys(("NOUN", "PROPN", "PRON", "ADJ", "NUM", "DET"), "NP") | {"VERB": "VP", "AUX": "VP"}
_CLAUSES = ("S", "IP", "SINV", "SQ", "SBAR", "CP")
_MODIFIER_PARTS = frozenset(("NOUN", "PROPN", "ADJ", "NUM"))
_MODIFIER_RELATIONS = frozenset(("amod", "nmod", "compound", "nummod", "det", "flat", "clf"))
_MOST_MODIFIERS = 6


def governors(batch: "Batch") -> Indices:
    heads = np.array([BEYOND if head is None else head for head in batch.gather("heads")])
    return np.where(heads >= 0, heads + batch.first_tokens[batch.owners], BEYOND)


def _phrase(batch: "Batch") -> Column:
    if batch.analyses[0].phrases is None:
        return encode(map(_CHUNKS.get, batch.parts, batch.parts))
    return _of_phrases(lambda over: over[-1][0])(batch)


def _of_phrases(describe: Callable[[tuple[Constituent, ...]], str | int]) -> Callable[["Batch"], Column]:
    return lambda batch: encode(describe(over) if over else None for over in batch.gather("phrases"))


def _clause_path(over: tuple[Constituent, ...]) -> str:
    labels = [label for label, _, _ in over]
    return " ".join(
        labels[max((depth for depth, name in enumerate(labels) if name in _CLAUSES), default=0) :]
    )


def _production(batch: "Batch") -> Column:
    """The rule that expands the lowest constituent over each token."""
    rules: list[str | None] = []
    for analysis in batch.analyses:
        phrases = analysis.phrases or [()] * len(analysis.words)
        for over in phrases:
            label, first, after = over[-1] if over else ("", 0, 0)
            children = dict.fromkeys(
                phrases[token][len(over)]
                if len(phrases[token]) > len(over)
                else (analysis.tags[token], token)
                for token in range(first, after)
            )
            rules.append(" ".join([label, *(child[0] for child in children)]) if over else None)
    return encode(rules)


COLUMNS: dict[str, Callable[["Batch"], Column]] = {
    "phrase": _phrase,
    "depth": _of_phrases(len),
    "root_path": _of_phrases(lambda over: " ".join(label for label, _, _ in over)),
    "clause_path": _of_phrases(_clause_path),
    "production": _production,
    "relation": lambda batch: encode(batch.gather("relations")),
    "name": lambda batch: encode(batch.gather("names")),
}


def surface_paths(batch: "Batch", first: Indices, after: Indices, *, lexical: bool) -> Column:
    """What lies between two tokens, in outline: function words, and N or V for each run of nouns or verbs.

    `lexical` keeps the verbs themselves. A long path is absent.
    """
    part, noun = batch.tokens("part"), batch.marks("noun") | batch.marks("entity")
    steps = np.where(noun, code("N"), batch.tokens("lemma"))
    if not lexical:
        steps[batch.marks("verb") & ~noun & ~batch.marks("link")] = code("V")
    skipped = np.logical_or.reduce([part == code(name) for name in ("ADJ", "ADV", "DET", "NUM", "X")])
    kept = np.flatnonzero(~(skipped & ~noun & ~batch.marks("link")) & ~batch.marks("quote"))
    new_run = (np.diff(steps[kept]) != 0) | (np.diff(batch.owners[kept]) != 0)
    kept = kept[np.concatenate([[True], new_run])[: len(kept)]]
    # A rolling hash gives every stretch of steps a code of its own in constant time.
    powers, inverses = (
        np.full(len(kept) + 1, pow(_BASE, sign, 1 << 64), np.uint64).cumprod() for sign in (1, -1)
    )
    sums = np.concatenate([np.zeros(1, np.uint64), (scramble(steps[kept]) * powers[:-1]).cumsum()])
    left = kept.searchsorted(first)
    right = np.maximum(kept.searchsorted(after), left)
    codes = ((sums[right] - sums[left]) * inverses[left] >> np.uint64(1)).astype(np.int64)
    return np.where(right - left > _LONGEST_PATH, ABSENT, codes)


def dependency_paths(batch: "Batch", sources: Indices, targets: Indices) -> list[str | None]:
    """The relations up from each source and down to its target."""
    heads, relations = batch.governors.tolist(), batch.gather("relations")

    def ancestry(token: int) -> list[int]:
        line = [token]
        while heads[line[-1]] >= 0 and len(line) <= _LONGEST_PATH:
            line.append(heads[line[-1]])
        return line

    def path(source: int, target: int) -> str | None:
        up, down = ancestry(source), ancestry(target)
        top = next((token for token in up if token in down), None)
        if top is None:
            return None
        steps = [f"{relations[token]}<" for token in up[: up.index(top)]]
        return "".join(steps + [f">{relations[token]}" for token in reversed(down[: down.index(top)])])

    return list(map(path, sources.tolist(), targets.tolist()))


def constituent_paths(batch: "Batch", sources: Indices, targets: Indices) -> list[tuple[str, ...] | None]:
    """The labels up from each source to the constituent that it shares with its target, and down again."""
    phrases = batch.gather("phrases")

    def path(source: int, target: int) -> tuple[str, ...] | None:
        up, down = phrases[source] or (), phrases[target] or ()
        shared = sum(first == second for first, second in zip(up, down, strict=False))
        if not shared:
            return None
        return *(f"{over[0]}<" for over in reversed(up[shared:])), *(over[0] for over in down[shared - 1 :])

    return list(map(path, sources.tolist(), targets.tolist()))


def modifiers(batch: "Batch", token: int, sentences: list[int]) -> list[int]:
    """The tokens that modify a noun: its dependents, or without a parser the phrase that leads up to it."""
    owner = batch.owners[token]
    analysis, base = batch.analyses[owner], int(batch.first_tokens[owner])
    if analysis.heads is not None and analysis.relations is not None:
        near = range(max(token - 3 * _MOST_MODIFIERS, base), token + 3 * _MOST_MODIFIERS)
        return [
            other
            for other in near[: base + len(analysis.heads) - near.start]
            if analysis.heads[other - base] == token - base
            and analysis.relations[other - base].partition(":")[0] in _MODIFIER_RELATIONS
        ]
    found = []
    for other in range(token - 1, max(token - 1 - _MOST_MODIFIERS, -1), -1):
        part, joins = batch.parts[other], batch.words[other] in ("的", "-", "'s")
        if sentences[other] != sentences[token] or not (part in _MODIFIER_PARTS or part == "DET" or joins):
            break
        found.append(other)
    return found


def content_words(batch: "Batch", tokens: list[int]) -> frozenset[str]:
    function_words = batch.lexicons.words["determiners"]
    words = (batch.lemmas[token] for token in tokens if batch.parts[token] in _MODIFIER_PARTS)
    return frozenset(word for word in words if word not in function_words)


def coordinated(batch: "Batch", first: int, second: int) -> bool:
    """Whether two tokens of one sentence are conjuncts."""
    owner = batch.owners[first]
    analysis, base = batch.analyses[owner], int(batch.first_tokens[owner])
    if analysis.heads is not None and analysis.relations is not None:
        head = analysis.heads[second - base]
        sisters = head == analysis.heads[first - base] and analysis.relations[first - base] == "conj"
        return analysis.relations[second - base] == "conj" and (head == first - base or sisters)
    between = slice(first + 1, second)
    pauses: Array = batch.marks("pause")[between]
    if "CCONJ" in batch.parts[between] or "、" in batch.words[between]:
        return bool(pauses.sum() <= (batch.parts[first] == "VERB"))
    # Chinese sets verb phrases side by side with only a comma.
    return batch.parts[first] == batch.parts[second] == "VERB" and bool(pauses.sum() == 1)
