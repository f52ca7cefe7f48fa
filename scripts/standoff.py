"""Keep labels apart from texts that may not be copied into the repository.

A labels file is gzipped lines of our JSON, with a checksum in place of each text and nothing that quotes it.
"""

import gzip
import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from eventcoref.atomic import write_file
from eventcoref.document import Document
from eventcoref.errors import InputError
from eventcoref.formats import Report
from eventcoref.formats.json_labels import LabelReader
from eventcoref.formats.json_writer import to_record

CHECKSUM = "text_sha256"
QUOTING_KEYS = frozenset({"text", "summary", "reasons"})


def detach(documents: Iterable[Document], labels_path: str | Path) -> None:
    """Write the documents' labels. Their `fields`, such as the title, stay with the texts."""
    lines: dict[str, str] = {}
    for document in documents:
        if not document.id or document.id in lines:
            raise InputError(f"{document.name}: labels find their text by its id; give each document its own")
        labels = _without_quotations(to_record(replace(document, fields={})))
        labels[CHECKSUM] = _checksum(document.text)
        lines[document.id] = json.dumps(labels, separators=(",", ":"), default=float) + "\n"
    write_file(Path(labels_path), gzip.compress("".join(lines.values()).encode(), mtime=0))


def attach(labels_path: str | Path, texts: Mapping[str, Document]) -> list[Document]:
    """A labelled copy of each text that the file names, in the file's order. Its old labels are dropped."""
    documents = []
    for line in gzip.decompress(Path(labels_path).read_bytes()).splitlines():
        labels = json.loads(line)
        name = labels["id"]
        if name not in texts or _checksum(texts[name].text) != labels[CHECKSUM]:
            cause = "has changed since it was labelled" if name in texts else "is missing"
            raise InputError(f"{labels_path}: the text {name!r} {cause}; use the corpus as it was published")
        document = texts[name].blank()
        document.id = name
        for key in ("language", "date", "story", "escaped"):
            setattr(document, key, labels.get(key) or getattr(document, key))
        LabelReader(document, Report()).read(labels)
        documents.append(document)
    return documents


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _without_quotations(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_quotations(item) for key, item in value.items() if key not in QUOTING_KEYS}
    return [_without_quotations(item) for item in value] if isinstance(value, list) else value
