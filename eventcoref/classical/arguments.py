"""Component 3: an SVM gives each mention in a trigger's sentence a role, or none."""

import numpy as np

from eventcoref.classical import syntax
from eventcoref.classical.batch import Batch, Lesson
from eventcoref.classical.component import Examples
from eventcoref.classical.lazy import lazy
from eventcoref.classical.mention_tables import ranges
from eventcoref.classical.selector import NONE, Selector
from eventcoref.classical.tables import NOWHERE, Array, Indices, Rows, Table, Tokens, distance_bucket
from eventcoref.document import Argument, Layer
from eventcoref.learning.features import Column, encode
from eventcoref.resolver import Decoding

_REACH = 25  # mentions on each side of a trigger; it bounds the work on text without sentence breaks


class ArgumentPairs(Table):
    """Each trigger with each entity, time and value of its sentence."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        triggers, mentions = batch.triggers, batch.mentions
        readable = np.flatnonzero(mentions.readable)
        readable = readable[np.argsort(mentions.starts[readable], kind="stable")]
        sentences = batch.column("sentence")[mentions.first[readable]]
        middle = mentions.starts[readable].searchsorted(triggers.starts)
        left = np.maximum(sentences.searchsorted(triggers.column("sentence")), middle - _REACH)
        right = np.minimum(sentences.searchsorted(triggers.column("sentence"), side="right"), middle + _REACH)
        positions, self.triggers = ranges(left, np.where(triggers.readable, np.maximum(right, left), left))
        self.mentions = readable[positions]
        self.trigger, self.mention = Rows(triggers, self.triggers), Rows(mentions, self.mentions)
        self._steps = positions - middle[self.triggers]  # -1 is the mention just before the trigger
        before = self._steps < 0
        self._first = np.where(before, mentions.last[self.mentions], triggers.last[self.triggers]) + 1
        self._after = np.where(before, triggers.first[self.triggers], mentions.first[self.mentions])

    @lazy
    def side(self) -> Array:
        """0 before the trigger, 1 after it, 2 overlapping it."""
        triggers, mentions = self._batch.triggers, self._batch.mentions
        overlap = (mentions.starts[self.mentions] < triggers.ends[self.triggers]) & (
            mentions.ends[self.mentions] > triggers.starts[self.triggers]
        )
        return np.where(overlap, 2, self._steps >= 0)

    @lazy
    def distance(self) -> Indices:
        return distance_bucket(np.maximum(self._after - self._first, 0))

    @lazy
    def rank(self) -> Indices:
        """How many mentions are nearer on its side of the trigger."""
        return np.minimum(np.where(self._steps < 0, -1 - self._steps, self._steps), 4)

    @lazy
    def rank_in_type(self) -> Indices:
        """How many mentions of its type that modify no other are nearer on its side."""
        group = self.mention.column("type") + 2 * self.triggers + (self._steps < 0)
        order = np.lexsort((np.abs(self._steps), group))
        heads = self.mention.column("modifies")[order] == 0
        nearer = heads.cumsum() - heads
        ranks = np.empty_like(nearer)
        ranks[order] = nearer - nearer[group[order].searchsorted(group[order])]
        return np.minimum(ranks, 2)

    @lazy
    def rivals(self) -> Indices:
        """How many mentions of its type the sentence has."""
        _, inverse, counts = np.unique(
            self.mention.column("type") + self.triggers, return_inverse=True, return_counts=True
        )
        return np.minimum(counts[inverse], 4)

    @lazy
    def pauses(self) -> Indices:
        return self._between("pause", 3)

    @lazy
    def verbs(self) -> Indices:
        return self._between("verb", 3)

    @lazy
    def events(self) -> Indices:
        return self._between("trigger", 2)

    @lazy
    def reports(self) -> Indices:
        return self._between("report", 1)

    @lazy
    def prepositions(self) -> Indices:
        return self._between("preposition", 3)

    @lazy
    def path(self) -> Column:
        return syntax.surface_paths(self._batch, self._first, self._after, lexical=False)

    @lazy
    def word_path(self) -> Column:
        return syntax.surface_paths(self._batch, self._first, self._after, lexical=True)

    @lazy
    def between(self) -> Tokens:
        """The three tokens at each end of the stretch between the two, as a bag."""
        steps = np.arange(3)[:, None]
        ahead, back = self._first + steps, self._after - 1 - steps
        tokens = np.concatenate(
            [np.where(ahead < self._after, ahead, NOWHERE), np.where(back > self._first + 2, back, NOWHERE)]
        )
        return Tokens(self._batch, tokens, tokens, tokens)

    @lazy
    def same_quote(self) -> Array:
        return 2 * self.trigger.column("quoted") + self.mention.column("quoted")

    @lazy
    def dependency_path(self) -> Column:
        return encode(syntax.dependency_paths(self._batch, *self._heads))

    @lazy
    def constituent_path(self) -> Column:
        return encode(self._constituent_paths)

    @lazy
    def path_length(self) -> Column:
        return encode([path and len(path) for path in self._constituent_paths])

    @lazy
    def _constituent_paths(self) -> list[tuple[str, ...] | None]:
        return syntax.constituent_paths(self._batch, *self._heads)

    @property
    def _heads(self) -> tuple[Indices, Indices]:
        return self._batch.triggers.head[self.triggers], self._batch.mentions.head[self.mentions]

    def _between(self, kind: str, most: int) -> Indices:
        return np.minimum(self._batch.count(kind, self._first, self._after), most)


class ArgumentFinder(Selector):
    name = "arguments"
    sections = (name,)
    needs = (Layer.MENTIONS, Layer.ENTITY_TYPES, Layer.TRIGGERS, Layer.SUBTYPES)
    adds = (Layer.ARGUMENTS,)

    def examples(self, lesson: Lesson) -> dict[str, Examples]:
        """A spurious trigger has no right answer, so it teaches nothing."""
        pairs, triggers, mentions = ArgumentPairs(lesson), lesson.triggers.items, lesson.mentions.items
        roles = {}
        for draft, gold in zip(lesson.drafts, lesson.gold, strict=True):
            if Layer.ARGUMENTS in gold.layers:
                for own, twin in draft.event_twins().items():
                    if own.subtype == twin.subtype:
                        ordered = sorted(twin.arguments, key=lambda argument: argument.role)
                        roles[own] = {(a.mention.span, a.mention.kind): a.role for a in ordered}
        rows = list(zip(pairs.triggers.tolist(), pairs.mentions.tolist(), strict=True))
        labels = [roles.get(triggers[t], {}).get((mentions[m].span, mentions[m].kind), NONE) for t, m in rows]
        known = np.array([triggers[t] in roles for t, _ in rows], bool)
        return self.selection_examples(pairs, labels, known)

    def predict(self, batch: Batch, decoding: Decoding) -> None:
        if "label" in self.svms:
            pairs, triggers, mentions = ArgumentPairs(batch), batch.triggers.items, batch.mentions.items
            roles, margins = self.decide(self.templates.blocks(pairs.column))
            found = (column[margins > 0].tolist() for column in (pairs.triggers, pairs.mentions, roles))
            for trigger, mention, role in zip(*found, strict=True):
                triggers[trigger].arguments.append(Argument(role, mentions[mention]))
        batch.settle(Layer.ARGUMENTS)

    def labels(self) -> dict[str, list[str]]:
        return {"roles": [role for role in self.learned_labels if role != NONE]}
