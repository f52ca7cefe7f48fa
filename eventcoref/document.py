"""The one data model: a text and layers of labels, each a span of that text's code points."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from operator import attrgetter
from typing import Any, Literal, TypeVar

from eventcoref.summary import Summarizer, Summary

Span = tuple[int, int]  # the end is exclusive
Kind = Literal["entity", "time", "value"]

LANGUAGES = ("zh", "en")
MAX_CHARACTERS = 5_000_000

_position = attrgetter("start", "end")


class Layer(StrEnum):
    """A kind of label. A document that lacks a layer says nothing about it; an empty layer says "none"."""

    MENTIONS = "mentions"
    ENTITY_TYPES = "entity-types"
    ENTITY_CHAINS = "entity-chains"
    TRIGGERS = "triggers"
    SUBTYPES = "subtypes"
    ATTRIBUTES = "attributes"
    ARGUMENTS = "arguments"
    CHAINS = "chains"


@dataclass(slots=True, eq=False)
class Mention:
    """A mention of an entity, time or value. For an entity, `start` and `end` are its head."""

    start: int
    end: int
    text: str
    kind: Kind = "entity"
    type: str | None = None
    subtype: str | None = None
    form: str | None = None  # NAM, NOM or PRO
    extent: Span | None = None  # None: the same as the head
    value: str | None = None  # a time in ISO 8601, as far as it is known
    id: str = ""
    chain: str = ""  # the id of its entity; "" leaves it alone in one
    fields: dict[str, Any] | None = None  # the user's own keys

    @property
    def span(self) -> Span:
        return self.start, self.end


@dataclass(slots=True, eq=False)
class Argument:
    """A mention that plays a role in an event mention. It is one of the document's `mentions`."""

    role: str
    mention: Mention


@dataclass(slots=True, eq=False)
class EventMention:
    """A trigger, with what is known about it. One span can be the trigger of several mentions."""

    start: int
    end: int
    text: str  # always the document's text from `start` to `end`, gaps between pieces included
    type: str | None = None
    subtype: str | None = None
    attributes: dict[str, str] = field(default_factory=dict)  # such as polarity, tense or realis
    arguments: list[Argument] = field(default_factory=list)
    pieces: tuple[Span, ...] = ()  # only for a discontinuous trigger
    extent: Span | None = None
    id: str = ""
    chain: str = ""  # the id of its event; "" leaves it alone in one
    antecedent: str | None = None  # the id of the mention that a resolver linked it to
    link_score: float | None = None  # the probability of that link
    reasons: tuple[tuple[str, float], ...] = ()  # the link's features and weights, strongest first
    fields: dict[str, Any] | None = None  # the user's own keys

    @property
    def span(self) -> Span:
        return self.start, self.end


@dataclass(slots=True, eq=False)
class Entity:
    """The mentions of one entity, time or value, in text order."""

    id: str
    mentions: list[Mention]

    @property
    def kind(self) -> Kind:
        return self.mentions[0].kind

    @property
    def type(self) -> str | None:
        return commonest(mention.type for mention in self.mentions)

    @property
    def subtype(self) -> str | None:
        chosen = self.type
        return commonest(mention.subtype for mention in self.mentions if mention.type == chosen)


@dataclass(slots=True, eq=False)
class Event:
    """The mentions of one real event, in text order."""

    id: str
    mentions: list[EventMention]
    document: "Document" = field(repr=False)
    _summarizer: Summarizer = field(repr=False)  # shared by the events of one `Document.events`

    @property
    def summary(self) -> Summary:
        """Who, where and when, merged from the mentions, and whether it happened."""
        return self._summarizer(self.mentions)

    @property
    def type(self) -> str | None:
        chosen = self.subtype
        return commonest(mention.type for mention in self.mentions if mention.subtype == chosen)

    @property
    def subtype(self) -> str | None:
        return commonest(mention.subtype for mention in self.mentions)


@dataclass(eq=False)
class Document:
    """A text with its labels. `entities` and `events` are views of the two flat lists of mentions."""

    text: str
    id: str = ""
    language: str | None = None
    date: str | None = None  # ISO 8601: the day on which the text appeared
    mentions: list[Mention] = field(default_factory=list)
    event_mentions: list[EventMention] = field(default_factory=list)
    layers: frozenset[Layer] = frozenset()
    prose: tuple[Span, ...] | None = None  # the parts to read, each ending a paragraph; None: all the text
    regions: tuple[Span, ...] | None = None  # the parts that were labelled; None: all the text
    escaped: bool = False  # the text keeps `&amp;` and the like, because a corpus's offsets count them
    story: str | None = None  # documents that share one stay in one fold
    source: str | None = None  # the file it was read from, for messages
    fields: dict[str, Any] = field(default_factory=dict)  # title, url and the user's own keys

    def __post_init__(self) -> None:
        # Rows of a database or data frame bring numbers as ids, and date objects.
        self.id = "" if self.id is None else str(self.id)
        if self.date is not None and not isinstance(self.date, str):
            self.date = str(self.date)[:10]

    @property
    def entities(self) -> list[Entity]:
        """Entities, times and values, in order of first mention."""
        return [Entity(chain[0].chain, chain) for chain in chains_of(self.mentions)]

    @property
    def events(self) -> list[Event]:
        """Events in order of first mention, those mentioned once included."""
        summarizer = Summarizer(self)
        return [Event(chain[0].chain, chain, self, summarizer) for chain in chains_of(self.event_mentions)]

    @property
    def name(self) -> str:
        """How a message refers to this document."""
        if self.source and self.id and self.id not in self.source:
            return f"{self.source} (document {self.id})"
        return self.source or self.id or "the text"

    def is_labelled(self, start: int, end: int) -> bool:
        """Whether a span lies where labels can be trained on and scored."""
        return self.regions is None or any(left <= start and end <= right for left, right in self.regions)

    def blank(self) -> "Document":
        """A copy without labels."""
        labels: dict[str, Any] = {"mentions": [], "event_mentions": [], "layers": frozenset()}
        return Document(**{**vars(self), **labels, "fields": dict(self.fields)})

    def renumber(self) -> None:
        """Put mentions in text order and give ids that depend on nothing else: m1, e1, t1, v1 and so on."""
        self.mentions.sort(key=_position)
        self.event_mentions.sort(key=_position)
        old_ids = [mention.id for mention in self.event_mentions]
        _number(self.mentions, "m", "e")
        _number(self.event_mentions, "t", "v")
        new_ids = {old: mention.id for old, mention in zip(old_ids, self.event_mentions, strict=True)}
        for mention in self.event_mentions:
            if mention.antecedent is not None:
                mention.antecedent = new_ids.get(mention.antecedent)

    def __repr__(self) -> str:
        return f"<Document {self.id!r}: {len(self.text)} characters, {len(self.events)} events>"

    def _repr_html_(self) -> str:
        from eventcoref.display.html import fragment  # late, since display imports this module

        return fragment(self)


Chained = TypeVar("Chained", Mention, EventMention)


def chains_of(mentions: Iterable[Chained]) -> list[list[Chained]]:
    """Group mentions by their `chain`, in text order."""
    chains: dict[str | int, list[Chained]] = {}
    for index, mention in enumerate(sorted(mentions, key=_position)):
        chains.setdefault(mention.chain or index, []).append(mention)
    return list(chains.values())


def commonest(labels: Iterable[str | None]) -> str | None:
    """The most frequent label; the earliest wins a tie."""
    known = [label for label in labels if label is not None]
    if len(set(known)) <= 1:
        return known[0] if known else None
    return Counter(known).most_common(1)[0][0]


def _number(mentions: list[Chained], mention_prefix: str, chain_prefix: str) -> None:
    chain_ids: dict[str | int, str] = {}
    for number, mention in enumerate(mentions, 1):
        mention.id = f"{mention_prefix}{number}"
        mention.chain = chain_ids.setdefault(mention.chain or number, f"{chain_prefix}{len(chain_ids) + 1}")
