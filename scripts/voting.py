"""Merge several models' labels for one text into those that most of them agree on."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import TypeVar

from eventcoref.document import Argument, Document, EventMention, Mention, commonest

Item = TypeVar("Item", Mention, EventMention)
Ballots = list[dict[int, Item]]  # for each mention, its counterpart in each model that found it


def vote(outputs: Sequence[Document]) -> Document:
    """The mentions that half of the models find, with what most of those say about each."""
    mention_ballots = _agreed([output.mentions for output in outputs], lambda m: (m.span, m.kind))
    event_ballots = _agreed([output.event_mentions for output in outputs], lambda m: (m.span, m.subtype))
    mentions, merged = [], {}
    for ballot, chain in zip(mention_ballots, _chains(mention_ballots), strict=True):
        favourite = commonest(f"{m.type} {m.subtype}" for m in ballot.values())
        chosen = next(m for m in ballot.values() if f"{m.type} {m.subtype}" == favourite)
        mentions.append(replace(chosen, chain=chain))
        merged |= dict.fromkeys(ballot.values(), mentions[-1])
    events = []
    for votes, chain in zip(event_ballots, _chains(event_ballots), strict=True):
        found = list(votes.values())
        attributes = {
            name: commonest(m.attributes[name] for m in found) or "" for name in found[0].attributes
        }
        roles = Counter(
            (a.role, merged[a.mention]) for m in found for a in m.arguments if a.mention in merged
        )
        arguments = [Argument(*pair) for pair, count in roles.items() if 2 * count > len(found)]
        events.append(
            replace(
                found[0],
                attributes=attributes,
                arguments=arguments,
                chain=chain,
                antecedent=None,
                link_score=None,
            )
        )
    document = replace(outputs[0], mentions=mentions, event_mentions=events)
    document.renumber()
    return document


def _agreed(outputs: Sequence[Sequence[Item]], key: Callable[[Item], Hashable]) -> Ballots[Item]:
    ballots: dict[Hashable, dict[int, Item]] = defaultdict(dict)
    for model, mentions in enumerate(outputs):
        seen: Counter[Hashable] = Counter()
        for mention in mentions:
            seen[key(mention)] += 1  # one span can be two events of one subtype
            ballots[key(mention), seen[key(mention)]][model] = mention
    agreed = (ballot for ballot in ballots.values() if 2 * len(ballot) >= len(outputs))
    return sorted(agreed, key=lambda ballot: next(iter(ballot.values())).span)


def _chains(ballots: Ballots[Item]) -> list[str]:
    """Each mention joins the earlier chain with whose members the models put it most often, if half do."""
    clusters: list[list[dict[int, Item]]] = []
    chains = []
    for ballot in ballots:
        shares = []
        for members in clusters:
            votes = [other[m].chain == ballot[m].chain for other in members for m in ballot if m in other]
            shares.append(sum(votes) / max(1, len(votes)))
        if max(shares, default=0) < 0.5:
            clusters.append([])
            shares.append(1)
        best = shares.index(max(shares))
        clusters[best].append(ballot)
        chains.append(f"c{best}")
    return chains
