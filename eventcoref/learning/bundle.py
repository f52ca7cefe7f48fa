"""A model on disk: a folder of data with a manifest. Reading one runs no code, and writing is atomic."""

import json
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

from eventcoref.errors import ModelError
from eventcoref.version import VERSION

FORMAT = 1
MANIFEST = "manifest.json"
BUNDLED = ("zh", "en", "zh-neural", "en-neural")


@dataclass(kw_only=True)
class Manifest:
    """What a model is, and what it was trained on."""

    backend: str
    language: str
    layers: list[str]  # those it predicts; a layer that its corpus lacked is left out
    labels: dict[str, list[str]] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)  # analyser, feature set, encoder, seed...
    data: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, Any] = field(default_factory=dict)
    format: int = FORMAT
    written_by: str = VERSION
    checksums: dict[str, int] = field(default_factory=dict)


def bundled_folder() -> Path:
    return Path(str(files("eventcoref.models")))


def find_bundle(name: str | PathLike[str]) -> Path:
    """The folder of a bundled model's name, or of a path. Write ./zh for a folder called zh."""
    folder = bundled_folder() / name if name in BUNDLED else Path(name)
    if not (folder / MANIFEST).is_file():
        raise ModelError(
            f"{name}: is no model, as it has no {MANIFEST}; "
            f"name a folder that `eventcoref train` wrote, or one of {', '.join(BUNDLED)}"
        )
    return folder


def read_manifest(folder: Path) -> Manifest:
    """Read a model's manifest, and check every file against it."""
    try:
        entries = json.loads((folder / MANIFEST).read_bytes())
        if entries["format"] > FORMAT:
            raise ModelError(
                f"{folder}: has model format {entries['format']}, and this release reads up to {FORMAT}; "
                "upgrade eventcoref"
            )
        manifest = Manifest(**{known.name: entries[known.name] for known in fields(Manifest)})
        checksums = manifest.checksums.items()
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise damaged(folder, MANIFEST) from None
    for name, checksum in checksums:
        if not (folder / name).is_file() or _checksum(folder / name) != checksum:
            raise damaged(folder, name)
    return manifest


def damaged(folder: Path, name: str) -> ModelError:
    return ModelError(f"{folder}: {name} is missing, cut short or damaged; copy or train the model again")


def check_destination(folder: Path) -> None:
    """Refuse to replace a bundled model, or anything that is not a model."""
    if bundled_folder().resolve() in (folder.resolve(), *folder.resolve().parents):
        raise ModelError(f"{folder}: is where the bundled models are kept; choose another folder")
    if not folder.exists():
        return
    try:
        present = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
        own = {MANIFEST, *json.loads((folder / MANIFEST).read_bytes())["checksums"]} if present else set()
    except (OSError, ValueError, KeyError, TypeError):
        present, own = {MANIFEST}, set()
    if not folder.is_dir() or present - own:
        raise ModelError(f"{folder}: holds files that are not a model's; choose a new or empty folder")


@contextmanager
def writing_bundle(folder: Path, manifest: Manifest) -> Iterator[Path]:
    """Yield an empty folder to fill. It takes the place of `folder` only once it is whole."""
    check_destination(folder)
    folder = folder.resolve()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            yield new
            written = sorted(path for path in new.rglob("*") if path.is_file())
            manifest.checksums = {path.relative_to(new).as_posix(): _checksum(path) for path in written}
            text = json.dumps(asdict(manifest), ensure_ascii=False, indent=1)
            (new / MANIFEST).write_text(text + "\n", encoding="utf-8")
            if folder.exists():
                folder.rename(old)
            try:
                new.rename(folder)
            finally:
                if old.exists() and not folder.exists():
                    shutil.move(old, folder)
    except OSError as error:
        raise ModelError(f"{folder}: cannot be written ({error.strerror}); choose another folder") from error


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
