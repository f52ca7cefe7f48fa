"""Changes to training documents: the six perturbations of Lu and Ng (2021, section 6), and fewer labels."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from eventcoref.document import Document, EventMention, Layer, Mention, Span, chains_of
from eventcoref.experiments.lexicon import Phrase, phrase
from eventcoref.experiments.rewriting import rewrite
from eventcoref.experiments.words import Words
from eventcoref.given import Draft, Given

SWEEPS = 3
CANDIDATES = 30  # compared for each choice, which keeps the work linear in the vocabulary


class Word(NamedTuple):
    """A word is only replaced by one of its own group: its event subtype, entity type or part of speech."""

    group: str
    units: Phrase


class Use(NamedTuple):
    """A word at one place in the training documents."""

    document: int
    span: Span
    word: Word


Replacements = dict[Use, Word]


@dataclass(frozen=True)
class Perturbation:
    kind: str
    seed: int = 0

    def apply(self, documents: Sequence[Document], language: str) -> list[Document]:
        """Copies of the documents, in which words of this kind are replaced by others from among them."""
        chosen = KINDS[self.kind].choose(documents, language, random.Random(self.seed))
        spellings: dict[Word, Counter[str]] = defaultdict(Counter)
        for use in chosen:
            spellings[use.word][documents[use.document].text[slice(*use.span)]] += 1
        usual = {word: seen.most_common(1)[0][0] for word, seen in spellings.items()}
        edits: list[dict[Span, str]] = [{} for _ in documents]
        for use, word in chosen.items():
            if word != use.word:
                new, capital = usual[word], documents[use.document].text[use.span[0]].isupper()
                edits[use.document].setdefault(use.span, new[0].upper() + new[1:] if capital else new)
        return [rewrite(document, own) for document, own in zip(documents, edits, strict=True)]


@dataclass(frozen=True)
class Lean:
    """Takes away every label but those of the two tasks that a knowledge-lean model learns."""

    layers: frozenset[Layer] = frozenset({Layer.TRIGGERS, Layer.SUBTYPES, Layer.CHAINS})

    def apply(self, documents: Sequence[Document], language: str) -> list[Document]:
        return [Draft(document, Given(self.layers & document.layers)).finish() for document in documents]


def _triggers(documents: Sequence[Document], language: str, chance: random.Random) -> Replacements:
    chains = [
        [_use(index, mention, mention.subtype) for mention in chain]
        for index, document in enumerate(documents)
        for chain in chains_of(document.event_mentions)
    ]
    return _keeping_coreference(chains, chance)


def _arguments_preserved(documents: Sequence[Document], language: str, chance: random.Random) -> Replacements:
    return _keeping_coreference(_argument_chains(documents), chance)


def _arguments_disrupted(documents: Sequence[Document], language: str, chance: random.Random) -> Replacements:
    """The mentions of one entity get words that differ, and that corefer nowhere in the documents."""
    chains = _argument_chains(documents)
    partners = _partners(chains)
    groups = _grouped(partners)
    chosen = {}
    for chain in chains:
        barred: set[Word] = set()
        for use in chain:
            chosen[use] = _draw(groups[use.word.group], barred, use.word, chance)
            barred |= partners[chosen[use]]
    return chosen


def _other_entities(documents: Sequence[Document], language: str, chance: random.Random) -> Replacements:
    uses = []
    for index, document in enumerate(documents):
        arguments = _arguments(document)
        uses += [
            _use(index, m, m.type) for m in document.mentions if m.kind == "entity" and m not in arguments
        ]
    groups = _grouped(use.word for use in uses)
    return {use: _draw(groups[use.word.group], set(), use.word, chance) for use in uses}


def _context_words(
    parts: tuple[str, ...], documents: Sequence[Document], language: str, chance: random.Random
) -> Replacements:
    """Words outside every mention each become one other word, which is a trigger nowhere."""
    triggers = {phrase(mention.text) for document in documents for mention in document.event_mentions}
    uses = []
    for index, document in enumerate(documents):
        spans = [m.span for m in document.mentions] + [m.span for m in document.event_mentions]
        taken = {offset for span in spans for offset in range(*span)}
        for part, (start, end) in Words(document, language).with_parts(parts):
            if taken.isdisjoint(range(start, end)):
                uses.append(Use(index, (start, end), Word(part, phrase(document.text[start:end]))))
    # A word that is tagged in two ways still has one replacement.
    becomes: dict[Phrase, Word] = {}
    firsts = {use.word.units: use.word for use in reversed(uses)}
    for words in _grouped(firsts.values()).values():
        if ring := [word for word in words if word.units not in triggers]:
            chance.shuffle(ring)
            becomes |= {word.units: chance.choice(ring) for word in words}
            becomes |= {word.units: ring[place - 1] for place, word in enumerate(ring)}
    return {use: becomes.get(use.word.units, use.word) for use in uses}


def _keeping_coreference(chains: list[list[Use]], chance: random.Random) -> Replacements:
    """Give each word one replacement, such that words which corefer get words which have coreferred.

    Mapping a whole group to one word meets that condition. From there, each word in turn moves to another
    that still meets it: if possible not itself, not yet taken, and with about as many partners as it has.
    """
    partners = _partners(chains)
    becomes: dict[Word, Word] = {}
    for words in _grouped(partners).values():
        words.sort(key=lambda word: -len(partners[word]))
        place = {word: index for index, word in enumerate(words)}
        near = [{place[partner] for partner in partners[word]} for word in words]
        images, everything = [0] * len(words), set(range(len(words)))
        loads, free = Counter(images), everything - {0}
        for own in [*range(len(words))] * SWEEPS:
            loads[images[own]] -= 1
            if not loads[images[own]]:
                free.add(images[own])
            limits = sorted((near[images[other]] for other in near[own] - {own}), key=len)
            allowed = limits[0].intersection(*limits[1:]) if limits else everything
            options = sorted((allowed & free) - {own} or allowed - {own} or allowed)
            gaps = {
                option: loads[option] + abs(math.log(len(near[option]) / len(near[own]))) + chance.random()
                for option in chance.sample(options, min(CANDIDATES, len(options)))
            }
            images[own] = min(gaps, key=gaps.__getitem__)
            loads[images[own]] += 1
            free.discard(images[own])
        becomes |= {word: words[image] for word, image in zip(words, images, strict=True)}
    return {use: becomes[use.word] for chain in chains for use in chain}


def _partners(chains: list[list[Use]]) -> dict[Word, set[Word]]:
    """For each word, itself and the words of its group that share a chain with it somewhere."""
    partners: dict[Word, set[Word]] = defaultdict(set)
    for chain in chains:
        for words in _grouped(use.word for use in chain).values():
            for word in words:
                partners[word].update(words)
    return partners


def _argument_chains(documents: Sequence[Document]) -> list[list[Use]]:
    """Every mention of each entity that is an argument somewhere."""
    chains = []
    for index, document in enumerate(documents):
        arguments = _arguments(document)
        for entity in document.entities:
            if entity.kind == "entity" and not arguments.isdisjoint(entity.mentions):
                chains.append([_use(index, mention, entity.type) for mention in entity.mentions])
    return chains


def _arguments(document: Document) -> set[Mention]:
    return {argument.mention for event in document.event_mentions for argument in event.arguments}


def _use(document: int, mention: Mention | EventMention, group: str | None) -> Use:
    return Use(document, mention.span, Word(group or "", phrase(mention.text)))


def _grouped(words: Iterable[Word]) -> dict[str, list[Word]]:
    groups = defaultdict(list)
    for word in sorted(set(words)):
        groups[word.group].append(word)
    return groups


def _draw(words: list[Word], barred: set[Word], own: Word, chance: random.Random) -> Word:
    """A random other word that is not barred; the word itself if there is none."""
    drawn = chance.choice(words)
    if drawn != own and drawn not in barred:
        return drawn
    return chance.choice([word for word in words if word != own and word not in barred] or [own])


class Kind(NamedTuple):
    title: str
    choose: Callable[[Sequence[Document], str, random.Random], Replacements]
    needs: frozenset[Layer]
    repeats: int  # as in the paper


_ARGUMENT_LAYERS = frozenset({Layer.ARGUMENTS, Layer.ENTITY_CHAINS})
KINDS = {
    "triggers": Kind("Triggers", _triggers, frozenset({Layer.CHAINS}), 3),
    "arguments-preserved": Kind(
        "Arguments, coreference preserved", _arguments_preserved, _ARGUMENT_LAYERS, 3
    ),
    "arguments-disrupted": Kind(
        "Arguments, coreference disrupted", _arguments_disrupted, _ARGUMENT_LAYERS, 3
    ),
    "entities": Kind(
        "Other entity mentions", _other_entities, frozenset({Layer.ARGUMENTS, Layer.ENTITY_TYPES}), 1
    ),
    "verbs": Kind("Verbs", partial(_context_words, ("VERB",)), frozenset(), 1),
    "modifiers": Kind("Adjectives and adverbs", partial(_context_words, ("ADJ", "ADV")), frozenset(), 1),
}
