"""The CRF finds only heads. A counted noun also gets an extent, as "four people" says more than "people"."""

import numpy as np

from eventcoref.classical.batch import Batch
from eventcoref.learning.features import code

_REACH = 3  # tokens from the number to the head


def add_extents(batch: Batch) -> None:
    mentions = batch.mentions
    number = np.where(
        batch.marks("number")[mentions.first], mentions.first, mentions.column("previous_number").head
    )
    near = (number >= 0) & (mentions.first - number <= _REACH) & (batch.starts[number] < mentions.starts)
    in_time = batch.tokens("entity")[number] == code("time")
    rows = np.flatnonzero(near & ~in_time & (mentions.form == code("NOM")))
    rows = rows[[_only_modifiers(batch, number[row] + 1, mentions.first[row]) for row in rows]]
    rows = rows[np.argsort(number[rows], kind="stable")]
    found = batch.restore(batch.starts[number[rows]], mentions.ends[rows])
    for row, (_, start, end) in zip(rows.tolist(), found, strict=True):
        mentions.items[row].extent = start, end


def _only_modifiers(batch: Batch, first: int, after: int) -> bool:
    return all(part in ("ADJ", "NOUN", "PROPN", "NUM") for part in batch.parts[first:after])
