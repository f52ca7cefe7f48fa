"""Decide which documents train a model and which test it."""

from collections.abc import Sequence
from dataclasses import dataclass

from eventcoref.document import Document, Layer
from eventcoref.errors import InputError, UsageError
from eventcoref.formats import Corpus
from eventcoref.splitting import assign_parts

FOLDS = 5


@dataclass(frozen=True)
class Fold:
    """With no `dev`, a backend holds out part of `train`."""

    train: Sequence[Document]
    dev: Sequence[Document]
    test: Sequence[Document]


def make_folds(
    corpus: Corpus,
    count: int | None = None,
    *,
    seed: int = 0,
    extra: Sequence[Document] = (),
    dev: Sequence[Document] = (),
) -> list[Fold]:
    """The corpus's given folds, or folds of everything but its test split. `extra` is only trained on."""
    if count is not None and count < 2:
        raise UsageError(f"cross-validation needs at least 2 folds, not {count}")
    if corpus.folds and count in (None, len(corpus.folds)):
        pool, tests = corpus.documents, corpus.folds
    else:
        count = count or FOLDS
        pool = apart(corpus.documents, [*corpus.splits.get("test", ()), *dev])
        if len(pool) < count:
            raise InputError(
                f"{count} folds need at least {count} documents outside the test split, and the corpus has "
                f"{len(pool)}; add documents, or use fewer folds"
            )
        parts = assign_parts(pool, count, seed)
        tests = [[doc for doc, part in zip(pool, parts, strict=True) if part == n] for n in range(count)]
    return [_fold(pool, extra, dev, test) for test in tests]


def fixed_split(
    corpus: Corpus, test: Sequence[Document], *, extra: Sequence[Document] = (), dev: Sequence[Document] = ()
) -> Fold:
    """Test on the given documents, and train on whatever in the corpus is not for tuning or testing."""
    pool = apart(corpus.documents, corpus.splits.get("test", ()))
    return _fold(pool, extra, dev or corpus.splits.get("dev", ()), test)


def held_out(corpus: Corpus) -> list[Document]:
    """The documents on which a trained model is scored: the corpus's test split, or else all of it."""
    return corpus.splits.get("test") or corpus.documents


def apart(documents: Sequence[Document], others: Sequence[Document]) -> list[Document]:
    """The documents whose text none of the others has."""
    texts = {other.text for other in others}
    return [document for document in documents if document.text not in texts]


def shared_layers(documents: Sequence[Document]) -> frozenset[Layer]:
    return frozenset(Layer).intersection(*(document.layers for document in documents))


def require_layers(documents: Sequence[Document], layers: frozenset[Layer], purpose: str) -> None:
    for document in documents:
        if missing := layers - document.layers:
            raise InputError(
                f"{purpose} needs labels for {layer_names(missing)}, which {document.name} lacks; "
                "use a corpus that has them"
            )


def layer_names(layers: frozenset[Layer]) -> str:
    return ", ".join(layer for layer in Layer if layer in layers)


def _fold(
    pool: Sequence[Document], extra: Sequence[Document], dev: Sequence[Document], test: Sequence[Document]
) -> Fold:
    stories = {document.story for document in test} - {None}
    unrelated = [document for document in apart(extra, pool) if document.story not in stories]
    return Fold(apart([*pool, *unrelated], [*test, *dev]), apart(dev, test), test)
