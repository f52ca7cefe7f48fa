"""Run the encoder over drafts, and give them their mentions, with types and subtypes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle

import numpy as np

from eventcoref.document import EventMention, Layer, Mention
from eventcoref.given import Draft
from eventcoref.neural.labels import EVENT, Label, label_of
from eventcoref.neural.network import Network
from eventcoref.neural.nodes import Node
from eventcoref.neural.scorers import to_device
from eventcoref.neural.spans import Place, SpanStates
from eventcoref.neural.subwords import Segment, Subwords

# Subwords encoded at once, padding included. A processor is fastest while its cache holds them.
BATCH_SUBWORDS = {"cpu": 1024, "cuda": 16384}


@dataclass(eq=False)
class Sheet:
    """What one network has read of one draft."""

    draft: Draft
    subwords: Subwords
    rows: dict[Place, int] = field(default_factory=dict)  # of the spans' states
    places: dict[Mention | EventMention, Place] = field(default_factory=dict)

    def nodes(self, network: Network) -> list[Node]:
        places = {mention: self.places[mention] for mention in network.mentions(self.draft.document)}
        nodes = [Node(*place, self.rows[place], mention) for mention, place in places.items()]
        if network.ranks_all_spans(self.draft.given.layers):
            taken = set(places.values())
            nodes += [Node(*place, row, None) for place, row in self.rows.items() if place not in taken]
        return sorted(nodes, key=lambda node: (node.first, node.last))


def read_spans(network: Network, sheets: Sequence[Sheet]) -> SpanStates:
    """The states of the spans that may matter. Segments of like length share a batch, whatever their text."""
    work: list[tuple[Segment, Sheet, set[Place]]] = []
    for sheet in sheets:
        mentions = network.mentions(sheet.draft.document)
        sheet.places = dict(zip(mentions, sheet.subwords.cover(mentions), strict=True))
        own: list[tuple[Segment, Sheet, set[Place]]] = [(s, sheet, set()) for s in sheet.subwords.segments()]
        for place in sheet.places.values():
            own[sheet.subwords.segment_of(place[0])][2].add(place)
        work += own
    work.sort(key=lambda item: -len(item[0]))
    parts, done, count = [], 0, 0
    while done < len(work):
        batch = work[done : done + max(1, BATCH_SUBWORDS[network.device.type] // (len(work[done][0]) + 2))]
        if network.device.type == "cpu":
            # Padding moves the last digits, and int8 can round that into another decision.
            batch = [item for item in batch if len(item[0]) == len(batch[0][0])]
        done += len(batch)
        kept = network.read([segment for segment, _, _ in batch], [needed for _, _, needed in batch])
        best = enumerate(kept.states.readings.argmax(1).tolist())
        useful: list[int] = []
        for (_, sheet, needed), places in zip(batch, kept.places, strict=True):
            keeps_all = network.ranks_all_spans(sheet.draft.given.layers)
            for place, (row, reading) in zip(places, best, strict=False):
                if reading or keeps_all or place in needed:
                    sheet.rows[place] = count + len(useful)
                    useful.append(row)
        count += len(useful)
        parts.append(kept.states.select(to_device(useful, network.device)))
    return SpanStates.join(parts)


def find_mentions(network: Network, sheets: Sequence[Sheet], states: SpanStates) -> None:
    """Add the mentions that are not given, and label those that are."""
    scores = states.readings.log_softmax(1).cpu().numpy()
    for sheet in sheets:
        document, given = sheet.draft.document, sheet.draft.given
        _label_given(network, sheet, scores)
        for place, label in _proposals(network, sheet, scores):
            if (Layer.TRIGGERS if label.kind == EVENT else Layer.MENTIONS) in given:
                continue
            start, end = int(sheet.subwords.starts[place[0]]), int(sheet.subwords.ends[place[1]])
            mention: Mention | EventMention
            if label.kind == EVENT:
                mention = EventMention(start, end, document.text[start:end])
                document.event_mentions.append(mention)
            else:
                mention = Mention(start, end, document.text[start:end], label.kind)  # type: ignore[arg-type]
                document.mentions.append(mention)
            _apply(label, mention)
            sheet.places[mention] = place


def _proposals(network: Network, sheet: Sheet, scores: np.ndarray) -> list[tuple[Place, Label]]:
    """The labels of each span's best reading. Of two overlapping mentions of a kind, the surer stays."""
    places = list(sheet.rows)
    own = scores[list(sheet.rows.values())]
    best = own.argmax(1).tolist()
    taken: dict[str, set[int]] = defaultdict(set)
    found = []
    for _, place, choice in sorted(zip((own[:, 0] - own.max(1)).tolist(), places, best, strict=True)):
        inside = range(place[0], place[1] + 1)
        reading = network.readings.choices[choice]
        labels = [
            x for x in reading if x.kind in network.inventory.nesting or taken[x.kind].isdisjoint(inside)
        ]
        for label in labels:
            taken[label.kind].update(inside)
            found.append((place, label))
    return sorted(found)


def _label_given(network: Network, sheet: Sheet, scores: np.ndarray) -> None:
    """Give a span's mentions of one kind the best reading that has as many of that kind, or at least one."""
    groups: dict[tuple[Place, str], list[Mention | EventMention]] = defaultdict(list)
    for mention, place in sheet.places.items():
        groups[place, label_of(mention).kind].append(mention)
    counts: dict[str, np.ndarray] = {}
    for (place, kind), mentions in groups.items():
        if kind not in counts:
            counts[kind] = np.array([sum(x.kind == kind for x in c) for c in network.readings.choices])
        fitting = counts[kind] == len(mentions)
        choice = np.where(
            fitting if fitting.any() else counts[kind] > 0, scores[sheet.rows[place]], -np.inf
        ).argmax()
        labels = [label for label in network.readings.choices[choice] if label.kind == kind]
        for mention, label in zip(mentions, cycle(sorted(labels, key=lambda label: label.subtype))):
            _apply(label, mention)


def _apply(label: Label, mention: Mention | EventMention) -> None:
    mention.type, mention.subtype = label.type or None, label.subtype or None
