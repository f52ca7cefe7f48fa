"""From the ranker's margins to chains, and from a margin to a probability."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from eventcoref.document import EventMention, Mention
from eventcoref.neural.labels import label_of

LARGEST_MARGIN = 30.0
FEWEST_TO_CALIBRATE = 10  # right links, and wrong ones


@dataclass(frozen=True)
class Calibration:
    """Turns a margin into the probability that the link is right."""

    slope: float = 1.0
    shift: float = 0.0

    @classmethod
    def fit(cls, margins: Sequence[float], right: Sequence[bool]) -> Self:
        if min(sum(right), len(right) - sum(right)) < FEWEST_TO_CALIBRATE:
            return cls()
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression().fit([[margin] for margin in margins], right)
        slope = float(model.coef_[0, 0])
        return cls(slope, float(model.intercept_[0])) if slope > 0 else cls()

    def __call__(self, margin: float) -> float:
        return sigmoid(self.slope * margin + self.shift)


@dataclass(eq=False)
class Rankings:
    """A document's nodes in text order, each with its candidates' numbers and margins, best first."""

    mentions: list[Mention | EventMention | None] = field(default_factory=list)
    candidates: list[list[tuple[int, float]]] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Rules:
    """What decides a link between event mentions, besides its margin."""

    by_chain: bool
    accepts: Callable[[float], bool]
    one_subtype: bool = False  # it gives way where a mention must be linked and has no other antecedent
    must_link: Callable[[EventMention], bool | None] = lambda mention: None
    may_link: Callable[[EventMention, EventMention], bool] = lambda antecedent, anaphor: True


class Link(NamedTuple):
    """An event mention's best link, whether or not it was good enough."""

    antecedent: EventMention
    anaphor: EventMention
    margin: float
    is_made: bool


def form_chains(rankings: Rankings, rules: Rules) -> tuple[list[str], list[Link]]:
    """Each node's chain, and the links between event mentions. Other spans can bridge two mentions."""
    clusters: list[int] = []
    latest: dict[int, int] = {}  # each cluster's last event mention
    links = []
    for number, (mention, candidates) in enumerate(zip(rankings.mentions, rankings.candidates, strict=True)):
        cluster = number
        if isinstance(mention, EventMention):
            demand = rules.must_link(mention)
            options = (
                [] if demand is False else _options(mention, candidates, rankings, clusters, latest, rules)
            )
            if demand:
                options = [option for option in options if option[2]] or _nearest(
                    number, rankings, clusters, rules
                )
            if options:
                margin, best, antecedent = max(options, key=lambda option: option[0])
                is_made = demand or rules.accepts(margin)
                cluster = best if is_made else number
                if antecedent:
                    links.append(Link(antecedent, mention, margin, is_made))
            latest[cluster] = number
        elif candidates and candidates[0][1] > 0:
            cluster = clusters[candidates[0][0]]
        clusters.append(cluster)
    kinds = (label_of(mention).kind if mention else "" for mention in rankings.mentions)
    return [f"{kind}{cluster}" for kind, cluster in zip(kinds, clusters, strict=True)], links


_Option = tuple[float, int, EventMention | None]  # a margin, a cluster, and the antecedent within it


def _options(
    anaphor: EventMention,
    candidates: list[tuple[int, float]],
    rankings: Rankings,
    clusters: list[int],
    latest: dict[int, int],
    rules: Rules,
) -> list[_Option]:
    by_cluster: dict[int, list[_Option]] = defaultdict(list)
    barred = set()
    for number, margin in candidates:
        cluster = clusters[number]
        antecedent = rankings.mentions[number]
        if not isinstance(antecedent, EventMention):
            antecedent = rankings.mentions[latest[cluster]] if cluster in latest else None
        assert not isinstance(antecedent, Mention)
        is_other_kind = rules.one_subtype and antecedent and antecedent.subtype != anaphor.subtype
        if is_other_kind or (antecedent and not rules.may_link(antecedent, anaphor)):
            barred.add(cluster)
        else:
            by_cluster[cluster].append((margin, cluster, antecedent))
    if not rules.by_chain:
        return [options[0] for options in by_cluster.values()]
    return [
        (logit(sum(sigmoid(option[0]) for option in options) / len(options)), cluster, options[0][2])
        for cluster, options in by_cluster.items()
        if cluster not in barred
    ]


def _nearest(number: int, rankings: Rankings, clusters: list[int], rules: Rules) -> list[_Option]:
    """For a mention that must be linked, when pruning has left it no antecedent."""
    anaphor = rankings.mentions[number]
    assert isinstance(anaphor, EventMention)
    for earlier in reversed(range(number)):
        mention = rankings.mentions[earlier]
        if (
            isinstance(mention, EventMention)
            and mention.span != anaphor.span
            and rules.may_link(mention, anaphor)
        ):
            return [(-LARGEST_MARGIN, clusters[earlier], mention)]
    return []


def sigmoid(margin: float) -> float:
    return 1 / (1 + math.exp(-max(-LARGEST_MARGIN, min(margin, LARGEST_MARGIN))))


def logit(probability: float) -> float:
    probability = max(sigmoid(-LARGEST_MARGIN), min(probability, sigmoid(LARGEST_MARGIN)))
    return math.log(probability / (1 - probability))
