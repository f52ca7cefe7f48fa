"""Write the results of a batch to a folder, so that a later run goes on where this one stopped.

A result appears under its name only when it is whole. The only files ever replaced are those that the
journal lists as earlier results of the same input; any other name that is taken gets a number.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from eventcoref.archive.batch import Input, Result
from eventcoref.archive.journal import Entry, Journal, open_journal
from eventcoref.archive.outputs import safe_stem
from eventcoref.archive.rendering import Format, Rendered
from eventcoref.atomic import explained
from eventcoref.errors import UsageError
from eventcoref.formats import companions
from eventcoref.formats.registry import stem
from eventcoref.stamps import digest, stamp_of_files


class OutputFolder:
    """Call `plan`, then `write` with each result in order."""

    def __init__(self, folder: Path, journal: Journal, format_: Format, roots: Iterable[Path]) -> None:
        self.up_to_date = 0  # inputs that needed no work
        self.numbered = 0  # results whose name was taken
        self._folder, self._journal, self._format = folder, journal, format_
        self._roots = {root for root in roots if os.path.isdir(root)}  # noqa: PTH112 (Path.is_dir can raise)
        self._planned: dict[Path, Entry] = {}
        self._keys: list[str] = []
        self._current: Entry | None = None
        self._last_numbers: dict[str, int] = {}

    def plan(self, inputs: Sequence[Path], job_stamp: str) -> list[Input]:
        """The work that is left. The folder's own results are never input."""
        pending = []
        home = self._folder.resolve()
        for path in inputs:
            real = Path(os.path.realpath(path))
            if real.is_relative_to(home) and self._journal.is_claimed(real.relative_to(home).as_posix()):
                continue
            entry = self._entry(path, real, job_stamp)
            if entry.records:
                self._keys.append(entry.key)
            if entry.finished:
                self.up_to_date += 1
            else:
                self._planned[path] = entry
                pending.append(Input(path, entry.records))
        if inputs and not (pending or self.up_to_date):
            raise UsageError(
                f"{self._folder}: the inputs are this folder's own results; write somewhere else"
            )
        return pending

    def earlier_failures(self) -> Iterator[str]:
        """The messages about bad records in the work that is not done again."""
        return (message for key in self._keys for message in self._journal.failures(key))

    def write(self, result: Result) -> None:
        if self._current is None:
            self._current = self._planned.pop(result.path)
            self._roll_back(self._current)
        entry = self._current
        documents = [outcome for outcome in result.outcomes if isinstance(outcome, Rendered)]
        failures = [str(outcome) for outcome in result.outcomes if not isinstance(outcome, Rendered)]
        subfolder = self._subfolder(result.path)
        if self._format.single:
            for document in documents:
                self._write_alone(entry, document, subfolder)
        elif documents or not (failures or entry.records):
            self._append(entry, b"".join(document.content for document in documents))
        entry.records += len(result.outcomes)
        if result.last and self._unfinished(entry).exists():
            self._append(entry, self._format.tail)
            name = "stdin" if str(result.path) == "-" else stem(result.path.name)
            self._publish(entry, self._claim(entry, subfolder, name, [self._format.suffix])[0])
        entry.finished = result.last
        self._journal.save(entry, failures)
        if result.last:
            self._current = None

    def _entry(self, path: Path, real: Path, job_stamp: str) -> Entry:
        """The journal's entry if it still holds, or else a new one."""
        is_file = str(path) != "-" and os.path.isfile(path)  # noqa: PTH113
        state = stamp_of_files([path, *companions(path)]) if is_file else os.urandom(8).hex()
        source = "-" if str(path) == "-" else str(real)
        fresh = Entry(digest(source, self._format.name), digest(state, job_stamp))
        entry = self._journal.entry(fresh.key)
        return entry if entry and entry.stamp == fresh.stamp and self._is_intact(entry) else fresh

    def _is_intact(self, entry: Entry) -> bool:
        if not entry.size:
            return False  # nothing came of it, perhaps for a cause that has passed
        in_files = entry.finished or self._format.single
        names = self._journal.files(entry.key)
        paths = (self._folder / name for name in names) if in_files else [self._unfinished(entry)]
        size = sum(path.stat().st_size for path in paths if path.is_file())
        return size == entry.size if entry.finished else size >= entry.size

    def _roll_back(self, entry: Entry) -> None:
        """Remove what was written for an input beyond the point from which it is taken up."""
        if not entry.records:
            self._journal.forget(entry.key)
        for name in self._journal.files(entry.key, entry.records):
            (self._folder / name).unlink(missing_ok=True)
        self._journal.release(entry.key, entry.records)
        if entry.size and not self._format.single:
            os.truncate(self._unfinished(entry), entry.size)
        else:
            self._unfinished(entry).unlink(missing_ok=True)

    def _append(self, entry: Entry, content: bytes) -> None:
        with self._unfinished(entry).open("ab") as stream:
            entry.size += stream.write(content if entry.size else self._format.head + content)

    def _write_alone(self, entry: Entry, document: Rendered, subfolder: Path) -> None:
        files = self._format.files(document)
        names = self._claim(entry, subfolder, document.id, list(files))
        for name, content in zip(names, files.values(), strict=True):
            entry.size += self._unfinished(entry).write_bytes(content)
            self._publish(entry, name)

    def _claim(self, entry: Entry, subfolder: Path, wanted: str, suffixes: list[str]) -> list[str]:
        """Names with one stem, as near to the wanted one as is safe and free."""
        base = (subfolder / safe_stem(wanted)).as_posix()
        for number in count(self._last_numbers.get(base, 1)):
            names = [f"{base}-{number}{suffix}" if number > 1 else base + suffix for suffix in suffixes]
            if not any(
                self._journal.is_claimed(name) or os.path.lexists(self._folder / name) for name in names
            ):
                break
        if number > 1:
            self._last_numbers[base] = number
            self.numbered += 1
        self._journal.claim(names, entry)
        return names

    def _publish(self, entry: Entry, name: str) -> None:
        (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
        self._unfinished(entry).replace(self._folder / name)

    def _unfinished(self, entry: Entry) -> Path:
        return self._folder / f".eventcoref-{entry.key}.part"

    def _subfolder(self, path: Path) -> Path:
        """A file found in a folder keeps its place in it."""
        root = next((parent for parent in reversed(path.parents) if parent in self._roots), path.parent)
        inner = path.parent.relative_to(root)
        return Path() if ".." in inner.parts else inner


@contextmanager
def open_folder(folder: Path, format_: Format, roots: Iterable[Path] = ()) -> Iterator[OutputFolder]:
    """`roots` are the paths that the user named as input."""
    with explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with open_journal(folder) as journal:
            yield OutputFolder(folder, journal, format_, roots)
