"""Chen and Ng's section 6: wrong and missed links, sorted by their likely cause."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eventcoref.document import Document, EventMention, Layer
from eventcoref.errors import InputError
from eventcoref.experiments.folds import layer_names, require_layers, shared_layers
from eventcoref.experiments.lexicon import phrase
from eventcoref.experiments.links import Judged, judge
from eventcoref.experiments.oracles import UPSTREAM
from eventcoref.experiments.report import Report
from eventcoref.experiments.rows import LINKED
from eventcoref.experiments.study import Study
from eventcoref.experiments.tables import Cell, Table, percent
from eventcoref.given import shared_roles
from eventcoref.summary import tidy

KINDS = {
    "wrong": ("time", "incompatible triggers", "incompatible important arguments", "other"),
    "missed": ("synonymous triggers", "compatible arguments", "other"),
}
EXAMPLES = 3
CONTEXT = {"zh": 20, "en": 45}  # characters on each side

# Two characters between which no example is cut: neither is a space, or Chinese.
_INSIDE_WORD = re.compile(r"(?:(?!\s)[!-\u2e7f\uff10-\uff19]){2}")

# Words that set an event apart from an earlier one of its kind.
_REPETITION = {"again", "another", "earlier", "previous", "previously"}
_REPETITION |= {"再度", "再次", "又", "另", "首度", "首次", "此前", "先前", "上次"}


class LinkError(NamedTuple):
    error: str
    kind: str
    document: Document
    antecedent: EventMention
    anaphor: EventMention


def errors(study: Study) -> Report:
    require_layers(study.keys, LINKED, "errors")
    if missing := study.given.needs - shared_layers(study.keys):
        raise InputError(
            f"errors takes {layer_names(missing)} as gold, which the corpus lacks; "
            "name the layers that it has with --given"
        )
    (outcome,) = study.perform([study.default_run])
    found = [error for judged in judge(study, outcome.predictions) for error in link_errors(judged)]
    width = CONTEXT[study.training.language]
    counts: list[list[Cell]] = []
    examples: list[list[Cell]] = []
    for side, kinds in KINDS.items():
        on_side = [error for error in found if error.error == side]
        for kind in kinds:
            own = [error for error in on_side if error.kind == kind]
            counts.append([f"{side}: {kind}", len(own), percent(len(own), len(on_side))])
            for error in _spread(own):
                examples.append(
                    [
                        f"{side}: {kind}",
                        error.document.id,
                        in_context(error.document, error.antecedent, width),
                    ]
                )
                examples.append(["", "", in_context(error.document, error.anaphor, width)])
    tables = [
        Table(
            "Wrong and missed links",
            ["kind", "links", "% of wrong or missed"],
            counts,
            _notes(study),
            ["links"],
        ),
        Table("Examples", ["kind", "document", "the two mentions"], examples),
    ]
    listed = [
        {
            "error": error.error,
            "kind": error.kind,
            "document": error.document.id,
            "mentions": [
                {"start": m.start, "end": m.end, "context": in_context(error.document, m, width)}
                for m in (error.antecedent, error.anaphor)
            ],
        }
        for error in found
    ]
    return Report(
        "Errors, after Chen and Ng (2013)", tables, {"scores": outcome.scores.as_dict(), "errors": listed}
    )


def link_errors(judged: Judged) -> Iterator[LinkError]:
    """A link is wrong if the key parts its ends, and missed if an anaphor is with none of its antecedents."""
    for own, antecedent in judged.antecedents.items():
        if not judged.is_right(antecedent, own):
            first, second = judged.gold.get(antecedent), judged.gold.get(own)
            kind = _why_wrong(first, second, judged) if first and second else "other"
            yield LinkError("wrong", kind, judged.key, antecedent, own)
    for chain in judged.chains:
        reached = set()
        for place, mention in enumerate(chain):
            twin = judged.found.get(mention)
            predicted = (twin.chain or twin) if twin else mention
            if place and predicted not in reached:
                closest = chain[place - 1]
                kind = _why_missed(closest, mention, judged) if twin and closest in judged.found else "other"
                yield LinkError("missed", kind, judged.key, closest, mention)
            reached.add(predicted)


def _notes(study: Study) -> list[str]:
    notes = [
        "Each error has the kind of the first rule that fits the gold labels; the paper read its errors.",
        f"Gold layers: {layer_names(study.given.layers) or 'none'}.",
    ]
    if Layer.TRIGGERS not in study.given:
        notes.append("An error with a spurious or a missed mention counts as other.")
    missing = UPSTREAM - shared_layers(study.keys)
    if missing:
        notes.append(f"Errors that only labels for {layer_names(missing)} would explain count as other.")
    if Layer.ENTITY_CHAINS in missing and Layer.ARGUMENTS not in missing:
        notes.append(
            "Without entity chains any two fillers differ, so the kinds about arguments are unreliable."
        )
    if not all(fold.train for fold in study.folds):
        notes.append(
            "No training documents are known, so all different lemmas count as incompatible triggers; "
            "name the model's with --corpus."
        )
    return notes


def _why_wrong(first: EventMention, second: EventMention, judged: Judged) -> str:
    related = judged.same_lemma(first, second) or judged.seen.pair(first, second)
    if first.subtype != second.subtype or not related:
        return "incompatible triggers"
    if any(judged.seen.is_important(second.subtype, role) for role in _clashing_roles(first, second)):
        return "incompatible important arguments"
    earlier, later = _times(first), _times(second)
    tenses = {mention.attributes.get("tense") for mention in (first, second)} - {None, "Unspecified"}
    cues = judged.words.sentence_lemmas(first) | judged.words.sentence_lemmas(second)
    if (earlier and later and earlier.isdisjoint(later)) or len(tenses) > 1 or cues & _REPETITION:
        return "time"
    return "other"


def _why_missed(first: EventMention, second: EventMention, judged: Judged) -> str:
    if _clashing_roles(first, second):
        return "compatible arguments"
    return "other" if judged.same_lemma(first, second) else "synonymous triggers"


def _clashing_roles(first: EventMention, second: EventMention) -> set[str]:
    """The roles, times aside, that the two mentions fill with different entities."""
    timed = {argument.role for argument in first.arguments if argument.mention.kind == "time"}
    return {role for role, same in shared_roles(first, second).items() if not same} - timed


def _times(mention: EventMention) -> set[object]:
    times = (argument.mention for argument in mention.arguments if argument.mention.kind == "time")
    return {name for time in times for name in (time.value, time.chain, phrase(time.text)) if name}


def _spread(found: list[LinkError]) -> Iterable[LinkError]:
    """A few errors from all over the corpus."""
    return found[:: max(1, len(found) // EXAMPLES)][:EXAMPLES]


def in_context(document: Document, mention: EventMention, width: int) -> str:
    """The mention in brackets, among whole words of its own stretch of prose."""
    text = document.text
    edges = [0, len(text), *(edge for span in document.prose or () for edge in span)]
    left = max(edge for edge in edges if edge <= mention.start)
    right = min(edge for edge in edges if edge >= mention.end)
    start, end = max(left, mention.start - width), min(right, mention.end + width)
    while left < start < mention.start and _INSIDE_WORD.match(text, start - 1):
        start += 1
    while mention.end < end < right and _INSIDE_WORD.match(text, end - 1):
        end -= 1
    words = tidy(f"{text[start : mention.start]}[{mention.text}]{text[mention.end : end]}", document.escaped)
    return f"{'…' if text[left:start].strip() else ''}{words}{'…' if text[end:right].strip() else ''}"
