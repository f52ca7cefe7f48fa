"""Entity mentions as the coreference sieves see them."""

from dataclasses import dataclass
from itertools import pairwise

from eventcoref.classical import syntax
from eventcoref.classical.batch import Batch
from eventcoref.classical.mention_tables import EntityMentions
from eventcoref.document import Mention

_LONGEST_GAP = 3  # tokens between the two mentions of a precise construct
_FORMS = {"PROPN": "NAM", "PRON": "PRO"}
_SKIPPED = frozenset(("ADJ", "NOUN", "PROPN", "ADV"))


@dataclass(slots=True, eq=False)
class Referent:
    mention: Mention
    head: str  # in lower case
    type: str
    subtype: str
    form: str
    sentence: int
    first: int
    last: int
    quoted: bool
    modifies: bool  # it leads straight into another mention, as 美国 does in 美国总统


def referents(batch: Batch, mentions: EntityMentions) -> list[list[Referent]]:
    """Each document's entity mentions."""
    parts = batch.parts
    columns = mentions.column("sentence"), mentions.first, mentions.last, mentions.column("quoted") > 0
    rows = zip(*(column.tolist() for column in (*columns, mentions.modifies != 0)), strict=True)
    found = [
        Referent(
            m, text.lower(), m.type or "", m.subtype or "", m.form or _FORMS.get(parts[row[2]], "NOM"), *row
        )
        if m.kind == "entity" and text
        else None
        for m, text, row in zip(mentions.items, mentions.texts, rows, strict=True)
    ]
    return [list(filter(None, found[left:right])) for left, right in pairwise(mentions.bounds)]


def constructs(
    batch: Batch, mentions: list[Referent]
) -> list[tuple[Referent, Referent, tuple[str, str, str]]]:
    """Pairs of mentions close enough for apposition and the like, with their patterns, most exact first."""
    words, parts = batch.lemmas, batch.parts
    found = []
    for position, second in enumerate(mentions):
        gap: list[str] = []
        edge = second.first
        for first in mentions[max(position - 3, 0) : position][::-1]:
            if first.sentence != second.sentence or edge - first.last > _LONGEST_GAP + 3:
                break
            if edge > first.last + 1:
                gap = [words[t] for t in range(first.last + 1, edge) if parts[t] not in _SKIPPED] + gap
            if len(gap) > _LONGEST_GAP:
                break
            if first.type == second.type:
                touching = "+" if second.first <= first.last + 1 else " ".join(gap)
                loose = (
                    f"{first.type} {first.form}{first.modifies:d}|{touching}|{second.form}{second.modifies:d}"
                )
                typed = f"{first.subtype} {second.subtype} {loose}"
                named = second if second.form != "NAM" else first
                found.append((first, second, (f"{named.head} {typed}", typed, loose)))
            if not first.modifies and edge == first.last + 1:
                break
            if not first.modifies:
                gap = ["M", *gap]
            edge = first.first
    return found


def noun_phrase(batch: Batch, mention: Referent, sentences: list[int]) -> tuple[frozenset[str], str]:
    """A noun's modifiers, and whether it is "definite", "indefinite" or "bare"."""
    tokens = syntax.modifiers(batch, mention.first, sentences)
    lists = batch.lexicons.words
    leading = {batch.lemmas[token] for token in tokens} | {batch.lemmas[mention.first]}
    if leading & lists["definite"] and not leading & lists["contrasting"]:
        reference = "definite"
    else:
        counted = leading & lists["indefinite"] or any(batch.parts[token] == "NUM" for token in tokens)
        reference = "indefinite" if counted or leading & lists["contrasting"] else "bare"
    return syntax.content_words(batch, tokens), reference
