"""Read labelled documents from files and folders into one corpus, with its own splits if it has any."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from eventcoref.document import LANGUAGES, Document
from eventcoref.errors import InputError
from eventcoref.formats.inputs import PathLike, find_inputs, read_source
from eventcoref.formats.registry import Reader, choose_reader, readers_for, stem
from eventcoref.formats.repeats import absorb
from eventcoref.formats.report import Report
from eventcoref.formats.source import ReadOptions, Source, open_source

STARTER = "starter"
_SPLIT_NAMES = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_SPLIT_NAMES |= dict.fromkeys(("dev", "devel", "development", "val", "valid", "validation"), "dev")


@dataclass
class Corpus:
    """Labelled documents. `splits` and `folds` hold the same objects as `documents`."""

    documents: list[Document] = field(default_factory=list)
    splits: dict[str, list[Document]] = field(default_factory=dict)  # its own train, dev and test, if any
    folds: list[list[Document]] | None = None  # its own test folds, if any
    report: Report = field(default_factory=Report)
    name: str | None = None  # "ace2005" where the standard lists of that corpus apply
    missing: list[str] = field(default_factory=list)  # ids that its standard lists have and it lacks


def read_corpus(
    paths: PathLike | Iterable[PathLike], language: str | None = None, options: ReadOptions | None = None
) -> Corpus:
    """Read every labelled document under the paths; "starter" names the corpus that comes with eventcoref.

    `language` chooses among folders or files for several languages. When only some paths have splits, the
    documents of the others join "train". A document that comes twice is kept once.
    """
    corpus = Corpus()
    kept: dict[tuple[str, str], Document] = {}
    unsplit: dict[str, Corpus] = {}  # by format, as each has its own standard lists
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        found = 0
        for split, reader, document in _labelled(path, language, options, corpus.report):
            found += 1
            key = document.id, "" if getattr(reader.module, "IDS_ARE_UNIQUE", False) else document.text
            if (first := kept.setdefault(key, document)) is not document:
                absorb(first, document)
                corpus.report.add("repeated documents counted once")
            elif split:
                corpus.splits.setdefault(split, []).append(document)
            else:
                unsplit.setdefault(reader.name, Corpus(report=corpus.report)).documents.append(document)
        if not found:
            which = f"labelled {language} documents" if language else "labelled documents"
            raise InputError(f"{path}: holds no {which}; give files with labels, such as .apf.xml or JSON")
    for name, part in unsplit.items():
        getattr(Reader(name).module, "arrange", lambda _: None)(part)
    wanted = set().union(*corpus.splits.values(), *(part.documents for part in unsplit.values()))
    corpus.documents = [document for document in kept.values() if document in wanted]
    _join(corpus, list(unsplit.values()))
    return corpus


def _join(corpus: Corpus, parts: list[Corpus]) -> None:
    """Take over the parts' standard splits, so that no part's test documents end up in "train"."""
    is_split = bool(corpus.splits) or any(part.splits for part in parts)
    for part in parts:
        corpus.name = corpus.name or part.name
        corpus.missing += part.missing
        if is_split:
            for split, documents in (part.splits or {"train": part.documents}).items():
                corpus.splits.setdefault(split, []).extend(documents)
        else:
            corpus.folds = corpus.folds or part.folds


def _labelled(
    path: PathLike, language: str | None, options: ReadOptions | None, report: Report
) -> Iterator[tuple[str | None, Reader, Document]]:
    root = Path(path)
    in_folder = os.fspath(path) != STARTER and root.is_dir()
    files = _starter_files(language) if os.fspath(path) == STARTER else find_inputs([root], language)
    for file in files:
        if in_folder and not any(reader.labelled for reader in readers_for(file.name)):
            report.add(".sgm files without an .apf.xml left out", file.suffix.lower() == ".sgm")
            continue
        with open_source(file, options, report) as source:
            reader = choose_reader(file.name, source.opening)
            if in_folder and not _may_be_labelled(reader, source.opening):
                continue
            split = _split_of(file.relative_to(root)) if in_folder else None
            is_lenient = in_folder and getattr(reader.module, "MAY_BE_MALFORMED", False)
            for document in _if_well_formed(source) if is_lenient else read_source(source):
                if not document.layers:
                    report.add("documents without labels left out")
                elif language and document.language not in (None, language):
                    report.add("documents in another language left out")
                else:
                    yield split, reader, document


def _if_well_formed(source: Source) -> Iterator[Document]:
    try:
        yield from read_source(source)
    except InputError:
        source.report.add("malformed files left out")


def _may_be_labelled(reader: Reader, opening: str) -> bool:
    """Tell files of labels from the statistics and settings that lie among them."""
    if reader.name == "jsonl" and opening.rstrip().endswith(("}", "]")):
        return bool(re.search(r'"(text|mentions|layers)"', opening))
    return reader.labelled


def _split_of(relative: Path) -> str | None:
    names = (name.lower() for name in (*relative.parts[:-1], stem(relative.name)))
    return next((_SPLIT_NAMES[name] for name in names if name in _SPLIT_NAMES), None)


def _starter_files(language: str | None) -> list[Path]:
    from importlib.resources import files

    folder = Path(str(files("eventcoref.corpora"))) / STARTER
    return [folder / f"{code}.jsonl.gz" for code in LANGUAGES if language in (None, code)]
