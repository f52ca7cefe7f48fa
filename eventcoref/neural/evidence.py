"""Evidence for a link that the paper leaves to the span vectors, and a small corpus cannot teach them."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from eventcoref.neural.constraints import through_fillers
from eventcoref.neural.nodes import Table
from eventcoref.neural.scorers import (
    BUCKETS,
    Dropout,
    PairScorer,
    after_none,
    bucket,
    one_hot,
    pick,
    to_device,
)
from eventcoref.neural.settings import Settings
from eventcoref.neural.subwords import Subwords

REACHES = (0, 6, 48)  # the subwords compared on each side of a mention, within its sentence
LONGEST_MENTION = 16
STEM_LETTERS = 4
SPAN_SIMILARITY = 0  # the first of the features
DENSE_FEATURES = len(REACHES) + 8
PAIR_FEATURES = DENSE_FEATURES + 2 * BUCKETS


class Surface(nn.Module):
    """Compares nodes by their words, their labels and where they stand."""

    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.rarity = nn.Buffer(torch.ones(vocabulary))

    def learn_rarity(self, texts: Sequence[Subwords]) -> None:
        """Weigh each subword by its inverse document frequency."""
        counts = np.bincount(
            np.concatenate([np.unique(text.ids) for text in texts]), minlength=len(self.rarity)
        )
        self.rarity.copy_(torch.from_numpy(np.log((len(texts) + 2) / (counts + 1))))

    def forward(self, table: Table) -> Tensor:
        """The features of every pair of nodes."""
        bags = [self._bags(table, reach) for reach in REACHES]
        products = [bag @ bag.T for bag in bags]
        sizes = [product.diagonal().clamp(min=1e-6) for product in products]
        features = [p / (size[:, None] * size).sqrt() for p, size in zip(products, sizes, strict=True)]
        features += [products[0] / sizes[0], products[0] / sizes[0][:, None]]  # either holds the other
        words = [
            tuple(p.subwords.ids[n.first : n.last + 1].tolist()) for p in table.passages for n in p.nodes
        ]
        stems = [
            p.subwords.words(n.first, n.last)[:STEM_LETTERS].lower() for p in table.passages for n in p.nodes
        ]
        alike = [table.equal(words), table.equal(word[-1] for word in words), table.equal(stems)]
        alike += [table.same_label, table.same_sentence, (table.sentences == 0).expand(len(table), -1)]
        return torch.stack([*features, *(flags.float() for flags in alike)], dim=2)

    def _bags(self, table: Table, reach: int) -> Tensor:
        """For each node, the weighted set of the subwords in and around it."""
        ids, present = [], []
        for passage in table.passages:
            text = passage.subwords
            firsts, lasts = np.array([node[:2] for node in passage.nodes], dtype=np.int64).reshape(-1, 2).T
            around = firsts[:, None] + np.arange(-reach, reach + LONGEST_MENTION)
            around = around.clip(0, len(text.ids) - 1)
            ids.append(text.ids[around])
            present.append(
                (around <= lasts[:, None] + reach) & (text.sentences[around] == text.sentences[firsts, None])
            )
        subwords = np.concatenate(ids)
        weights = pick(self.rarity, to_device(subwords, table.device))
        weights = weights * to_device(np.concatenate(present), table.device, np.bool_)
        distinct, columns = np.unique(subwords, return_inverse=True)
        bags = weights.new_zeros(len(table), len(distinct))
        return bags.scatter_reduce(
            1, to_device(columns.reshape(subwords.shape), table.device), weights, "amax"
        )


def pair_features(table: Table, dense: Tensor, antecedents: Tensor) -> Tensor:
    """The features of the chosen pairs, with their distance in sentences and in mentions of one label."""
    sentences = table.sentences[:, None] - pick(table.sentences, antecedents)
    rivals = (table.same_label & table.earlier).cumsum(1)
    between = rivals[:, -1:] - rivals.gather(1, antecedents)
    distances = [one_hot(bucket(distance), BUCKETS).float() for distance in (sentences, between)]
    return torch.cat([chosen_pairs(dense, antecedents), *distances], dim=2)


def chosen_pairs(features: Tensor, columns: Tensor) -> Tensor:
    return features.gather(1, columns[..., None].expand(-1, -1, features.shape[2]))


def entity_coreference(margins: Tensor, antecedents: Tensor) -> Tensor:
    """The probability that two nodes end in one chain, if each draws its antecedent from the ranker."""
    choices = after_none(margins).softmax(1)
    identity = torch.eye(len(margins), device=margins.device)
    steps = torch.zeros_like(identity).scatter(1, antecedents, choices[:, 1:])
    origins = torch.linalg.solve_triangular(identity - steps, choices[:, 0].diag(), upper=False)
    return torch.maximum(origins @ origins.T, identity)


class EventComparer(nn.Module):
    """Corrects the score of a link between events by what is believed of their arguments and attributes."""

    def __init__(self, settings: Settings, size: int, roles: int, attributes: int) -> None:
        super().__init__()
        self.summary = nn.Linear(size, size)
        self.features = nn.Linear(PAIR_FEATURES + 3 * (roles + 2) + attributes, settings.hidden_size)
        self.scorer = PairScorer(size, settings.hidden_size, 1, settings.dropout)
        self.dropout = Dropout(settings.dropout)

    def forward(
        self,
        table: Table,
        vectors: Tensor,
        antecedents: Tensor,
        features: Tensor,
        fills: Tensor,
        relations: Sequence[Tensor],
        attributes: Sequence[Tensor],
    ) -> Tensor:
        """A row for each event mention. `relations` say which nodes corefer, and which share words."""
        antecedents = pick(antecedents, table.events)
        # A candidate that is no event is ruled out already, so it may stand for any.
        columns = pick((table.is_event.cumsum(0) - 1).clamp(min=0), antecedents)
        involved = fills.sum(0)
        fills = torch.cat([fills, involved[None]])
        counts = fills.sum(2).clamp(max=1)
        by_role = [counts[:, :, None] * counts[:, None], *(through_fillers(fills, r) for r in relations)]
        parts = [pick(features, table.events)]
        for values in by_role:
            values = chosen_pairs(values.permute(1, 2, 0), columns)
            parts += [values.log1p(), values[..., :-1].clamp(max=1).sum(2, keepdim=True)]
        for beliefs in attributes:
            parts.append(
                (pick(beliefs, table.events)[:, None] * pick(beliefs, antecedents)).sum(2, keepdim=True)
            )
        participants = involved @ vectors / involved.sum(1, keepdim=True).clamp(min=1)
        events = pick(vectors, table.events) + self.summary(self.dropout(participants))
        return self.scorer(events, events, columns, self.features(torch.cat(parts, dim=2)))[..., 0]
