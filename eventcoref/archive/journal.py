"""The record that an output folder keeps of its results: whose each file is, and how far each input got."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

from eventcoref.atomic import OutputError

NAME = ".eventcoref-journal"

# The exclusive lock keeps a second run out, and lets the log work without shared memory, as on NFS.
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, stamp TEXT, records INT, size INT, finished INT);
CREATE TABLE IF NOT EXISTS files (name BLOB PRIMARY KEY, key TEXT, records INT);
CREATE TABLE IF NOT EXISTS failures (key TEXT, message BLOB);
CREATE INDEX IF NOT EXISTS files_by_key ON files (key);
CREATE INDEX IF NOT EXISTS failures_by_key ON failures (key);
"""


@dataclass(slots=True)
class Entry:
    """How far one input has got in one format."""

    key: str
    stamp: str  # of the input, the model and the settings
    records: int = 0
    size: int = 0  # bytes written for those records
    finished: bool = False


class Journal:
    """Each change is one transaction, so a killed run leaves a state that was once true."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def entry(self, key: str) -> Entry | None:
        row = self._database.execute("SELECT * FROM entries WHERE key = ?", [key]).fetchone()
        return Entry(*row) if row else None

    def save(self, entry: Entry, failures: Iterable[str] = ()) -> None:
        with self._database as database:
            database.execute("REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", astuple(entry))
            rows = ((entry.key, message.encode(errors="replace")) for message in failures)
            database.executemany("INSERT INTO failures VALUES (?, ?)", rows)

    def forget(self, key: str) -> None:
        """Drop an input's progress. Its files stay claimed until they are released."""
        with self._database as database:
            database.execute("DELETE FROM entries WHERE key = ?", [key])
            database.execute("DELETE FROM failures WHERE key = ?", [key])

    def failures(self, key: str) -> Iterator[str]:
        rows = self._database.execute("SELECT message FROM failures WHERE key = ? ORDER BY rowid", [key])
        return (message.decode() for (message,) in rows)

    def is_claimed(self, name: str) -> bool:
        rows = self._database.execute("SELECT 1 FROM files WHERE name = ?", [os.fsencode(name)])
        return rows.fetchone() is not None

    def claim(self, names: Iterable[str], entry: Entry) -> None:
        """Note files before they are written, as results of the records from `entry.records` on."""
        with self._database as database:
            rows = ((os.fsencode(name), entry.key, entry.records) for name in names)
            database.executemany("INSERT INTO files VALUES (?, ?, ?)", rows)

    def files(self, key: str, records: int = 0) -> Iterator[str]:
        """The files claimed for an input once so many of its records were done."""
        rows = self._database.execute("SELECT name FROM files WHERE key = ? AND records >= ?", [key, records])
        return (os.fsdecode(name) for (name,) in rows)

    def release(self, key: str, records: int) -> None:
        with self._database as database:
            database.execute("DELETE FROM files WHERE key = ? AND records >= ?", [key, records])


@contextmanager
def open_journal(folder: Path) -> Iterator[Journal]:
    try:
        with closing(sqlite3.connect(folder / NAME, timeout=1)) as database:
            database.executescript(_SCHEMA)
            yield Journal(database)
    except sqlite3.Error as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise OutputError(f"{folder}: another run is writing there; wait for it to end") from error
        raise OutputError(f"{folder / NAME}: cannot be used ({error}); choose another folder") from error
