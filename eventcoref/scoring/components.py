"""One document's counts for every component. A layer that either side lacks is not counted."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from eventcoref.document import Chained, Document, EventMention, Layer, Mention
from eventcoref.scoring.alignment import ANYTHING, Alignment, plain, spellings
from eventcoref.scoring.metrics import Counts, Overlap, Partition, coreference_counts
from eventcoref.scoring.settings import MATCHES, Scoring

MENTION_NAMES = {"entity": "entity_mention", "time": "time", "value": "value"}
EventTwins = Sequence[tuple[EventMention, EventMention]]


def document_counts(
    key: Document, response: Document, layers: frozenset[Layer], scoring: Scoring
) -> dict[str, Counts]:
    """Count what a response got right in the given layers, within the key's labelled regions."""
    counts = {}
    if Layer.TRIGGERS in layers:
        counts.update(_event_counts(key, response, layers, scoring))
    if Layer.MENTIONS in layers:
        counts.update(
            _mention_counts(_labelled(key, key.mentions), _labelled(key, response.mentions), layers)
        )
    return counts


def align(key: Document, response: Document, scoring: Scoring) -> Alignment:
    """Align the event mentions that count: those of the wanted subtypes, in the key's labelled regions."""
    sides = [_labelled(key, document.event_mentions) for document in (key, response)]
    if scoring.subtypes is not None:
        wanted = set(map(plain, scoring.subtypes))
        sides = [[mention for mention in side if wanted.intersection(spellings(mention))] for side in sides]
    return Alignment(*sides)


def event_twins(alignment: Alignment, scoring: Scoring) -> EventTwins:
    """The pairs of a key and a response mention that coreference scoring takes to be one mention."""
    twins = alignment.twins(scoring.match, scoring.overlap, subtypes_first=scoring.cai_strube)
    return [(alignment.keys[pair.key], alignment.responses[pair.response]) for pair in twins]


def _event_counts(
    key: Document, response: Document, layers: frozenset[Layer], scoring: Scoring
) -> dict[str, Counts]:
    alignment = align(key, response, scoring)
    keys, responses = alignment.keys, alignment.responses
    with_realis = any("realis" in mention.attributes for mention in keys)
    found = {match: alignment.twins(match) for match in MATCHES[: 4 if with_realis else 2]}
    twins = [(keys[k], responses[r]) for r, k, dice in found["span+subtype"] if dice == 1]
    counts = {
        "trigger_span": _counts(sum(pair.dice == 1 for pair in found["span"]), len(keys), len(responses)),
        "trigger": _counts(len(twins), len(keys), len(responses)),
    }
    if keys:  # the KBP scorer leaves a document without key mentions out of these figures
        for match, pairs in found.items():
            counts[f"partial:{match}"] = _counts(sum(pair.dice for pair in pairs), len(keys), len(responses))
    if Layer.CHAINS in layers:
        names = {own: twin for twin, own in event_twins(alignment, scoring)}
        counts |= coreference_counts(
            {mention: mention.chain or mention for mention in keys},
            {names.get(own, (own,)): own.chain or own for own in responses},
            singletons=scoring.singletons,
            cai_strube=scoring.cai_strube,
        )
    if Layer.ATTRIBUTES in layers:
        counts |= _attribute_counts(twins)
    if Layer.ARGUMENTS in layers:
        counts |= _argument_counts(keys, responses, twins)
    return counts


def _attribute_counts(twins: EventTwins) -> dict[str, Counts]:
    """Attributes are judged on the triggers that were found, so as not to repeat the triggers' score."""
    seen = Counter(
        [
            (name, value, own.attributes.get(name))
            for key, own in twins
            for name, value in key.attributes.items()
        ]
    )
    tallies: dict[str, list[int]] = {}
    for (name, expected, found), times in seen.items():
        if plain(expected) in ANYTHING:
            continue
        if plain(found) == plain(expected):
            found = expected
        for label in (name, f"{name}={expected}"):
            tally = tallies.setdefault(label, [0, 0, 0])
            tally[0] += times * (found == expected)
            tally[1] += times
        for label in (name, f"{name}={found}") if found else ():
            tallies.setdefault(label, [0, 0, 0])[2] += times
    return {f"attribute:{label}": _counts(*tally) for label, tally in tallies.items()}


def _argument_counts(
    keys: Sequence[EventMention], responses: Sequence[EventMention], twins: EventTwins
) -> dict[str, Counts]:
    """An argument is right if its trigger and its head are; a role, if its argument and its name are."""
    names = {own: twin for twin, own in twins}
    expected = {(m, a.mention.start, a.mention.end, plain(a.role)) for m in keys for a in m.arguments}
    found = {
        (names.get(m) or (m,), a.mention.start, a.mention.end, plain(a.role))
        for m in responses
        for a in m.arguments
    }
    return {
        "argument": _shared({item[:3] for item in expected}, {item[:3] for item in found}),
        "role": _shared(expected, found),
    }


def _mention_counts(
    keys: list[Mention], responses: list[Mention], layers: frozenset[Layer]
) -> dict[str, Counts]:
    counts = {}
    key_heads, response_heads = _by_head(keys), _by_head(responses)
    for kind, name in MENTION_NAMES.items():
        expected, found = key_heads[kind], response_heads[kind]
        if expected or found:
            counts[name] = _counts(len(expected.keys() & found), len(expected), len(found))
    expected, found = key_heads["entity"], response_heads["entity"]
    if Layer.ENTITY_TYPES in layers:
        twins = [(key, found[head]) for head, key in expected.items() if head in found]
        typed = [(key, own) for key, own in twins if plain(key.type) == plain(own.type)]
        counts["entity_type"] = _counts(len(typed), len(expected), len(found))
        if any(mention.subtype for mention in expected.values()):
            right = sum(plain(key.subtype) == plain(own.subtype) for key, own in typed)
            counts["entity_subtype"] = _counts(right, len(expected), len(found))
    if Layer.ENTITY_CHAINS in layers:
        overlap = Overlap(_entity_chains(expected), _entity_chains(found))
        counts.update(entity_muc=overlap.muc(), entity_b3=overlap.b3(), entity_ceafe=overlap.ceafe())
    return counts


def _by_head(mentions: Iterable[Mention]) -> dict[str, dict[Hashable, Mention]]:
    """For each kind, its mentions by their heads."""
    heads: dict[str, dict[Hashable, Mention]] = {kind: {} for kind in MENTION_NAMES}
    for mention in mentions:
        heads[mention.kind][mention.start, mention.end] = mention
    return heads


def _entity_chains(mentions: dict[Hashable, Mention]) -> Partition:
    return {head: mention.chain or head for head, mention in mentions.items()}


def _labelled(key: Document, mentions: list[Chained]) -> list[Chained]:
    if key.regions is None:
        return mentions
    return [mention for mention in mentions if key.is_labelled(mention.start, mention.end)]


def _shared(expected: set, found: set) -> Counts:
    return _counts(len(expected & found), len(expected), len(found))


def _counts(right: float, expected: int, found: int) -> Counts:
    return right, expected, right, found
