"""CSV and TSV with a header row and a text column: one document a row."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice

from eventcoref.document import Document
from eventcoref.formats.records import RecordError, check_encoding, text_key, to_document
from eventcoref.formats.source import MAX_BYTES, Source

_DELIMITERS = ",\t;|"
_LINES_ABOVE_HEADER = 20  # spreadsheets often have a title there


def read(source: Source) -> Iterator[Document]:
    lines = source.lines()
    first = list(islice(lines, _LINES_ABOVE_HEADER))
    if not "".join(first).strip():
        return
    skipped, delimiter, names = _header(first, source)
    rows = _rows(chain(first[skipped:], lines), delimiter, skipped, source)
    for number, (line, cells) in enumerate(rows, 1):
        try:
            check_encoding("".join(cells))
            if any(cells[len(names) :]):
                raise RecordError(
                    f"has {len(cells)} cells for {len(names)} columns; quote any cell with {delimiter!r}"
                )
            cells += [""] * (len(names) - len(cells))
            named = enumerate(zip(names, cells, strict=False), 1)
            record = {name or f"column {index}": cell for index, (name, cell) in named if name or cell}
            yield to_document(record, source, f"{source.stem}-{number}")
        except RecordError as error:
            source.reject(source.error(str(error), line))


def _header(lines: list[str], source: Source) -> tuple[int, str, list[str]]:
    """The header's line number, delimiter and distinct column names."""
    complaints = []
    for number, line in enumerate(lines, 1):
        if not line.strip() or len(line) > csv.field_size_limit():
            continue
        splits = {
            mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for mark in _DELIMITERS
        }
        delimiter = max(splits, key=lambda mark: len(splits[mark]))
        names = [name.strip() for name in splits[delimiter]]
        try:
            text_key(names, source.options.text_field)
        except RecordError as error:
            complaints.append((sum(map(bool, names)) < 2, number, str(error)))
            continue
        repeats = (names[:index].count(name) if name else 0 for index, name in enumerate(names))
        return (
            number,
            delimiter,
            [f"{name} {n + 1}" if n else name for name, n in zip(names, repeats, strict=True)],
        )
    _, number, cause = min(
        complaints, default=(False, 1, "has no header row; add one that names a column 'text'")
    )
    raise source.error(cause, number)


def _rows(lines: Iterator[str], delimiter: str, line: int, source: Source) -> Iterator[tuple[int, list[str]]]:
    """Each row that isn't blank, with the number of its first line."""
    taken: list[str] = []

    def watched() -> Iterator[str]:
        for text in lines:
            taken.append(text)
            yield text

    reader = csv.reader(watched(), delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
    while True:
        line += len(taken)
        taken.clear()
        # The limit belongs to the whole process, so it is raised only while we read.
        limit = csv.field_size_limit(MAX_BYTES)
        try:
            cells: list[str] | None = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # Many programs write tab-separated text without quoting, so a cell may open with a quotation.
            cells = re.split("\t", taken[0].rstrip("\r\n")) if delimiter == "\t" and len(taken) == 1 else None
        finally:
            csv.field_size_limit(limit)
        if cells is None:
            lost = f", which leaves lines {line + 1} to {line + len(taken)} unread" if len(taken) > 1 else ""
            cause = f'has an unmatched quote{lost}; inside a quoted cell, write " as ""'
            source.reject(source.error(cause, line + 1))
        elif any(cell.strip() for cell in cells):
            yield line + 1, cells
