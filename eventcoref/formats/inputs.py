"""Find input files, and read each with the module for its format."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from eventcoref.document import MAX_CHARACTERS, Document
from eventcoref.errors import InputError
from eventcoref.formats import kbp_types
from eventcoref.formats.ace_layout import wanted_folders
from eventcoref.formats.corpus_layout import is_beside_documents
from eventcoref.formats.registry import choose_reader, readers_for
from eventcoref.formats.report import Report
from eventcoref.formats.source import STDIN, ReadOptions, Source, open_source

PathLike = str | os.PathLike[str]

_SIDECAR = re.compile(
    r"\.|~\$|__MACOSX$|(?i:(readme|licen[cs]e)(\.\w+)?$|sources\.tsv$|.*\.(ag\.xml|tab|dtd)$)"
)
_BINARY_KINDS = {
    "%PDF-": "a PDF file",
    "PK\x03\x04": "a zip archive or an Office file",
    "\xd0\xcf\x11\xe0": "an Office file",
    "{\\rtf": "an RTF file",
}


def read(
    path: PathLike,
    options: ReadOptions | None = None,
    report: Report | None = None,
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[Document]:
    """Stream the documents of one file, or of standard input for "-".

    `report` counts repairs and drops. With `on_error`, a bad record is handed to it and the rest are still
    read; a fault of the whole file always raises `InputError`.
    """
    with open_source(os.fspath(path), options, report, on_error) as source:
        yield from read_source(source)


def read_source(source: Source) -> Iterator[Document]:
    opening = source.opening
    for magic, kind in _BINARY_KINDS.items():
        if opening.startswith(magic):
            raise source.error(f"is {kind}; save its text as .txt, .html or .csv")
    default = "table" if source.options.text_field else "plain"
    for document in choose_reader(source.path.name if source.path else "", opening, default).module.read(
        source
    ):
        document.id = document.id or source.stem
        document.source = document.source or source.name
        document.date = document.date or source.options.date
        if source.options.types:
            kbp_types.keep(document, source.options.types, source.report)
        if len(document.text) > MAX_CHARACTERS:
            cause = f"is over {MAX_CHARACTERS:,} characters; split it into articles"
            source.reject(InputError(f"{document.name}: {cause}"))
        else:
            yield document


def find_inputs(
    paths: Iterable[PathLike], language: str | None = None, report: Report | None = None
) -> list[Path]:
    """The files to read, each once. A file of labels stands for the text file that it comes with.

    A folder gives its files of known formats, at any depth and in order of name; with `language`, a folder
    that has one subfolder for each language gives only that one. Other paths are passed on, existing or not.
    `report` counts the files of unknown formats that a folder held.
    """
    found: list[Path] = []
    for path in map(Path, paths):
        if str(path) == STDIN or not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
            found.append(path)
        elif files := list(_walk(path, language, Report() if report is None else report)):
            found += files
        else:
            raise InputError(f"{path}: holds no file of a known format, such as .txt, .xml, .jsonl or .csv")
    seen = {os.path.realpath(companion) for path in found for companion in companions(path)}
    inputs = []
    for path in found:
        if (real := os.path.realpath(path)) not in seen:
            seen.add(real)
            inputs.append(path)
    return inputs


def companions(path: Path) -> list[Path]:
    """The other files that reading this one opens."""
    reader = next((reader for reader in readers_for(path.name) if not reader.marker), None)
    if reader is None or not reader.labelled:
        return []
    return list(getattr(reader.module, "companions", lambda _: ())(path))


def _walk(root: Path, language: str | None, report: Report) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise InputError(f"{error.filename}: {str(error.strerror).lower()}")

    visited = set()
    for folder, subfolders, names in os.walk(root, onerror=fail, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = wanted_folders(Path(folder), _content(folder, subfolders), language)
        for name in _content(folder, names):
            if readers_for(name):
                yield Path(folder, name)
            else:
                report.add("files of unknown format in a folder left out")


def _content(folder: str, names: list[str]) -> list[str]:
    return sorted(n for n in names if not _SIDECAR.match(n) and not is_beside_documents(Path(folder, n)))
