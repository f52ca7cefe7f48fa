"""An open input, as a format's reader sees it."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, cast

from eventcoref.errors import InputError, UsageError
from eventcoref.formats.dates import iso_day
from eventcoref.formats.decoding import best_reading, decode
from eventcoref.formats.registry import stem
from eventcoref.formats.report import Report

STDIN = "-"
MAX_BYTES = 100_000_000  # of a file that is read whole, or of one line of a file that streams
_HEAD_BYTES = 1 << 20
_OPENING_BYTES = 1 << 13
# In every encoding that we read, the bytes below these end a character.
_BYTES_INSIDE_CHARACTERS = bytes(range(0x30, 0x100))


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """What a file may not say for itself."""

    text_field: str | None = None  # the key, column or element that holds the text
    date: str | None = None  # the day of documents that give none
    types: str | None = None  # "kbp2017" keeps only the 18 subtypes of that evaluation in Rich ERE
    needs_text: bool = True  # False lets a file of labels be read without its text, as scoring allows

    def __post_init__(self) -> None:
        if self.date is not None:
            if (day := iso_day(self.date)) is None:
                raise UsageError(f"{self.date!r} is not a clear date; write it as in 2031-03-04")
            object.__setattr__(self, "date", day)


class Source:
    """A file or standard input, unzipped. Take its content once, as `text` or through `lines`."""

    def __init__(
        self,
        path: Path | None,
        stream: IO[bytes],
        options: ReadOptions,
        report: Report,
        on_error: Callable[[InputError], None] | None,
    ) -> None:
        self.path = path
        self.name = str(path) if path else "standard input"
        self.stem = stem(path.name) if path else "stdin"
        self.options = options
        self.report = report
        self._on_error = on_error
        self._head, self._rest = stream.read(_HEAD_BYTES), stream
        if self._head.startswith(b"\x1f\x8b"):
            self._rest = cast(IO[bytes], gzip.GzipFile(fileobj=_Rejoined(self._head, stream), mode="rb"))
            self._head = self._rest.read(_HEAD_BYTES)

    @property
    def opening(self) -> str:
        """The first characters, right only where they are ASCII: enough to tell the format."""
        return (
            self._head[:_OPENING_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")
        )

    @cached_property
    def text(self) -> str:
        data = self._head
        if len(data) == _HEAD_BYTES:
            data += self._rest.read(MAX_BYTES)
        if len(data) > MAX_BYTES:
            raise self.error(f"is over {MAX_BYTES // 10**6} MB; split it, or use JSON lines")
        return decode(data, self.name)

    def lines(self) -> Iterator[str]:
        """Stream the lines, with their ends. Bytes that don't fit the encoding become lone surrogates."""
        if len(self._head) < _HEAD_BYTES:
            yield from io.StringIO(self.text, newline="")
            return
        size = len(self._head.rstrip(_BYTES_INSIDE_CHARACTERS))
        sample = self._head[: size + size % 2 * (b"\0" in self._head)]
        encoding = best_reading(sample, self.name).encoding.replace("utf_8", "utf_8_sig")
        content = io.BufferedReader(_Rejoined(self._head, self._rest))
        with io.TextIOWrapper(content, encoding, "surrogateescape", newline="") as text:
            while line := text.readline(MAX_BYTES):
                if len(line) == MAX_BYTES:
                    raise self.error(
                        f"has a line of over {MAX_BYTES // 10**6} MB; put one document on a line"
                    )
                yield line

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, with their numbers."""
        return ((number, line) for number, line in enumerate(self.lines(), 1) if not line.isspace())

    def error(self, cause: str, line: int | None = None) -> InputError:
        """An error that names this file."""
        return InputError(f"{self.name}, line {line}: {cause}" if line else f"{self.name}: {cause}")

    def reject(self, error: InputError) -> None:
        """Give up on one record. Reading goes on if the caller has asked to be told of such errors."""
        if self._on_error is None:
            raise error
        self._on_error(error)


@contextmanager
def open_source(
    path: str | Path,
    options: ReadOptions | None = None,
    report: Report | None = None,
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[Source]:
    """Open a file, or standard input for "-". Failures to read it become `InputError`."""
    file = None if str(path) == STDIN else Path(path)
    if file is None and sys.stdin is None:
        raise InputError("standard input: is closed; pipe a text in, or name a file")
    try:
        with ExitStack() as stack:
            stream = stack.enter_context(file.open("rb")) if file else sys.stdin.buffer
            yield Source(
                file, stream, options or ReadOptions(), Report() if report is None else report, on_error
            )
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path}: is a damaged or incomplete gzip file; copy it again") from None
    except UnicodeError:
        raise InputError(f"{path}: is cut short or changes its encoding midway; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{error.filename or path}: {(error.strerror or str(error)).lower()}") from None


def read_text(path: Path) -> str:
    """The whole text of another file that a reader needs."""
    with open_source(path) as source:
        return source.text


def beside(path: Path, suffix: str) -> Path | None:
    """The file that has the same name but for its suffix, which may be in capitals or gzipped."""
    names = (stem(path.name) + ending for ending in (suffix, suffix.upper(), f"{suffix}.gz"))
    return next((sibling for name in names if (sibling := path.with_name(name)).is_file()), None)


class _Rejoined(io.RawIOBase):
    """A stream with the bytes that were read from it put back, since a pipe can't be rewound."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
