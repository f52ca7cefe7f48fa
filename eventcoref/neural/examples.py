"""Labelled documents as training steps take them, and the loss of one step."""

import random
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from eventcoref.document import Document, EventMention, Layer, Mention
from eventcoref.neural.labels import label_of
from eventcoref.neural.losses import binary_loss, choice_loss, node_losses
from eventcoref.neural.network import Network
from eventcoref.neural.nodes import Node, Passage, Table
from eventcoref.neural.scorers import to_device
from eventcoref.neural.spans import KeptSpans, Place
from eventcoref.neural.subwords import Integers, Segment
from eventcoref.neural.tasks import layers_of

_SPAN_LAYERS = frozenset({Layer.TRIGGERS, Layer.MENTIONS})


@dataclass(eq=False)
class Piece:
    """A segment with its labels."""

    document: Document
    segment: Segment
    mentions: dict[Place, list[Mention | EventMention]]
    unlabelled: Integers  # how many of the document's subwords before each lie outside its labelled regions

    def is_labelled(self, firsts: Integers, lasts: Integers) -> np.ndarray:
        return self.unlabelled[lasts + 1] == self.unlabelled[firsts]


Example = list[Piece]  # consecutive segments of one document


def make_example(network: Network, document: Document) -> Example:
    """The segments that have something to teach."""
    text = network.splitter(document)
    is_labelled = np.full(len(text.ids), document.regions is None)
    for start, end in document.regions or ():
        is_labelled[text.starts.searchsorted(start) : text.ends.searchsorted(end, side="right")] = True
    unlabelled = np.concatenate([[0], np.cumsum(~is_labelled)])
    pieces = [Piece(document, segment, defaultdict(list), unlabelled) for segment in text.segments()]
    mentions = [mention for mention in network.mentions(document) if document.is_labelled(*mention.span)]
    for mention, (first, last) in zip(mentions, text.cover(mentions), strict=True):
        if text.starts[first] < mention.end and mention.start < text.ends[last]:  # it is in the prose
            pieces[text.segment_of(first)].mentions[first, last].append(mention)
    return [piece for piece in pieces if is_labelled[piece.segment.start : piece.segment.end].any()]


def plan_epoch(
    examples: Sequence[Example], segments: int, batch_tokens: int, chance: random.Random
) -> list[list[Example]]:
    """An epoch's steps. Documents with segments of about one length share a step, which saves padding."""
    starts = [chance.randint(0, max(0, len(example) - segments)) for example in examples]
    cut = [example[start : start + segments] for example, start in zip(examples, starts, strict=True)]
    cut.sort(key=lambda example: len(example[0].segment) * chance.uniform(0.75, 1.25))
    steps: list[list[Example]] = []
    size = batch_tokens
    for example in cut:
        if size >= batch_tokens:
            steps.append([])
            size = 0
        steps[-1].append(example)
        size += sum(len(piece.segment) for piece in example)
    chance.shuffle(steps)
    return steps


def step_loss(network: Network, examples: Sequence[Example], given: Collection[Layer]) -> Tensor:
    """The sum of every task's loss over some examples."""
    pieces = [piece for example in examples for piece in example]
    needed = [_needed(network, piece, given) for piece in pieces]
    kept = network.read([piece.segment for piece in pieces], needed)
    losses = _span_losses(network, pieces, kept) if network.proposes else []
    table = Table(
        _passages(examples, kept, network.ranks_all_spans(given)), network.inventory, network.device
    )
    if len(table):
        losses += node_losses(
            network.settings, network.tasks, table, network.judge(table, kept.states, given)
        )
    return torch.stack(losses).sum() if losses else torch.zeros((), device=network.device)


def _needed(network: Network, piece: Piece, given: Collection[Layer]) -> list[Place]:
    """The labelled spans that are kept whatever their score. The paper keeps none but the given ones."""
    if network.settings.supervises_mentions or not network.proposes:
        return list(piece.mentions)
    kinds = {EventMention: Layer.TRIGGERS in given, Mention: Layer.MENTIONS in given}
    return [place for place, mentions in piece.mentions.items() if any(kinds[type(m)] for m in mentions)]


def _span_losses(network: Network, pieces: Sequence[Piece], kept: KeptSpans) -> list[Tensor]:
    settings, device = network.settings, network.device
    right = [
        network.readings.fitting(map(label_of, piece.mentions.get(place, ())), piece.document.layers)
        & piece.is_labelled(*np.array(place))
        for piece, places in zip(pieces, kept.places, strict=True)
        for place in places
    ]
    readings = kept.states.readings
    losses = [
        choice_loss(settings, "types", readings, to_device(right, device, np.bool_).view(readings.shape))
    ]
    if settings.supervises_mentions:
        truths, counted = [], []
        sought = layers_of(network.tasks) & _SPAN_LAYERS
        for piece, (firsts, lasts) in zip(pieces, kept.candidates, strict=True):
            size = piece.segment.end
            truths.append(
                np.isin(firsts * size + lasts, [first * size + last for first, last in piece.mentions])
            )
            counted.append(
                truths[-1] | (piece.is_labelled(firsts, lasts) & (sought <= piece.document.layers))
            )
        flags = (to_device(np.concatenate(each), device, np.bool_) for each in (truths, counted))
        losses.append(settings.weights["mentions"] * binary_loss(kept.candidate_scores, *flags))
    return losses


def _passages(examples: Sequence[Example], kept: KeptSpans, all_spans: bool) -> list[Passage]:
    passages, places, row = [], iter(kept.places), 0
    for example in examples:
        nodes = []
        for piece in example:
            for place in next(places):
                nodes += [Node(*place, row, mention) for mention in piece.mentions.get(place, ())]
                if all_spans and place not in piece.mentions and piece.is_labelled(*np.array(place)):
                    nodes.append(Node(*place, row, None))
                row += 1
        passages.append(Passage(example[0].document, example[0].segment.subwords, nodes))
    return passages
