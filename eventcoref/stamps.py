"""Short strings that change when files or settings do, so that old work is never taken for current."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


def digest(*values: object) -> str:
    """A digest of values whose `repr` is the same in every process."""
    return hashlib.sha256(repr(values).encode()).hexdigest()[:24]


def stamp_of_files(paths: Iterable[Path]) -> str:
    """The time of the last change counts too, since tools can set the modification time back."""
    states = [path.stat() for path in paths if path.is_file()]
    return digest(*((state.st_size, state.st_mtime_ns, state.st_ctime_ns) for state in states))
