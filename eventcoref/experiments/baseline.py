"""The trivial baseline of each component: what counting the training labels achieves."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from eventcoref.document import Argument, Document, EventMention, Layer, Mention
from eventcoref.experiments.lexicon import Lexicon, Phrase, phrase
from eventcoref.given import Draft, Given

_SENTENCE_END = re.compile(r"[。！？]|[.!?]\s|\n\s*\n")


class Baseline:
    """Memorises mentions and triggers, gives the commonest labels, and links equal words.

    docs/scoring.md states each rule.
    """

    def __init__(self, train: Sequence[Document]) -> None:
        self._layers = frozenset().union(*(document.layers for document in train))
        with_mentions = [document for document in train if Layer.MENTIONS in document.layers]
        with_triggers = [document for document in train if Layer.TRIGGERS in document.layers]
        mentions = [mention for document in with_mentions for mention in document.mentions]
        events = [mention for document in with_triggers for mention in document.event_mentions]
        self._heads = _memorised([(document, document.mentions) for document in with_mentions])
        self._triggers = _memorised([(document, document.event_mentions) for document in with_triggers])
        self._kinds = _commonest((phrase(m.text), m.kind) for m in mentions)
        self._types = _commonest(
            (key, (m.type, m.subtype)) for m in mentions for key in ((m.kind, phrase(m.text)), m.kind)
        )
        self._subtypes = _commonest(
            (key, (m.type, m.subtype)) for m in events for key in (phrase(m.text), "")
        )
        self._attributes = _commonest(item for mention in events for item in mention.attributes.items())
        self._roles = _commonest(
            (
                (event.subtype, near.kind, near.type),
                next((a.role for a in event.arguments if a.mention is near), None),
            )
            for document in train
            if Layer.ARGUMENTS in document.layers
            for event, near in _neighbours(document)
        )

    def resolve(self, source: Document, given: Given) -> Document:
        """Predict every layer that the training data has, but for those that are given."""
        draft = Draft(source, given)
        for layer, predict in (
            (Layer.MENTIONS, self._find_mentions),
            (Layer.ENTITY_TYPES, self._type_entities),
            (Layer.ENTITY_CHAINS, self._link_entities),
            (Layer.TRIGGERS, self._find_triggers),
            (Layer.SUBTYPES, self._type_events),
            (Layer.ATTRIBUTES, self._add_attributes),
            (Layer.ARGUMENTS, self._add_arguments),
            (Layer.CHAINS, self._link_events),
        ):
            if layer in self._layers and layer not in given:
                predict(draft.document)
            if layer in self._layers or layer in given:
                draft.settle(layer)
        return draft.finish()

    def _find_mentions(self, document: Document) -> None:
        for (start, end), found in self._heads.find(document):
            document.mentions.append(Mention(start, end, document.text[start:end], self._kinds[found]))

    def _type_entities(self, document: Document) -> None:
        for mention in document.mentions:
            fallback = self._types.get(mention.kind, (None, None))
            mention.type, mention.subtype = self._types.get((mention.kind, phrase(mention.text)), fallback)

    def _link_entities(self, document: Document) -> None:
        for mention in document.mentions:
            mention.chain = repr((mention.kind, phrase(mention.text)))

    def _find_triggers(self, document: Document) -> None:
        for (start, end), _ in self._triggers.find(document):
            document.event_mentions.append(EventMention(start, end, document.text[start:end]))

    def _type_events(self, document: Document) -> None:
        for mention in document.event_mentions:
            fallback = self._subtypes.get("", (None, None))
            mention.type, mention.subtype = self._subtypes.get(phrase(mention.text), fallback)

    def _add_attributes(self, document: Document) -> None:
        for mention in document.event_mentions:
            mention.attributes = dict(self._attributes)

    def _add_arguments(self, document: Document) -> None:
        for event, near in _neighbours(document):
            if role := self._roles.get((event.subtype, near.kind, near.type)):
                event.arguments.append(Argument(role, near))

    def _link_events(self, document: Document) -> None:
        for mention in document.event_mentions:
            mention.chain = repr((mention.subtype, phrase(mention.text)))


def _memorised(labelled: Sequence[tuple[Document, Sequence[Mention] | Sequence[EventMention]]]) -> Lexicon:
    """The phrases that are labelled in at least half of the places where they stand."""
    hits: Counter[Phrase] = Counter(phrase(mention.text) for _, mentions in labelled for mention in mentions)
    everything = Lexicon(hits)
    misses: Counter[Phrase] = Counter()
    for document, mentions in labelled:
        spans = {mention.span for mention in mentions}
        misses.update(found for span, found in everything.find(document) if span not in spans)
    return Lexicon(known for known in hits if hits[known] >= misses[known])


def _commonest(observations: Iterable[tuple[Hashable, Hashable]]) -> dict[Any, Any]:
    """The most frequent value of each key."""
    counts: dict[Hashable, Counter] = defaultdict(Counter)
    for key, value in observations:
        counts[key][value] += 1
    return {key: values.most_common(1)[0][0] for key, values in counts.items()}


def _neighbours(document: Document) -> Iterator[tuple[EventMention, Mention]]:
    """Each trigger, with the nearest mention of each type in its sentence."""
    ends = [match.end() for match in _SENTENCE_END.finditer(document.text)]
    sentences = defaultdict(list)
    for mention in sorted(document.mentions, key=lambda mention: mention.span):
        sentences[bisect_right(ends, mention.start)].append(mention)
    for event in document.event_mentions:
        nearest: dict[Hashable, Mention] = {}
        gaps = {
            m: max(m.start - event.end, event.start - m.end)
            for m in sentences[bisect_right(ends, event.start)]
        }
        for mention in sorted(gaps, key=gaps.__getitem__):
            nearest.setdefault((mention.kind, mention.type), mention)
        yield from ((event, mention) for mention in nearest.values())
