"""The cross-task constraints on a link: penalties in a joint model, and filters in a pipeline."""

from collections.abc import Callable

import torch
from torch import Tensor

from eventcoref.document import EventMention
from eventcoref.given import shared_roles
from eventcoref.neural.scorers import pick


def disagreement(scores: Tensor, antecedents: Tensor) -> Tensor:
    """What each node and each of its candidates would give up, together, to take the other's best label."""
    best = scores.argmax(1)
    sacrifice = scores.amax(1, keepdim=True) - scores
    own = sacrifice.gather(1, pick(best, antecedents))
    return own + pick(sacrifice.flatten(), antecedents * scores.shape[1] + best[:, None])


def unlabelled(scores: Tensor) -> Tensor:
    """How far each node prefers no label, which is the first, to its best real one."""
    return (scores[:, :1] - scores[:, 1:].amax(1, keepdim=True)).clamp(min=0)


def filler_shortfall(fills: Tensor, links: Tensor) -> Tensor:
    """For each pair of events, how far the links between fillers of one role fall below the best, on average.

    `fills` says which nodes fill each role of each event. `links` scores each node against the earlier ones,
    and no antecedent scores 0.
    """
    gaps = (links.amax(1, keepdim=True).clamp(min=0) - links).tril(-1)
    counts = fills.sum(2)
    return through_fillers(fills, gaps + gaps.T).sum(0) / (counts.T @ counts).clamp(min=1)


def through_fillers(fills: Tensor, relation: Tensor) -> Tensor:
    """For each role and pair of events, the sum of a relation between nodes over the pairs of fillers."""
    return torch.bmm(fills @ relation, fills.transpose(1, 2))


def are_consistent(antecedent: EventMention, anaphor: EventMention, is_core: Callable[[str], bool]) -> bool:
    """Whether subtypes and attributes agree, and the entities in each shared role corefer."""
    if (antecedent.subtype, antecedent.attributes) != (anaphor.subtype, anaphor.attributes):
        return False
    shared = shared_roles(antecedent, anaphor, entities_only=True)
    return all(agrees for role, agrees in shared.items() if is_core(role))
