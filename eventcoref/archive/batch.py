"""Take many files through reading, resolving and rendering, in order and in bounded memory.

The input is cut into tasks of about equal size, which span small files and divide large ones. A task runs
the same in this process, in a local worker or on a cluster, so the output never depends on where it ran.
"""

import gc
import os
import threading
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from eventcoref.archive.rendering import Format, Rendered
from eventcoref.document import LANGUAGES, Document
from eventcoref.errors import EventcorefError, InputError, ModelError
from eventcoref.formats import ReadOptions, Report, read, read_corpus
from eventcoref.given import Given
from eventcoref.learning.bundle import MANIFEST, bundled_folder, find_bundle
from eventcoref.parallel import ordered_map
from eventcoref.stamps import digest, stamp_of_files
from eventcoref.version import VERSION

if TYPE_CHECKING:
    from eventcoref.resolver import BaseResolver

TASK_BYTES = 80_000  # of UTF-8, which costs about the same time a byte in either language
RECORD_BYTES = 200  # what a record costs besides its text
TASKS_WORTH_WORKERS = 6  # fewer are done before a worker has started

# A resolver's caches are not made for threads, which a Dask worker may have.
_ONE_TASK_AT_A_TIME = threading.Lock()


@dataclass(frozen=True, kw_only=True)
class Resolving:
    """The model and its settings."""

    model: str | None  # None: the bundled model for each document's language
    model_stamp: str
    given: Given
    threshold: float | None
    explain: bool


@dataclass(frozen=True, kw_only=True)
class Job:
    """Everything that decides a document's output, the document aside."""

    format: Format
    options: ReadOptions
    language: str | None = None
    resolving: Resolving | None = None  # None keeps the input's labels
    key: Path | None = None  # labels to compare with
    key_stamp: str = ""

    @property
    def stamp(self) -> str:
        given = sorted(self.resolving.given.layers) if self.resolving else None
        settings = {**vars(self.resolving), "given": given, "model": None} if self.resolving else None
        return digest(VERSION, self.format, self.options, self.language, settings, self.key_stamp)


@dataclass(frozen=True, slots=True)
class Input:
    path: Path
    done: int = 0  # records that an earlier run has dealt with


@dataclass(slots=True)
class Result:
    """What became of some consecutive records of one file: one outcome for each."""

    path: Path
    outcomes: list[Rendered | InputError]
    report: Report
    last: bool


@dataclass(slots=True)
class _Piece:
    path: Path
    records: list[Document | InputError] | None  # None: a whole file, which the worker reads
    size: int
    report: Report = field(default_factory=Report)
    last: bool = True


def run_job(
    job: Job, inputs: Iterable[Input], *, jobs: int = 1, scheduler: str | None = None
) -> Generator[Result, None, None]:
    """Yield results in the order of the input. A bad file or record is an outcome, not an exception."""
    # A cluster's workers may not see the input files.
    pieces = (piece for each in inputs for piece in _pieces(each, job.options, read_here=bool(scheduler)))
    tasks = _tasks(pieces)
    first = list(islice(tasks, TASKS_WORTH_WORKERS if jobs > 1 else 0))
    jobs = jobs if len(first) == TASKS_WORTH_WORKERS else 1
    for results in ordered_map(partial(_work, job), chain(first, tasks), jobs=jobs, scheduler=scheduler):
        yield from results


def stamp_of_model(model: str | None) -> str:
    """Changes whenever the model does, since a manifest holds the checksum of each file."""
    folders = [bundled_folder() / code for code in LANGUAGES] if model is None else [find_bundle(model)]
    return digest(*(path.read_bytes() for folder in folders if (path := folder / MANIFEST).is_file()))


def _pieces(source: Input, options: ReadOptions, *, read_here: bool) -> Iterator[_Piece]:
    path = source.path
    size = path.stat().st_size if str(path) != "-" and os.path.isfile(path) else None  # noqa: PTH113
    whole = size is not None and (size <= TASK_BYTES or path.suffix.lower() in (".html", ".htm"))
    if size is not None and whole and not (read_here or source.done or path.suffix.lower() == ".gz"):
        yield _Piece(path, None, size + RECORD_BYTES)
        return
    report = Report()
    records: list[Document | InputError] = []
    size = 0
    for record in islice(_records(path, options, report), source.done, None):
        if size >= TASK_BYTES:
            yield _Piece(path, records, size, last=False)
            records, size = [], 0
        records.append(record)
        size += RECORD_BYTES + (
            len(record.text.encode(errors="replace")) if isinstance(record, Document) else 0
        )
    yield _Piece(path, records, size + RECORD_BYTES, report)


def _records(path: Path, options: ReadOptions, report: Report) -> Iterator[Document | InputError]:
    """A file's documents, with an error in the place of each that cannot be read."""
    errors: list[InputError] = []
    try:
        # A bare copy of an error lets go of the reader's frames.
        for document in read(path, options, report, lambda error: errors.append(InputError(str(error)))):
            yield from errors
            errors.clear()
            yield document
    except InputError as error:
        errors.append(InputError(str(error)))
    yield from errors


def _tasks(pieces: Iterable[_Piece]) -> Iterator[list[_Piece]]:
    task: list[_Piece] = []
    size = 0
    for piece in pieces:
        task.append(piece)
        size += piece.size
        if size >= TASK_BYTES:
            yield task
            task, size = [], 0
    if task:
        yield task


def _work(job: Job, task: list[_Piece]) -> list[Result]:
    with _ONE_TASK_AT_A_TIME:
        admitted = []
        for piece in task:
            records = (
                _records(piece.path, job.options, piece.report) if piece.records is None else piece.records
            )
            admitted.append([_admit(job, record) for record in records])
        documents = [record for records in admitted for record in records if isinstance(record, Document)]
        rendered = iter(_outcomes(job, documents))
    return [
        Result(
            piece.path,
            [next(rendered) if isinstance(record, Document) else record for record in records],
            piece.report,
            piece.last,
        )
        for piece, records in zip(task, admitted, strict=True)
    ]


def _admit(job: Job, record: Document | InputError) -> Document | InputError:
    if isinstance(record, InputError):
        return record
    try:
        if job.language:
            from eventcoref.router import stated_as

            record = stated_as(record, job.language)
        if job.resolving:
            job.resolving.given.check(record)
            record = _resolver(job.resolving.model, job.resolving.model_stamp).admit(record)
    except InputError as error:
        return InputError(str(error))
    return record


def _outcomes(job: Job, documents: list[Document]) -> list[Rendered | InputError]:
    """Resolve and render documents together. If that fails, find the one to blame, so as to lose no other."""
    try:
        return [job.format.render(document, _key_for(job, document)) for document in _resolve(job, documents)]
    except Exception as error:
        if isinstance(error, EventcorefError) and not isinstance(error, InputError):
            raise
        if len(documents) > 1:
            return [outcome for document in documents for outcome in _outcomes(job, [document])]
        if isinstance(error, InputError):
            return [InputError(str(error))]
        return [InputError(f"{documents[0].name}: met a fault in eventcoref ({error!r}); please report it")]


def _resolve(job: Job, documents: list[Document]) -> Iterable[Document]:
    if job.resolving is None or not documents:
        return documents
    how = job.resolving
    resolver = _resolver(how.model, how.model_stamp)
    return resolver.pipe(documents, given=how.given, threshold=how.threshold, explain=how.explain)


@lru_cache(maxsize=2)
def _resolver(model: str | None, stamp: str) -> "BaseResolver":
    """Load a model once in each process."""
    # Resolving makes many short-lived objects and hardly a cycle; collecting as usual takes 6% of the time.
    gc.set_threshold(100_000)
    from eventcoref.backends import load_model
    from eventcoref.router import Router

    if stamp_of_model(model) != stamp:
        raise ModelError(
            f"{model or 'the bundled model'}: differs from the one that the run began with; "
            "give every worker the same model, and leave it as it is during a run"
        )
    return Router() if model is None else load_model(model)


def _key_for(job: Job, document: Document) -> Document | None:
    if job.key is None:
        return None
    key = _keys(job.key, job.key_stamp).get(document.text)
    if key is None:
        raise InputError(f"{document.name}: has no document with the same text in the key {job.key}")
    return key


@lru_cache(maxsize=1)
def _keys(path: Path, stamp: str) -> dict[str, Document]:
    return {document.text: document for document in read_corpus(path).documents}


def stamp_of_key(path: Path) -> str:
    """Changes whenever the key does. A key that cannot be read is refused here, before any work."""
    stamp = stamp_of_files(sorted(path.rglob("*")) if path.is_dir() else [path])
    _keys(path.absolute(), stamp)
    return stamp
