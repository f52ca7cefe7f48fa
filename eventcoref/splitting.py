"""Divide documents into parts, keeping the reports of one story together."""

import random
from collections.abc import Sequence

from eventcoref.document import Document


def assign_parts(documents: Sequence[Document], parts: int, seed: int) -> list[int]:
    """Give each document a part from 0 to `parts - 1`, so that the parts are about equal in number.

    With fewer stories than parts, the stories are broken up.
    """
    stories: dict[str | int, list[int]] = {}
    for index, document in enumerate(documents):
        stories.setdefault(document.story or index, []).append(index)
    groups = list(stories.values()) if len(stories) >= parts else [[i] for i in range(len(documents))]
    random.Random(seed).shuffle(groups)
    sizes, assigned = [0] * parts, [0] * len(documents)
    for group in sorted(groups, key=len, reverse=True):
        part = sizes.index(min(sizes))
        sizes[part] += len(group)
        for index in group:
            assigned[index] = part
    return assigned


def hold_out(documents: Sequence[Document], seed: int) -> tuple[list[Document], list[Document]]:
    """Split off about a tenth of the documents for tuning."""
    parts = assign_parts(documents, min(10, len(documents)), seed)
    held = max(parts)  # the largest stories go to the first parts
    pairs = list(zip(documents, parts, strict=True))
    return [doc for doc, part in pairs if part != held], [doc for doc, part in pairs if part == held]
