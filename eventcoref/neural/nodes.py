"""The mentions of some passages as one table, with whatever labels their documents carry.

In training the labels are the targets; in resolving they are the layers that are given.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from eventcoref.document import Document, EventMention, Layer, Mention
from eventcoref.neural.labels import Inventory, label_of
from eventcoref.neural.scorers import to_device
from eventcoref.neural.subwords import Subwords

UNKNOWN = -1
# An attribute's first two classes stand for spans that are no mention, and for mentions that are no event.
NO_MENTION, NO_EVENT, FIRST_VALUE = 0, 1, 2


class Node(NamedTuple):
    """A mention, or a kept span that is none. A span that is two mentions is two nodes."""

    first: int
    last: int
    row: int  # among the spans' states
    mention: Mention | EventMention | None


@dataclass(eq=False)
class Passage:
    """A stretch of a document within which links are sought. Its nodes are in text order."""

    document: Document
    subwords: Subwords
    nodes: list[Node]


class Table:
    """Each property has a row for every node, unless it says that its rows are the event mentions."""

    def __init__(self, passages: Sequence[Passage], inventory: Inventory, device: torch.device) -> None:
        self.passages, self.device = passages, device
        self.nodes = [node for passage in passages for node in passage.nodes]
        self.mentions = [node.mention for node in self.nodes]
        self.event_numbers = [
            n for n, mention in enumerate(self.mentions) if isinstance(mention, EventMention)
        ]
        self._owners = [passage for passage in passages for _ in passage.nodes]
        self._inventory = inventory
        columns = [(node.first, node.row) for node in self.nodes]
        self.firsts, self.rows = to_device(columns, device).view(-1, 2).unbind(1)
        self.events = to_device(self.event_numbers, device)
        self.is_event = self._flags(isinstance(mention, EventMention) for mention in self.mentions)
        self.is_filler = self._flags(isinstance(mention, Mention) for mention in self.mentions)

    def __len__(self) -> int:
        return len(self.nodes)

    def equal(self, keys: Iterable[Hashable]) -> Tensor:
        """Which pairs of nodes have the same key."""
        numbers: dict[Hashable, int] = {}
        column = to_device([numbers.setdefault(key, len(numbers)) for key in keys], self.device)
        return column[:, None] == column

    def has(self, layer: Layer) -> Tensor:
        return self._flags(layer in owner.document.layers for owner in self._owners)

    @cached_property
    def earlier(self) -> Tensor:
        """For each node, those that may be its antecedent: they come before it in its passage."""
        return self.equal(self._owners).tril(-1) & (self.rows[:, None] != self.rows)

    @cached_property
    def sentences(self) -> Tensor:
        pairs = zip(self._owners, self.nodes, strict=True)
        return to_device([owner.subwords.sentences[node.first] for owner, node in pairs], self.device)

    @cached_property
    def same_sentence(self) -> Tensor:
        return self.equal(self._owners) & (self.sentences[:, None] == self.sentences)

    @cached_property
    def same_label(self) -> Tensor:
        return self.equal(mention and label_of(mention) for mention in self.mentions)

    @cached_property
    def labels(self) -> Tensor:
        """0 for no mention; unknown for a given label that the model never saw."""
        numbers = self._inventory.label_numbers
        return to_device([numbers.get(label_of(m), UNKNOWN) if m else 0 for m in self.mentions], self.device)

    @cached_property
    def shares_span(self) -> Tensor:
        counts = Counter(node.row for node in self.nodes)
        return self._flags(counts[node.row] > 1 for node in self.nodes)

    @cached_property
    def same_chain(self) -> Tensor:
        return self.equal(
            (owner, isinstance(mention, Mention), mention.chain) if mention and mention.chain else number
            for number, (owner, mention) in enumerate(zip(self._owners, self.mentions, strict=True))
        )

    @cached_property
    def has_chain(self) -> Tensor:
        """Whether a node's document tells what it corefers with."""
        return torch.where(
            self.is_filler, self.has(Layer.ENTITY_CHAINS), self.has(Layer.CHAINS) | ~self.is_event
        )

    @cached_property
    def attributes(self) -> dict[str, Tensor]:
        def number(mention: Mention | EventMention | None, name: str, values: list[str]) -> int:
            if not isinstance(mention, EventMention):
                return NO_EVENT if mention else NO_MENTION
            value = mention.attributes.get(name)
            return FIRST_VALUE + values.index(value) if value in values else UNKNOWN

        return {
            name: to_device([number(mention, name, values) for mention in self.mentions], self.device)
            for name, values in self._inventory.attributes.items()
        }

    @cached_property
    def details(self) -> list[Tensor]:
        """The subtype and the form of each entity mention."""
        fillers = [mention if isinstance(mention, Mention) else None for mention in self.mentions]
        return [
            self._numbers(
                (m and (m.type or "", m.subtype) for m in fillers), self._inventory.entity_subtypes
            ),
            self._numbers((m and m.form for m in fillers), self._inventory.forms),
        ]

    @cached_property
    def roles(self) -> Tensor:
        """For each event mention, the role that each node plays in it."""
        columns = {mention: number for number, mention in enumerate(self.mentions)}
        numbers = {role: number for number, role in enumerate(self._inventory.roles)}
        roles = np.zeros((len(self.event_numbers), len(self)), dtype=np.int64)
        for row, event in enumerate(m for m in self.mentions if isinstance(m, EventMention)):
            for argument in event.arguments:
                if argument.mention in columns:
                    roles[row, columns[argument.mention]] = numbers.get(argument.role, 0)
        return to_device(roles, self.device)

    def _flags(self, values: Iterable[bool]) -> Tensor:
        return to_device(list(values), self.device, np.bool_)

    def _numbers(self, values: Iterable[Hashable], known: Sequence[Hashable]) -> Tensor:
        numbers = {value: number for number, value in enumerate(known)}
        return to_device([numbers.get(value, UNKNOWN) for value in values], self.device)
