"""The training losses: the paper's cost-weighted hinges, or softmax."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from eventcoref.document import Layer
from eventcoref.neural.heads import Beliefs, Ranking
from eventcoref.neural.nodes import Table
from eventcoref.neural.scorers import NEVER, after_none, one_hot, pick
from eventcoref.neural.settings import Settings
from eventcoref.neural.tasks import Task


def softmax_loss(scores: Tensor, right: Tensor) -> Tensor:
    """The negative log probability of the right choices. A row with none is unknown, and costs nothing."""
    return ((scores.logsumexp(-1) - scores.masked_fill(~right, NEVER).logsumexp(-1)) * right.any(-1)).sum()


def hinge_loss(scores: Tensor, right: Tensor, costs: Sequence[float], worst_only: bool = False) -> Tensor:
    """Each mistake's cost times its breach of the margin. The first choice is that of nothing."""
    wrong, spurious, missed = costs
    best_right = scores.masked_fill(~right, NEVER).amax(-1, keepdim=True)
    is_nothing = torch.arange(scores.shape[-1], device=scores.device) == 0
    prices = torch.where(is_nothing, missed, torch.where(right[..., :1], spurious, wrong))
    breaches = prices * (1 + scores - best_right).relu() * (~right & right.any(-1, keepdim=True))
    return (breaches.amax(-1) if worst_only else breaches).sum()


def choice_loss(settings: Settings, name: str, scores: Tensor, right: Tensor) -> Tensor:
    """The weighted loss of one task."""
    if settings.loss == "softmax":
        return settings.weights[name] * softmax_loss(scores, right)
    return settings.weights[name] * hinge_loss(
        scores, right, settings.costs[name], worst_only=name == "links"
    )


def binary_loss(logits: Tensor, truths: Tensor, counted: Tensor) -> Tensor:
    return nn.functional.binary_cross_entropy_with_logits(
        logits, truths.float(), counted.float(), reduction="sum"
    )


def node_losses(settings: Settings, tasks: frozenset[Task], table: Table, beliefs: Beliefs) -> list[Tensor]:
    """The losses of the tasks that follow the finding of mentions."""
    losses = []
    for name, scores in beliefs.attributes.items():
        losses.append(
            choice_loss(settings, "attributes", scores, one_hot(table.attributes[name], scores.shape[1]))
        )
    for scores, targets in zip(beliefs.details, table.details, strict=False):
        if scores.shape[1]:
            losses.append(
                settings.weights["attributes"] * softmax_loss(scores, one_hot(targets, scores.shape[1]))
            )
    if roles := beliefs.roles:
        counted = roles.present & pick(table.has(Layer.ARGUMENTS), table.events)[:, None]
        right = one_hot(table.roles.gather(1, roles.candidates), roles.scores.shape[2]) & counted[..., None]
        losses.append(choice_loss(settings, "roles", roles.scores, right))
    if Task.ANAPHORICITY in tasks:
        right = one_hot((table.same_chain & table.earlier).any(1).long(), 2) & table.has_chain[:, None]
        losses.append(choice_loss(settings, "anaphoricity", after_none(beliefs.anaphoricity[:, None]), right))
    if beliefs.links:
        losses += _link_losses(settings, table, beliefs.links)
    return losses


def _link_losses(settings: Settings, table: Table, links: Ranking) -> list[Tensor]:
    corefer = table.same_chain.gather(1, links.candidates) & links.present
    # Where pruning lost every right antecedent, none is right.
    right = torch.cat([~corefer.any(1, keepdim=True), corefer], dim=1) & table.has_chain[:, None]
    losses = [choice_loss(settings, "links", after_none(links.scores), right)]
    if settings.weights["pairs"]:
        counted = links.present & (table.is_event & table.has_chain)[:, None]
        losses.append(settings.weights["pairs"] * binary_loss(links.scores, corefer, counted))
    return losses
