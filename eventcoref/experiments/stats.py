"""Lu and Ng's Table 2: the size of a corpus, and how ambiguous its triggers are."""

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence

from eventcoref.document import Document, Layer, chains_of
from eventcoref.experiments import published
from eventcoref.experiments.folds import layer_names, require_layers, shared_layers
from eventcoref.experiments.lexicon import Lexicon, Phrase, phrase
from eventcoref.experiments.report import Report
from eventcoref.experiments.tables import Cell, Table

_COUNTS = ("Documents", "Event mentions", "Event chains")
_ENTROPIES = [
    f"{what}, {of} mentions" for what in ("Subtype", "Anaphoricity") for of in ("gold", "candidate")
]


def stats(splits: Mapping[str, Sequence[Document]], *, on_ace: bool = False) -> Report:
    documents = [document for split in splits.values() for document in split]
    require_layers(documents, frozenset({Layer.TRIGGERS}), "stats")
    columns: dict[str, Sequence[Cell]] = {name: _figures(split) for name, split in splits.items()}
    if on_ace:
        columns |= {f"paper's {name}": figures for name, figures in published.LU_NG_STATS.items()}
    header = ["", *columns]
    rows = [list(row) for row in zip([*_COUNTS, *_ENTROPIES], *columns.values(), strict=True)]
    notes = ["Candidates are the gold mentions, and every other place where one of their triggers stands."]
    if missing := frozenset({Layer.SUBTYPES, Layer.CHAINS}) - shared_layers(documents):
        notes.append(f"Some figures are left out, as the corpus lacks {layer_names(missing)}.")
    tables = [
        Table("Size", header, rows[: len(_COUNTS)]),
        Table(
            "Mean entropy of a mention, in bits",
            header,
            rows[len(_COUNTS) :],
            notes,
            list(splits),
            dict.fromkeys(columns, 3),
        ),
    ]
    return Report("Corpus statistics, after Lu and Ng (2021)", tables)


def _figures(documents: Sequence[Document]) -> list[Cell]:
    chains = [chain for document in documents for chain in chains_of(document.event_mentions)]
    subtypes = [(phrase(mention.text), mention.subtype) for chain in chains for mention in chain]
    anaphoric = [(phrase(m.text), place > 0) for chain in chains for place, m in enumerate(chain)]
    lexicon = Lexicon(trigger for trigger, _ in subtypes)
    others = []
    for document in documents:
        taken = {offset for mention in document.event_mentions for offset in range(*mention.span)}
        others += [found for span, found in lexicon.find(document) if taken.isdisjoint(range(*span))]
    layers = shared_layers(documents)
    figures: list[Cell] = [len(documents), len(subtypes), len(chains) if Layer.CHAINS in layers else None]
    for layer, gold, otherwise in ((Layer.SUBTYPES, subtypes, None), (Layer.CHAINS, anaphoric, False)):
        candidates = [*gold, *((found, otherwise) for found in others)]
        figures += [_mean_entropy(labels) if layer in layers else None for labels in (gold, candidates)]
    return figures


def _mean_entropy(labelled: Sequence[tuple[Phrase, Hashable]]) -> float | None:
    """The mean, over mentions, of the entropy of the labels that a mention's trigger has."""
    uses = Counter(trigger for trigger, _ in labelled)
    bits = sum(n * math.log2(uses[trigger] / n) for (trigger, _), n in Counter(labelled).items())
    return bits / len(labelled) if labelled else None
