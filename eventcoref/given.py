"""Layers that are given instead of predicted, and the oracles that constrain linking.

Both backends work on a `Draft`: they predict a layer, then call `settle`, which lays the given labels
over it. The input's other labels never reach a backend.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from eventcoref.document import Argument, Document, EventMention, Layer, Mention, Span, chains_of
from eventcoref.errors import InputError, UsageError

_SPANS_UNDER = {
    Layer.ENTITY_TYPES: {Layer.MENTIONS},
    Layer.ENTITY_CHAINS: {Layer.MENTIONS},
    Layer.SUBTYPES: {Layer.TRIGGERS},
    Layer.ATTRIBUTES: {Layer.TRIGGERS},
    Layer.ARGUMENTS: {Layer.TRIGGERS, Layer.MENTIONS},
    Layer.CHAINS: {Layer.TRIGGERS},
}


@dataclass(frozen=True)
class Given:
    """What a resolver may take from its input's labels.

    A layer without the spans under it labels those predicted spans that match a labelled one. `subtypes`
    without `triggers` also drops the predicted triggers that match none, as Lu and Ng's oracle does.
    """

    layers: frozenset[Layer] = frozenset()
    anaphoricity: bool = False  # link all and only the mentions that have an antecedent in the labels
    agreement: frozenset[str] = frozenset()  # "subtype", "arguments" or attribute names: a clash bars a link

    @classmethod
    def parse(cls, names: "str | Iterable[str] | Given | None") -> "Given | Self":
        """Read layer names, as in "triggers,subtypes". Each brings the spans that it labels."""
        if isinstance(names, Given):
            return names
        layers: set[Layer] = set()
        for name in names.split(",") if isinstance(names, str) else names or ():
            if not name.strip():
                continue
            try:
                layer = Layer(name.strip().lower())
            except ValueError:
                raise UsageError(f"{name!r} is not a layer; choose from {', '.join(Layer)}") from None
            layers |= {layer, *_SPANS_UNDER.get(layer, ())}
        return cls(frozenset(layers))

    def __contains__(self, layer: Layer) -> bool:
        return layer in self.layers

    @property
    def needs(self) -> frozenset[Layer]:
        """The layers that the input must have."""
        needed = set(self.layers)
        if self.anaphoricity:
            needed.add(Layer.CHAINS)
        for name in self.agreement:
            needed.add({"subtype": Layer.SUBTYPES, "arguments": Layer.ARGUMENTS}.get(name, Layer.ATTRIBUTES))
        return frozenset(needed)

    def check(self, document: Document) -> None:
        """Refuse a document that lacks what is to be taken from it."""
        if missing := self.needs - document.layers:
            names = ", ".join(layer for layer in Layer if layer in missing)
            raise InputError(f"{document.name}: has no {names} to give; label it, or give fewer layers")


class Draft:
    """A document being resolved. `document` starts with the given spans and nothing else."""

    def __init__(self, source: Document, given: Given) -> None:
        given.check(source)
        self.given = given
        self.document = source.blank()
        self.with_given_value: set[Mention] = set()
        self._source = source
        self._mention_twins: dict[Mention, Mention] | None = None
        self._event_twins: dict[EventMention, EventMention] | None = None
        if Layer.MENTIONS in given:
            self._copy_mentions()
        if Layer.TRIGGERS in given:
            self._copy_triggers()

    def settle(self, layer: Layer) -> None:
        """Mark a layer as done, and overwrite its predictions with whatever is given for it."""
        self.document.layers |= {layer}
        if layer in self.given and layer not in (Layer.MENTIONS, Layer.TRIGGERS):
            {
                Layer.ENTITY_TYPES: self._give_entity_types,
                Layer.ENTITY_CHAINS: self._give_entity_chains,
                Layer.SUBTYPES: self._give_subtypes,
                Layer.ATTRIBUTES: self._give_attributes,
                Layer.ARGUMENTS: self._give_arguments,
                Layer.CHAINS: self._give_chains,
            }[layer]()

    def finish(self) -> Document:
        """Add the given layers that the model has no component for, and return the result."""
        for layer in Layer:
            if layer in self.given and layer not in self.document.layers:
                self.settle(layer)
        self.document.renumber()
        return self.document

    def must_link(self, mention: EventMention) -> bool | None:
        """Whether the anaphoricity oracle demands an antecedent or bars one; None without that oracle."""
        if not self.given.anaphoricity:
            return None
        return self.event_twins().get(mention) in self._anaphors

    def may_link(self, antecedent: EventMention, anaphor: EventMention) -> bool:
        """Whether the agreement oracles allow a link. They know nothing of a spurious mention."""
        if not self.given.agreement:
            return True
        twins = self.event_twins()
        first, second = twins.get(antecedent), twins.get(anaphor)
        if first is None or second is None:
            return True
        return all(_agree(name, first, second) for name in self.given.agreement)

    def event_twins(self) -> dict[EventMention, EventMention]:
        """Each event mention's counterpart in the input's labels. Call it once the triggers are found."""
        if self._event_twins is None:
            self._event_twins = twins_of_events(self.document.event_mentions, self._source.event_mentions)
        return self._event_twins

    def mention_twins(self) -> dict[Mention, Mention]:
        """Each entity, time or value mention's counterpart in the input's labels, once they are found."""
        if self._mention_twins is None:
            labelled = {(mention.span, mention.kind): mention for mention in self._source.mentions}
            found = ((own, labelled.get((own.span, own.kind))) for own in self.document.mentions)
            self._mention_twins = {own: twin for own, twin in found if twin}
        return self._mention_twins

    @cached_property
    def _anaphors(self) -> set[EventMention]:
        return {mention for chain in chains_of(self._source.event_mentions) for mention in chain[1:]}

    def _copy_mentions(self) -> None:
        self._mention_twins = {}
        for twin in sorted(self._source.mentions, key=lambda m: (m.span, m.kind, m.extent or m.span)):
            own = Mention(twin.start, twin.end, twin.text, twin.kind, form=twin.form, extent=twin.extent)
            own.value, own.fields = twin.value, twin.fields
            self._mention_twins[own] = twin
        self.document.mentions = list(self._mention_twins)
        self.with_given_value = {own for own in self.document.mentions if own.value is not None}
        self.document.layers |= {Layer.MENTIONS}

    def _copy_triggers(self) -> None:
        # The order must not depend on the input's: files list mentions chain by chain, which is the answer.
        def order(mention: EventMention) -> tuple[object, ...]:
            arguments = sorted((argument.role, argument.mention.span) for argument in mention.arguments)
            labels = mention.subtype or "", sorted(mention.attributes.items()), arguments
            return mention.span, mention.pieces, *labels

        self._event_twins = {}
        for twin in sorted(self._source.event_mentions, key=order):
            own = EventMention(twin.start, twin.end, twin.text, pieces=twin.pieces, fields=twin.fields)
            self._event_twins[own] = twin
        self.document.event_mentions = list(self._event_twins)
        self.document.layers |= {Layer.TRIGGERS}

    def _give_entity_types(self) -> None:
        for own, twin in self.mention_twins().items():
            if twin.type is not None:
                own.subtype = twin.subtype or (own.subtype if own.type == twin.type else None)
                own.type = twin.type

    def _give_entity_chains(self) -> None:
        twins = self.mention_twins()
        for own in self.document.mentions:
            own.chain = twins[own].chain if own in twins else ""

    def _give_subtypes(self) -> None:
        twins = self.event_twins()
        self.document.event_mentions = [own for own in self.document.event_mentions if own in twins]
        for own, twin in twins.items():
            if twin.subtype is not None:
                own.type = twin.type or (own.type if own.subtype == twin.subtype else None)
                own.subtype = twin.subtype

    def _give_attributes(self) -> None:
        for own, twin in self.event_twins().items():
            own.attributes = {**own.attributes, **twin.attributes}

    def _give_arguments(self) -> None:
        owns = {twin: own for own, twin in self.mention_twins().items()}
        for own, twin in self.event_twins().items():
            arguments = (Argument(a.role, owns[a.mention]) for a in twin.arguments if a.mention in owns)
            own.arguments = sorted(arguments, key=lambda argument: (argument.mention.span, argument.role))

    def _give_chains(self) -> None:
        twins = self.event_twins()
        for own in self.document.event_mentions:
            own.chain = twins[own].chain if own in twins else ""
            own.antecedent, own.link_score, own.reasons = None, None, ()


def twins_of_events(
    found: Iterable[EventMention], labelled: Iterable[EventMention]
) -> dict[EventMention, EventMention]:
    """Pair event mentions one to one by span. Where a span has several, equal subtypes pair first."""
    free: dict[Span, list[EventMention]] = defaultdict(list)
    for twin in labelled:
        free[twin.span].append(twin)
    twins: dict[EventMention, EventMention] = {}
    found = list(found)
    for same_subtype in (True, False):
        for own in found:
            fitting = [twin for twin in free[own.span] if twin.subtype == own.subtype or not same_subtype]
            if fitting and own not in twins:
                twins[own] = fitting[0]
                free[own.span].remove(fitting[0])
    return twins


def _agree(name: str, first: EventMention, second: EventMention) -> bool:
    if name == "subtype":
        return first.subtype == second.subtype
    if name != "arguments":
        return first.attributes.get(name) == second.attributes.get(name)
    return all(shared_roles(first, second, entities_only=True).values())


def shared_roles(first: EventMention, second: EventMention, entities_only: bool = False) -> dict[str, bool]:
    """For each role that both mentions fill, whether they fill it with the same entity, time or value."""

    def fillers_by_role(mention: EventMention) -> dict[str, set[str | Span]]:
        fillers: dict[str, set[str | Span]] = {}
        for argument in mention.arguments:
            if argument.mention.kind == "entity" or not entities_only:
                fillers.setdefault(argument.role, set()).add(argument.mention.chain or argument.mention.span)
        return fillers

    earlier, later = fillers_by_role(first), fillers_by_role(second)
    return {role: bool(earlier[role] & later[role]) for role in earlier if role in later}
