"""What the formats of labelled corpora share: triggers in pieces, chains given as links, and splits."""

import re
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeVar

from eventcoref.document import MAX_CHARACTERS, Document, EventMention, Span

Node = TypeVar("Node", bound=Hashable)

_PIECES = re.compile(r"[0-9]{1,9}[, ][0-9]{1,9}(;[0-9]{1,9}[, ][0-9]{1,9})*")


def event_mention(text: str, pieces: Sequence[Span], **labels: Any) -> EventMention:
    """The mention whose trigger is these pieces of the text, which must be in order."""
    start, end = pieces[0][0], pieces[-1][1]
    return EventMention(
        start, end, text[start:end], pieces=tuple(pieces) if len(pieces) > 1 else (), **labels
    )


def parse_pieces(written: str) -> list[Span] | None:
    """Read "3,8;12,14" or "3 8;12 14". None unless the pieces are apart, not empty, and within the limit."""
    if not _PIECES.fullmatch(written):
        return None
    numbers = [int(number) for number in re.split("[,; ]", written)]
    pieces = sorted(zip(numbers[::2], numbers[1::2], strict=True))
    edges = [edge for piece in pieces for edge in piece]
    is_sound = edges == sorted(edges) and all(start < end for start, end in pieces)
    return pieces if is_sound and edges[-1] <= MAX_CHARACTERS else None


def format_pieces(mention: EventMention) -> str:
    return ";".join(f"{start},{end}" for start, end in mention.pieces or [mention.span])


def blank_text(claims: Iterable[tuple[int, int, str]]) -> str:
    """A stand-in for a text that a file of labels lacks: spaces, with each span's words put back."""
    pieces, length = [], 0
    for start, end, words in sorted(claims):
        if end > length:
            fitted = words.ljust(end - start)[: end - start]
            pieces.append(" " * (start - length) + fitted[max(0, length - start) :])
            length = end
    return "".join(pieces)


def chain_heads(links: Iterable[tuple[Node, Node]]) -> dict[Node, Node]:
    """For each linked node, the one node that stands for all that it is linked with."""
    parents: dict[Node, Node] = {}

    def head(node: Node) -> Node:
        while (parent := parents.setdefault(node, node)) != node:
            parents[node] = parents[parent]
            node = parents[node]
        return node

    for first, second in links:
        parents[head(second)] = head(first)
    return {node: head(node) for node in parents}


def scored_chains(document: Document) -> list[list[EventMention]]:
    """The chains within the labelled regions, for the scorers' formats, which can't state regions."""
    chains = ([m for m in event.mentions if document.is_labelled(*m.span)] for event in document.events)
    return [chain for chain in chains if chain]


def divided(documents: list[Document], splits: list[str | None]) -> dict[str, list[Document]]:
    """Documents by split, with "train" for None. A part of a corpus that lies in one split has no splits."""
    parts: dict[str, list[Document]] = {"train": [], "dev": [], "test": []}
    for document, split in zip(documents, splits, strict=True):
        parts[split or "train"].append(document)
    filled = {split: part for split, part in parts.items() if part}
    return filled if len(filled) > 1 else {}
