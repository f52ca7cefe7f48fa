"""The catalogue of public corpora, and the only code in eventcoref that uses the network."""

import hashlib
import os
import re
import shutil
import tempfile
import tomllib
import zipfile
import zlib
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import IO

from eventcoref.atomic import explained
from eventcoref.errors import EventcorefError, UsageError
from eventcoref.progress import Progress, silent

GITHUB = "https://github.com"
MAX_DOWNLOAD = 4 * 10**9
_TIMEOUT_SECONDS = 60
_MEGABYTE = 10**6


class FetchError(EventcorefError):
    """A corpus could not be downloaded, or is not the one that the catalogue describes."""


@dataclass(frozen=True)
class Origin:
    """A repository at one commit, or one file of it. corpora/catalogue.toml explains the fields."""

    repository: str
    commit: str
    path: str = ""
    files: str = ""
    into: str = ""

    def url(self, host: str) -> str:
        tail = f"raw/{self.commit}/{self.path}" if self.path else f"archive/{self.commit}.zip"
        return f"{host.rstrip('/')}/{self.repository}/{tail}"

    def place(self, member: str) -> PurePosixPath | None:
        """Where in the corpus's folder a file of the archive belongs; None if it is not wanted."""
        found = re.fullmatch(f"(?:[^/]+/)?({self.files})", member)
        if not found or re.search(r"^/|\\|(^|/)\.\.(/|$)", found[1]):
            return None
        return PurePosixPath(self.into, found[1])


@dataclass(frozen=True)
class Entry:
    name: str
    about: str
    language: str
    documents: int
    licence: str
    credit: str
    size: int
    sha256: str
    sources: tuple[Origin, ...]

    def is_in(self, folder: Path) -> bool:
        """Whether a folder holds this corpus unchanged. Other files in it don't matter."""
        names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
        return digest(folder, [name for name in names if self.holds(name)]) == self.sha256

    def holds(self, name: str) -> bool:
        """Whether a path, relative to the corpus's folder, is one of its files."""
        return any(
            re.fullmatch(
                re.escape(f"{origin.into}/".lstrip("/"))
                + f"(?:{origin.files or re.escape(PurePosixPath(origin.path).name)})",
                name,
            )
            for origin in self.sources
        )


def entries() -> dict[str, Entry]:
    tables = tomllib.loads((files("eventcoref.corpora") / "catalogue.toml").read_text("utf-8"))
    return {
        name: Entry(name, **{**table, "sources": tuple(Origin(**origin) for origin in table["sources"])})
        for name, table in tables.items()
    }


def default_folder() -> Path:
    """Where corpora are kept: EVENTCOREF_CORPORA, or else the user's cache."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("EVENTCOREF_CORPORA") or cache / "eventcoref" / "corpora")


def digest(folder: Path, names: list[str]) -> str:
    """The SHA-256 of the lines "SHA-256 of the content, two spaces, path", in order of path."""
    lines = (
        f"{hashlib.sha256((folder / name).read_bytes()).hexdigest()}  {name}\n" for name in sorted(names)
    )
    return hashlib.sha256("".join(lines).encode(errors="surrogateescape")).hexdigest()


def fetch(entry: Entry, parent: Path, host: str = GITHUB, progress: Progress = silent) -> Path:
    """Put a corpus in `parent`, in a folder of its name, whole or not at all. Nothing is overwritten."""
    if not re.match(r"https?://[^/\s]", host):
        raise UsageError(f"{host!r} is not an address that starts with https:// or http://")
    target = parent / entry.name
    if entry.is_in(target):
        return target
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise FetchError(
            f"{target}: exists, but is not the catalogue's {entry.name}; move it away and fetch again"
        )
    with explained(parent):
        parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".eventcoref-", dir=parent) as scratch:
            staged = Path(scratch, entry.name)
            for origin in entry.sources:
                with tempfile.TemporaryFile(dir=scratch) as download:
                    _download(origin.url(host), download, entry.name, progress)
                    _unpack(download, origin, staged, entry)
            if not entry.is_in(staged):
                raise _mismatch(entry)
            staged.replace(target)
    return target


def _download(url: str, file: IO[bytes], name: str, progress: Progress) -> None:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            total = (response.length or 0) // _MEGABYTE
            while block := response.read(_MEGABYTE):
                file.write(block)
                if file.tell() > MAX_DOWNLOAD:
                    raise FetchError(
                        f"{url}: sends more than {MAX_DOWNLOAD // 10**9} GB, so it is not {name}"
                    )
                progress(f"fetching {name} (MB)", file.tell() // _MEGABYTE, total)
            if response.length:
                raise FetchError(f"{url}: the download broke off; try again")
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", None) or error
        raise FetchError(
            f"{url}: can't be downloaded ({cause}); check the network, or give --mirror"
        ) from None
    file.seek(0)


def _unpack(download: IO[bytes], origin: Origin, folder: Path, entry: Entry) -> None:
    if not origin.files:
        _save(download, folder / origin.into / PurePosixPath(origin.path).name)
        return
    try:
        with zipfile.ZipFile(download) as archive:
            wanted = {
                place: member for member in archive.infolist() if (place := origin.place(member.filename))
            }
            if sum(member.file_size for member in wanted.values()) > entry.size:
                raise _mismatch(entry)
            for place, member in wanted.items():
                with archive.open(member) as content:
                    _save(content, folder / place)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise FetchError(f"what came for {entry.name} is not a whole zip archive; try again") from None


def _save(content: IO[bytes], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        shutil.copyfileobj(content, file)


def _mismatch(entry: Entry) -> FetchError:
    where = f"{GITHUB}/{entry.sources[0].repository}"
    return FetchError(
        f"what came for {entry.name} fails its checksum, so nothing was kept; get it from {where}"
    )
