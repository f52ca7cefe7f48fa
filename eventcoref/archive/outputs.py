"""Write the results of a batch to a stream or to files. `output_folder` adds resuming."""

import gzip
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from itertools import chain, islice
from pathlib import Path

from eventcoref.archive.rendering import Format, Rendered
from eventcoref.atomic import write_file, writing
from eventcoref.errors import UsageError
from eventcoref.formats import companions
from eventcoref.formats.registry import stem
from eventcoref.formats.source import read_text

MAX_NAME_BYTES = 200
_UNFIT_FOR_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.')


def safe_stem(wanted: str) -> str:
    """A document's id as a file name that stays inside its folder, on any system."""
    encoded = _UNFIT_FOR_NAME.sub("_", wanted).encode(errors="backslashreplace").replace(b"\\", b"_")
    return encoded[:MAX_NAME_BYTES].decode(errors="ignore") or "document"


def names_folder(path: str | os.PathLike[str]) -> bool:
    """Whether an output path is a folder's: it is one, ends in a slash, or is new and has no suffix."""
    place = Path(path)
    return place.is_dir() or os.fspath(path).endswith(("/", os.sep)) or not (place.exists() or place.suffix)


def file_content(documents: Iterable[Rendered], format_: Format) -> Iterator[bytes]:
    """The pieces of one file that holds the documents. Nothing comes before the first document is ready."""
    documents = iter(documents)
    first = _opening(documents, format_)
    yield format_.head
    yield from (document.content for document in chain(first, documents))
    yield format_.tail


def write_one_file(
    documents: Iterable[Rendered], format_: Format, path: Path, inputs: Sequence[Path] = ()
) -> None:
    """Write a file whole or not at all, and never over one of the `inputs`. A name in .gz is compressed."""
    refuse_input(path, inputs)
    with writing(path) as file:
        documents = iter(documents)
        first = _opening(documents, format_)
        text = first[0].text if first and (path.is_file() or not path.exists()) else None
        text_file = path.with_name(f"{stem(path.name)}{format_.text_suffix}")
        if text is not None and _is_input(text_file, inputs):
            if text_file.suffix == ".txt" and read_text(text_file).encode() != text:
                refuse_input(text_file, inputs)  # it holds markup, which the offsets don't count
            text = None  # the labels were read off that very text
        if text is not None:
            _refuse_other_text(text_file, text, path)
        zipped = path.suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", 6, file, mtime=0) if zipped else nullcontext(file) as stream:
            stream.writelines(file_content(chain(first, documents), format_))
        if text is not None:
            write_file(text_file, text)


def write_files(documents: Sequence[Rendered], format_: Format, folder: Path, inputs: Sequence[Path]) -> None:
    """Write each document under its id. Where ids repeat, the later ones get a number."""
    files: dict[Path, bytes] = {}
    texts: list[tuple[Path, bytes, Path]] = []
    taken: set[str] = set()
    numbers: Counter[str] = Counter()
    for document in documents:
        name = wanted = safe_stem(document.id)
        while name.casefold() in taken:
            numbers[wanted] += 1
            name = f"{wanted}-{numbers[wanted] + 1}"
        taken.add(name.casefold())
        if document.text is not None:
            texts.append(
                (folder / f"{name}{format_.text_suffix}", document.text, folder / f"{name}{format_.suffix}")
            )
        files |= {folder / f"{name}{suffix}": content for suffix, content in format_.files(document).items()}
    sources = set(_identities(inputs))
    for path in files:
        if not sources.isdisjoint(_identities([path])):
            refuse_input(path, inputs)
    for text in texts:
        _refuse_other_text(*text)
    for path, content in files.items():
        write_file(path, content)


def refuse_input(path: Path, inputs: Iterable[Path]) -> None:
    if _is_input(path, inputs):
        raise UsageError(f"{path}: is an input, and would be overwritten; write somewhere else")


def _refuse_other_text(text_file: Path, text: bytes, labels: Path) -> None:
    """The user named only the labels' file, so the text beside it is replaced only as half of a pair."""
    if text_file.is_file() and not labels.exists() and text_file.read_bytes() != text:
        raise UsageError(
            f"{text_file}: would be overwritten by the text of {labels.name}; write somewhere else"
        )


def _is_input(path: Path, inputs: Iterable[Path]) -> bool:
    """Whether reading the inputs opens this file, under any name."""
    return path.is_file() and ((state := path.stat()).st_dev, state.st_ino) in _identities(inputs)


def _identities(inputs: Iterable[Path]) -> Iterator[tuple[int, int]]:
    for source in inputs:
        with suppress(OSError):  # reading it will name the cause
            for file in (source, *companions(source)):
                state = os.fstat(0) if str(file) == "-" else file.stat()
                yield state.st_dev, state.st_ino


def _opening(documents: Iterator[Rendered], format_: Format) -> list[Rendered]:
    first = list(islice(documents, 2 if format_.single else 1))
    if len(first) > 1:
        raise UsageError(f"{format_.name} holds one document a file; write several to a folder, such as out/")
    return first
