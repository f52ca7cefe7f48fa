"""The functions that `import eventcoref` offers. Each does what the command of the same name does."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, overload

from eventcoref import formats
from eventcoref.archive.outputs import names_folder, refuse_input, write_files, write_one_file
from eventcoref.archive.rendering import SUFFIXES, Format, Rendered, format_for
from eventcoref.backends import load_model
from eventcoref.document import LANGUAGES, Document
from eventcoref.errors import UsageError
from eventcoref.given import Given
from eventcoref.progress import Progress, silent
from eventcoref.resolver import Resolver, Training, Workspace
from eventcoref.router import Router
from eventcoref.training import train_model, training_data

if TYPE_CHECKING:
    from eventcoref.experiments.crossval import CrossValidation
    from eventcoref.experiments.evaluation import Evaluation
    from eventcoref.scoring import Scores

PathLike = str | os.PathLike[str]
Labelled = PathLike | Document | Iterable[PathLike] | Iterable[Document]
Layers = str | Iterable[str] | None

_shared_router = cache(Router)


class Settings(TypedDict, total=False):
    """How to train: the command's options of the same names. `options` is its `--set`."""

    backend: str
    features: str
    analyzer: str
    preset: str | None
    encoder: str | None
    seed: int
    options: Mapping[str, Any]


@overload
def load(name: PathLike) -> Resolver: ...
@overload
def load(name: None = None) -> Router: ...
def load(name: PathLike | None = None) -> Resolver | Router:
    """Load "zh", "en", "zh-neural", "en-neural", or the model in a folder.

    With no name, the result takes both languages, and gives each text to the bundled model for its own.
    """
    return Router() if name is None else load_model(name)


def resolve(
    texts: Iterable[str | Document],
    *,
    given: Layers = None,
    threshold: float | None = None,
    explain: bool = False,
) -> list[Document]:
    """Resolve texts in either language with the bundled models. `load().pipe` does the same lazily."""
    if isinstance(texts, str | Document):
        raise UsageError("resolve takes many texts; for one, write resolve([text])[0] or load()(text)")
    return list(_shared_router().pipe(texts, given=given, threshold=threshold, explain=explain))


def read(
    paths: PathLike | Iterable[PathLike], *, text_field: str | None = None, date: str | None = None
) -> Iterator[Document]:
    """Stream the documents of files and folders, with any labels they have.

    `text_field` names the key or column with the text, and `date` is the day of texts that state none.
    """
    options = formats.ReadOptions(text_field=text_field, date=date)
    files = formats.find_inputs(_listed(paths))
    return (document for file in files for document in formats.read(file, options))


def write(documents: Document | Iterable[Document], path: PathLike, format: str | None = None) -> None:
    """Write documents to one file, or to a folder with a file for each, in the format of the path's suffix.

    A path with no suffix is a folder. Files are written whole or not at all, and never over the file that
    one of the documents was read from.
    """
    if format is not None and format not in SUFFIXES:
        raise UsageError(f"{format!r} is not a format; choose from {', '.join(SUFFIXES)}")
    chosen, target = Format(format or format_for(path)), Path(path)
    sources: list[Path] = []

    def rendered() -> Iterator[Rendered]:
        for document in [documents] if isinstance(documents, Document) else documents:
            if document.source and [Path(document.source)] != sources[-1:]:
                sources.append(Path(document.source))
                refuse_input(target, sources[-1:])
            yield chosen.render(document)

    if names_folder(path):
        write_files(list(rendered()), chosen, target, sources)
    else:
        write_one_file(rendered(), chosen, target, sources)


def train(
    corpus: Labelled,
    language: str,
    *,
    dev: Labelled | None = None,
    out: PathLike | None = None,
    given: Layers = None,
    jobs: int = 1,
    progress: Progress = silent,
    **settings: Unpack[Settings],
) -> Resolver:
    """Train a model on a corpus's training split, or on all of a corpus without splits.

    With `out`, the model is saved there, and the same call resumes a run that was interrupted. `given`
    names the layers that will be given when the model is used.
    """
    training = Training(language=language, given=Given.parse(given).layers, **settings)
    source = _listed(corpus)
    paths = [item for item in source if not isinstance(item, Document)]
    data = training_data(_corpus(source, language), None if dev is None else _corpus(dev, language), paths)
    workspace = Workspace(jobs=jobs, progress=progress)
    return train_model(data, training, workspace, None if out is None else Path(out))


def evaluate(
    corpus: Labelled,
    model: Resolver | PathLike | None = None,
    *,
    language: str | None = None,
    given: Layers = None,
    scoring: str = "kbp",
    threshold: float | None = None,
    progress: Progress = silent,
) -> "Evaluation":
    """Score a model on a corpus's test split, or on all of a corpus without one.

    With no `model`, the bundled one for the corpus's language is scored.
    """
    from eventcoref.experiments import evaluation

    resolver = model if model is None or isinstance(model, Resolver) else load_model(model)
    labelled = _corpus(corpus, resolver.language if resolver else language)
    return evaluation.evaluate(
        resolver, labelled, given=given, scoring=scoring, threshold=threshold, progress=progress
    )


def crossval(
    corpus: Labelled,
    language: str,
    *,
    folds: int | None = None,
    out: PathLike | None = None,
    given: Layers = None,
    train_given: Layers = None,
    scoring: str = "kbp",
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
    **settings: Unpack[Settings],
) -> "CrossValidation":
    """Train and score on a corpus's own folds, or on five made of all but its test split.

    `out` gets each fold's predictions, and lets a run that was interrupted resume.
    """
    from eventcoref.experiments.crossval import crossval as cross_validate

    layers = Given.parse(given)
    trained_on = layers if train_given is None else Given.parse(train_given)
    return cross_validate(
        _corpus(corpus, language),
        Training(language=language, given=trained_on.layers, **settings),
        folds=folds,
        given=layers,
        scoring=scoring,
        workspace=Workspace(folder=None if out is None else Path(out), jobs=jobs, progress=progress),
        scheduler=scheduler,
    )


def score(key: Labelled, response: Labelled, *, scoring: str = "kbp") -> "Scores":
    """Score the labels of a response against those of a key."""
    from eventcoref.experiments.file_scores import score_files
    from eventcoref.scoring import score as score_documents

    if isinstance(key, str | os.PathLike) and isinstance(response, str | os.PathLike):
        return score_files(key, response, scoring)
    return score_documents(_corpus(key, None).documents, _corpus(response, None).documents, scoring)


def _corpus(source: Labelled, language: str | None) -> formats.Corpus:
    items = _listed(source)
    if language not in (None, *LANGUAGES):
        raise UsageError(f"{language!r} is not a language; choose from {', '.join(LANGUAGES)}")
    if items and all(isinstance(item, Document) for item in items):
        return formats.Corpus(items)
    if not items or any(isinstance(item, Document) for item in items):
        raise UsageError("a corpus is a path, some paths or some documents")
    return formats.read_corpus(items, language)


def _listed(source: Labelled) -> list[Any]:
    return [source] if isinstance(source, str | os.PathLike | Document) else list(source)
