"""The interface that both backends share: fit documents, resolve documents, save and load."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

from eventcoref.document import MAX_CHARACTERS, Document, Layer
from eventcoref.errors import InputError, UsageError
from eventcoref.given import Draft, Given
from eventcoref.language.detection import require_language
from eventcoref.learning.bundle import Manifest, writing_bundle
from eventcoref.progress import Progress, silent

BATCH_CHARACTERS = 50_000


@dataclass(frozen=True, kw_only=True)
class Training:
    """Everything that decides what is trained, the documents aside."""

    language: str
    backend: str = "classical"
    features: str = "extended"  # classical: a set in features/
    analyzer: str = "builtin"  # classical: builtin or stanza
    preset: str | None = None  # neural
    encoder: str | None = None  # neural: a hub name or a folder
    seed: int = 0
    # Later stages train on the labels of these layers, and on out-of-fold predictions of the others.
    given: frozenset[Layer] = frozenset()
    without: frozenset[str] = frozenset()  # groups of linking features to leave out
    options: Mapping[str, Any] = field(default_factory=dict)  # a backend's own settings


@dataclass(frozen=True, kw_only=True)
class Workspace:
    """Where and how training runs. Nothing here changes the model."""

    folder: Path | None = None  # keeps finished work, so that another run resumes or reuses it
    jobs: int = 1
    progress: Progress = silent


@dataclass(frozen=True, kw_only=True)
class Decoding:
    """How links are chosen and reported."""

    threshold: float | None = None  # the probability that a link needs; None: the model's own
    explain: bool = False  # fill each linked mention's `reasons`

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise UsageError(f"the threshold is a probability from 0 to 1, not {self.threshold}")


class BaseResolver(ABC):
    """How texts are handed over, whether to one model or to one for each language."""

    def __call__(
        self,
        text: str | Document,
        *,
        given: str | Iterable[str] | Given | None = None,
        threshold: float | None = None,
        explain: bool = False,
    ) -> Document:
        """Resolve one text or document. See `pipe`."""
        return next(self.pipe([text], given=given, threshold=threshold, explain=explain))

    def pipe(
        self,
        texts: Iterable[str | Document],
        *,
        given: str | Iterable[str] | Given | None = None,
        threshold: float | None = None,
        explain: bool = False,
    ) -> Iterator[Document]:
        """Resolve texts lazily and in order, leaving the input documents as they are.

        `given` names the layers to take from the input, whose labels are otherwise ignored. `threshold`
        is the probability that a link needs. `explain` records why each link was made.
        """
        layers, decoding = Given.parse(given), Decoding(threshold=threshold, explain=explain)
        for batch in batches(texts):
            yield from self.resolve_batch([self.admit(document) for document in batch], layers, decoding)

    @abstractmethod
    def admit(self, document: Document) -> Document:
        """The document with its language filled in, unless it cannot be resolved."""

    @abstractmethod
    def resolve_batch(
        self, documents: list[Document], given: Given, decoding: Decoding
    ) -> Iterator[Document]:
        """Resolve admitted documents together, and yield them in order."""


class Resolver(BaseResolver):
    """A trained model: call it on one text, or `pipe` many through it."""

    manifest: Manifest

    @classmethod
    def uses_gpu(cls) -> bool:
        """Whether this backend would train on a GPU here."""
        return False

    @classmethod
    @abstractmethod
    def fit(
        cls, train: Sequence[Document], dev: Sequence[Document], training: Training, workspace: Workspace
    ) -> Self:
        """Learn every layer that the documents have. With no `dev`, hold out part of `train` for tuning."""

    @classmethod
    @abstractmethod
    def read(cls, folder: Path, manifest: Manifest) -> Self:
        """Load the model in a folder whose manifest has been checked."""

    @abstractmethod
    def write(self, folder: Path) -> None:
        """Write the model's files, the manifest aside, into an empty folder."""

    @abstractmethod
    def complete(self, drafts: Sequence[Draft], decoding: Decoding) -> None:
        """Predict and settle each layer of a batch of drafts. No draft's result may depend on another."""

    @property
    def language(self) -> str:
        return self.manifest.language

    def resolve_batch(
        self, documents: list[Document], given: Given, decoding: Decoding
    ) -> Iterator[Document]:
        drafts = [Draft(document, given) for document in documents]
        self.complete(drafts, decoding)
        return (draft.finish() for draft in drafts)

    def admit(self, document: Document) -> Document:
        """Refuse a document that is too long or in another language. A stated language is believed."""
        if len(document.text) > MAX_CHARACTERS:
            raise InputError(
                f"{document.name}: is over {MAX_CHARACTERS:,} characters; split it into articles"
            )
        require_text(document)
        require_language(document, self.language)
        return document if document.language else replace(document, language=self.language)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the model to a folder, whole or not at all."""
        with writing_bundle(Path(folder), self.manifest) as scratch:
            self.write(scratch)


def require_text(document: Document) -> None:
    """Refuse labels that came without their text, as in a TBF file, and so are good only for scoring."""
    if document.prose == () and document.event_mentions:
        raise InputError(f"{document.name}: holds labels but no text, so it can only be scored or converted")


def batches(texts: Iterable[str | Document], characters: int = BATCH_CHARACTERS) -> Iterator[list[Document]]:
    """Gather texts into lists of documents of about the given size."""
    if isinstance(texts, str | Document):
        raise UsageError("pipe takes many texts; for one, call the resolver itself")
    batch: list[Document] = []
    size = 0
    for text in texts:
        if not isinstance(text, str | Document):
            raise UsageError(f"expected a str or a Document, not {type(text).__name__}")
        batch.append(Document(text) if isinstance(text, str) else text)
        size += len(batch[-1].text) + 100  # empty documents must fill a batch too
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
