"""What ECB+ keeps outside its documents: the list of validated sentences, and the standard split."""

import re
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from eventcoref.document import Document
from eventcoref.formats.corpus_layout import ECB_SENTENCES
from eventcoref.formats.source import Source, read_text
from eventcoref.formats.standoff import divided

if TYPE_CHECKING:
    from eventcoref.formats.corpus import Corpus

_NAME = re.compile(r"([0-9]{1,2})_[0-9]+ecb(?:plus)?")
_STORY = "ecb_"
_TOPICS = {"dev": (2, 5, 12, 18, 21, 23, 34, 35), "test": range(36, 46)}
_SPLIT_OF = {f"{_STORY}{topic}": split for split, topics in _TOPICS.items() for topic in topics}


def describe(document: Document, name: str, source: Source) -> set[str] | None:
    """Set an ECB+ document's topic, and return its validated sentences' numbers if they are known."""
    if not (found := _NAME.fullmatch(name.removesuffix(".xml"))):
        return None
    document.language, document.story = "en", _STORY + found[1]
    folders = source.path.resolve().parents[:3] if source.path else ()
    if listing := next((path for folder in folders if (path := folder / ECB_SENTENCES).is_file()), None):
        return _validated(listing, listing.stat().st_mtime_ns).get(found[0], set())
    source.report.note(f"{ECB_SENTENCES} is not beside the ECB+ folder, so unvalidated sentences count too")
    return None


@lru_cache(maxsize=2)
def _validated(listing: Path, _changed: int) -> dict[str, set[str]]:
    sentences: dict[str, set[str]] = {}
    for topic, file, number in re.findall(r"([0-9]+)\W+([0-9]+ecb\w*)\W+([0-9]+)", read_text(listing)):
        sentences.setdefault(f"{topic}_{file}", set()).add(number)
    return sentences


def arrange(corpus: "Corpus") -> None:
    """Split by topic."""
    if not any((document.story or "").startswith(_STORY) for document in corpus.documents):
        return
    labelled = [document for document in corpus.documents if document.regions != ()]
    corpus.report.add(
        "documents without a validated sentence left out", len(corpus.documents) - len(labelled)
    )
    corpus.documents = labelled
    corpus.splits = divided(labelled, [_SPLIT_OF.get(document.story or "") for document in labelled])
