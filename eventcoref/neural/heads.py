"""The heads that judge mentions: their attributes, their arguments and their antecedents."""

from collections.abc import Collection
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn

from eventcoref.document import Layer
from eventcoref.neural import constraints, evidence
from eventcoref.neural.labels import Inventory
from eventcoref.neural.nodes import FIRST_VALUE, Table
from eventcoref.neural.scorers import (
    BUCKETS,
    NEVER,
    Bilinear,
    Lookup,
    PairScorer,
    Scorer,
    after_none,
    bucket,
    one_hot,
    pick,
    to_device,
)
from eventcoref.neural.settings import Settings
from eventcoref.neural.spans import SpanStates
from eventcoref.neural.tasks import Task

CERTAIN = 20.0  # by how much a given label outscores the others


@dataclass(eq=False)
class Ranking:
    """The candidates that outlast pruning, a row for each node or event mention. Rows are padded."""

    candidates: Tensor
    present: Tensor
    scores: Tensor


@dataclass(eq=False)
class Beliefs:
    """The scores of every decision about a table's nodes. A task that the network lacks has none."""

    anaphoricity: Tensor
    labels: Tensor | None = None
    attributes: dict[str, Tensor] = field(default_factory=dict)
    details: list[Tensor] = field(default_factory=list)
    roles: Ranking | None = None  # a score for each role of each candidate
    links: Ranking | None = None  # the margin of each candidate over having no antecedent


class ArgumentHead(nn.Module):
    """Scores each role for the likeliest entity, time and value mentions in a trigger's sentence."""

    def __init__(self, settings: Settings, size: int, inventory: Inventory) -> None:
        super().__init__()
        self.limit, hidden = settings.fillers, settings.hidden_size
        self.coarse = Bilinear(size)
        self.event_label, self.filler_label = (Lookup(len(inventory.labels), hidden) for _ in range(2))
        self.offset = Lookup(2 * BUCKETS, hidden) if settings.evidence else None
        self.scorer = PairScorer(size, hidden, len(inventory.roles) - 1, settings.dropout)

    def forward(self, table: Table, vectors: Tensor, priors: Tensor) -> Ranking:
        events = table.events
        triggers = pick(vectors, events)
        coarse = pick(priors, events)[:, None] + priors + self.coarse(triggers, vectors)
        ranking = _best(coarse, pick(table.same_sentence, events) & table.is_filler, self.limit)
        fillers = ranking.candidates
        extra = self.event_label(pick(table.labels, events))[:, None] + self.filler_label(
            pick(table.labels, fillers)
        )
        if self.offset is not None:
            offsets = pick(table.firsts, fillers) - pick(table.firsts, events)[:, None]
            extra = extra + self.offset(bucket(offsets.abs()) + BUCKETS * (offsets < 0))
        ranking.scores = after_none(
            self.scorer(triggers, vectors, fillers, extra) + ranking.scores[..., None]
        )
        return ranking


class LinkHead(nn.Module):
    """One ranker of antecedents for entity and event mentions alike."""

    def __init__(self, settings: Settings, size: int) -> None:
        super().__init__()
        self.limit = settings.antecedents
        self.coarse = Bilinear(size)
        self.distance_prior, self.distance = Lookup(BUCKETS, 1), Lookup(BUCKETS, settings.hidden_size)
        self.scorer = PairScorer(size, settings.hidden_size, 1, settings.dropout)
        if settings.evidence:
            self.coarse_features = nn.Parameter(torch.ones(evidence.DENSE_FEATURES) / 2)
            self.features = nn.Linear(evidence.PAIR_FEATURES, settings.hidden_size)

    def forward(
        self, table: Table, vectors: Tensor, priors: Tensor, dense: Tensor | None
    ) -> tuple[Ranking, Tensor, Tensor | None]:
        """The ranking, the coarse scores of all pairs, and the features of the ranked ones."""
        positions = torch.arange(len(table), device=table.device)
        distances = bucket(positions[:, None] - positions)
        coarse = (
            priors[:, None] + priors + self.coarse(vectors, vectors) + self.distance_prior(distances)[..., 0]
        )
        allowed = table.earlier
        if dense is not None:
            coarse = coarse + dense @ self.coarse_features
            allowed = allowed & (table.is_event[:, None] == table.is_event)
        ranking = _best(coarse, allowed, self.limit)
        extra, features = self.distance(distances.gather(1, ranking.candidates)), None
        if dense is not None:
            features = evidence.pair_features(table, dense, ranking.candidates)
            extra = extra + self.features(features)
        ranking.scores = ranking.scores + self.scorer(vectors, vectors, ranking.candidates, extra)[..., 0]
        return ranking, coarse.masked_fill(~table.earlier, NEVER), features


class Heads(nn.Module):
    """The heads of one network's tasks."""

    def __init__(
        self, settings: Settings, tasks: frozenset[Task], inventory: Inventory, size: int, vocabulary: int
    ) -> None:
        super().__init__()
        self.settings, self.tasks, self.inventory = settings, tasks, inventory
        hidden, dropout, links = (
            settings.hidden_size,
            settings.dropout,
            tasks & {Task.CHAINS, Task.ENTITY_CHAINS},
        )
        attributes = inventory.attributes if Task.ATTRIBUTES in tasks else {}
        self._classes = {name: FIRST_VALUE - 1 + len(values) for name, values in attributes.items()}
        self._detail_classes = [len(inventory.entity_subtypes), len(inventory.forms)]
        has_details = Task.ENTITIES in tasks and any(self._detail_classes)
        has_roles = Task.ARGUMENTS in tasks and len(inventory.roles) > 1
        self.label = Lookup(len(inventory.labels), size) if settings.evidence else None
        self.attributes = Scorer(size, hidden, sum(self._classes.values()), dropout) if attributes else None
        self.details = Scorer(size, hidden, sum(self._detail_classes), dropout) if has_details else None
        self.arguments = ArgumentHead(settings, size, inventory) if has_roles else None
        self.links = LinkHead(settings, size) if links else None
        self.surface = evidence.Surface(vocabulary) if settings.evidence and links else None
        self.comparer = None
        if settings.evidence and Task.CHAINS in tasks:
            roles = len(inventory.roles) - 1 if has_roles else 0
            self.comparer = evidence.EventComparer(settings, size, roles, len(attributes))

    def forward(
        self, table: Table, states: SpanStates, labels: Tensor | None, given: Collection[Layer]
    ) -> Beliefs:
        """`states` and the scores of the `labels` have a row for each node."""
        vectors = states.vectors if self.label is None else states.vectors + self.label(table.labels)
        beliefs = Beliefs(states.anaphoricity, labels)
        if self.attributes is not None:
            scores = (self.attributes(vectors) + states.priors[:, None]).split(
                list(self._classes.values()), dim=1
            )
            beliefs.attributes = dict(zip(self._classes, map(after_none, scores), strict=True))
        if self.details is not None:
            beliefs.details = list(self.details(vectors).split(self._detail_classes, dim=1))
        if self.arguments is not None:
            beliefs.roles = self.arguments(table, vectors, states.priors)
        if self.links is not None:
            beliefs.links = self._link(table, vectors, states.priors, beliefs, given)
        return beliefs

    def _link(
        self, table: Table, vectors: Tensor, priors: Tensor, beliefs: Beliefs, given: Collection[Layer]
    ) -> Ranking:
        assert self.links is not None
        dense = None if self.surface is None else self.surface(table)
        ranking, coarse, features = self.links(table, vectors, priors, dense)
        attributes = [
            _overruled(scores, table.attributes[name], table.is_event)
            if Layer.ATTRIBUTES in given
            else scores
            for name, scores in beliefs.attributes.items()
        ]
        margins = ranking.scores - self._penalty(table, ranking.candidates, beliefs, attributes, given)
        margins = margins.masked_fill(~ranking.present, NEVER)
        if table.event_numbers:
            fills = self._fills(table, beliefs.roles, given)
            has_entities = Layer.ENTITY_CHAINS in given or Task.ENTITY_CHAINS in self.tasks
            change = torch.zeros_like(pick(margins, table.events))
            if self.settings.penalties["roles"] and has_entities:
                links = coarse.scatter(1, ranking.candidates, margins)
                if Layer.ENTITY_CHAINS in given:
                    links = torch.where(table.same_chain, 0.0, -CERTAIN)
                change = change - self.settings.penalties["roles"] * self._role_clash(
                    table, ranking, fills, links
                )
            if self.comparer is not None and dense is not None:
                corefer = table.same_chain.float()
                if Layer.ENTITY_CHAINS not in given:
                    corefer = evidence.entity_coreference(margins.detach(), ranking.candidates)
                relations = corefer * has_entities, dense[..., evidence.SPAN_SIMILARITY]
                values = [scores.detach().softmax(1) for scores in attributes]
                change = change + self.comparer(
                    table, vectors, ranking.candidates, features, fills, relations, values
                )
            margins = margins.index_add(0, table.events, change).masked_fill(~ranking.present, NEVER)
        return Ranking(ranking.candidates, ranking.present, margins)

    def _penalty(
        self,
        table: Table,
        antecedents: Tensor,
        beliefs: Beliefs,
        attributes: list[Tensor],
        given: Collection[Layer],
    ) -> Tensor:
        """What the constraints on anaphoricity, subtypes and attributes take from each link."""
        weights = self.settings.penalties
        weighted = [(weights["attributes"], scores) for scores in attributes]
        if beliefs.labels is not None:
            labels = beliefs.labels
            if Layer.SUBTYPES in given:
                labels = _overruled(labels, table.labels, table.is_event)
            weighted.append((weights["types"], labels))
        penalty = -weights["anaphoricity"] * beliefs.anaphoricity[:, None]
        for weight, scores in weighted:
            if weight:
                penalty = penalty + weight * (
                    constraints.disagreement(scores, antecedents) + constraints.unlabelled(scores)
                )
        return penalty

    def _fills(self, table: Table, roles: Ranking | None, given: Collection[Layer]) -> Tensor:
        """For each role and event mention, the probability that each node fills it."""
        if roles is None:
            return torch.zeros(0, len(table.event_numbers), len(table), device=table.device)
        if Layer.ARGUMENTS in given:
            return one_hot(table.roles, len(self.inventory.roles)).float().permute(2, 0, 1)[1:]
        chances = (roles.scores.detach().softmax(2)[..., 1:] * roles.present[..., None]).permute(2, 0, 1)
        return chances.new_zeros(*chances.shape[:2], len(table)).scatter(
            2, roles.candidates.expand_as(chances), chances
        )

    def _role_clash(self, table: Table, ranking: Ranking, fills: Tensor, links: Tensor) -> Tensor:
        """For each event mention and its candidates, how far apart the fillers of the core roles are."""
        roles = self.inventory.roles[1 : len(fills) + 1]
        core = [n for n, role in enumerate(roles) if self.settings.is_core(role)]
        best = torch.cat([1 - fills.sum(0, keepdim=True), fills]).max(0).indices
        chosen = (best - 1 == to_device(core, table.device)[:, None, None]).float()
        shortfall = constraints.filler_shortfall(chosen, links)
        spread = shortfall.new_zeros(len(shortfall), len(table)).index_add(1, table.events, shortfall)
        return spread.gather(1, pick(ranking.candidates, table.events))


def _best(scores: Tensor, allowed: Tensor, limit: int) -> Ranking:
    candidates = (
        scores.detach().masked_fill(~allowed, -torch.inf).topk(min(limit, scores.shape[1]), dim=1).indices
    )
    return Ranking(candidates, allowed.gather(1, candidates), scores.gather(1, candidates))


def _overruled(scores: Tensor, labels: Tensor, where: Tensor) -> Tensor:
    """Scores that leave no doubt of the labels, for the nodes that have one."""
    return torch.where((where & (labels >= 0))[:, None], CERTAIN * one_hot(labels, scores.shape[1]), scores)
