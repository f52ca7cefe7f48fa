"""Where the language data lies, and the format of its tables."""

import gzip
from importlib.resources import files
from pathlib import Path


def resource_folder(language: str) -> Path:
    """A language's part of features/. A model keeps its own copy of each file that its weights depend on."""
    return Path(str(files("eventcoref.features"))) / language


def tagger_folder() -> Path:
    """Where the data of the English analyser lies."""
    return Path(str(files("eventcoref.models"))) / "tagger-en"


def read_table(path: Path) -> dict[str, str]:
    """A gzipped file of lines that each hold a key, a tab and a value."""
    fields = gzip.decompress(path.read_bytes()).decode().replace("\n", "\t").split("\t")
    return dict(zip(fields[::2], fields[1::2], strict=False))
