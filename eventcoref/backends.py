"""Train or load a model, whichever backend it belongs to."""

from collections.abc import Sequence
from os import PathLike

from eventcoref.document import LANGUAGES, Document, Layer
from eventcoref.errors import InputError, MissingExtraError, UsageError
from eventcoref.language.detection import require_language
from eventcoref.learning.bundle import MANIFEST, damaged, find_bundle, read_manifest
from eventcoref.resolver import Resolver, Training, Workspace, require_text

BACKENDS = ("classical", "neural")
MIN_TRAINING_DOCUMENTS = 4


def backend_class(name: str) -> type[Resolver]:
    """Import a backend only when it is asked for."""
    if name == "classical":
        from eventcoref.classical.resolver import ClassicalResolver

        return ClassicalResolver
    if name != "neural":
        raise UsageError(f"{name!r} is not a backend; choose from {', '.join(BACKENDS)}")
    try:
        from eventcoref.neural.resolver import NeuralResolver
    except ModuleNotFoundError as error:
        raise MissingExtraError("the neural backend", "neural") from error
    return NeuralResolver


def load_model(name: str | PathLike[str]) -> Resolver:
    """Load a bundled model by name, or a trained one from its folder."""
    folder = find_bundle(name)
    manifest = read_manifest(folder)
    try:
        return backend_class(manifest.backend).read(folder, manifest)
    except (KeyError, TypeError, FileNotFoundError, UsageError) as error:
        # The other files have passed their checksums.
        raise damaged(folder, MANIFEST) from error


def fit_model(
    train: Sequence[Document], dev: Sequence[Document], training: Training, workspace: Workspace
) -> Resolver:
    """Train a model, after checking that the documents can teach it something."""
    if training.language not in LANGUAGES:
        raise UsageError(f"{training.language!r} is not a language; choose from {', '.join(LANGUAGES)}")
    backend = backend_class(training.backend)
    with_events = sum(Layer.TRIGGERS in doc.layers and bool(doc.event_mentions) for doc in train)
    if with_events < MIN_TRAINING_DOCUMENTS:
        raise InputError(
            f"training needs at least {MIN_TRAINING_DOCUMENTS} documents with labelled events, "
            f"and the corpus has {with_events}; add more documents"
        )
    for document in (*train, *dev):
        require_text(document)
        require_language(document, training.language)
    return backend.fit(train, dev, training, workspace)
