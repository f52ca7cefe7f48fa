"""Cut a file of JSON lines into parts that other processes can read, without parsing it here."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from eventcoref.document import Document
from eventcoref.formats.inputs import read_source
from eventcoref.formats.registry import choose_reader
from eventcoref.formats.report import Report
from eventcoref.formats.source import ReadOptions, Source, open_source


@dataclass(frozen=True)
class Excerpt:
    """Some lines of a file, with their numbers."""

    path: Path
    options: ReadOptions
    lines: list[tuple[int, str]]

    def documents(self, report: Report) -> list[Document]:
        """The documents that reading the whole file gives for these lines."""
        return list(read_source(_ExcerptSource(self, report)))


def excerpts(path: Path, size: int, options: ReadOptions) -> Iterator[Excerpt]:
    """Parts of `size` lines, the last with the rest as well. Any file but JSON lines raises `InputError`."""
    with open_source(path, options) as source:
        if choose_reader(path.name, source.opening).name != "jsonl":
            raise source.error("is not JSON lines")
        lines: list[tuple[int, str]] = []
        for number, line in source.numbered_lines():
            if not (line.startswith("{") and line.endswith(("}", "}\n", "}\r\n"))):
                raise source.error("is not one JSON object", number)
            lines.append((number, line))
            if len(lines) == 2 * size:
                yield Excerpt(path, options, lines[:size])
                del lines[:size]
        yield Excerpt(path, options, lines)


class _ExcerptSource(Source):
    def __init__(self, excerpt: Excerpt, report: Report) -> None:
        self._lines = excerpt.lines
        opening = io.BytesIO(b'{"')  # all that it takes to be read as JSON
        super().__init__(excerpt.path, opening, excerpt.options, report, None)

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        return iter(self._lines)
