"""Write a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from eventcoref.errors import EventcorefError


class OutputError(EventcorefError):
    """A result cannot be written where it was asked for."""


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Yield a stream whose content takes the place of `path` when the block ends without an error."""
    with explained(path):
        if path.exists() and not path.is_file():  # /dev/null or a pipe, which a rename would destroy
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = target.with_name(f".eventcoref-{os.urandom(6).hex()}.part")
        try:
            with scratch.open("xb") as stream:
                if target.exists():
                    scratch.chmod(target.stat().st_mode)
                yield stream
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


def write_file(path: Path, content: str | bytes) -> None:
    """Write bytes, or text as UTF-8, making the folders above the file if need be."""
    with writing(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write under `path` into a message."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{path}: cannot be written ({error.strerror}); choose another place") from error
