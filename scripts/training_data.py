"""The documents that the bundled models are trained on, beyond opennews."""

from pathlib import Path

from eventcoref import formats
from eventcoref.document import Document
from scripts.standoff import attach

DATA = Path(__file__).resolve().parents[1] / "corpora"


def written(language: str) -> list[Document]:
    """The starter corpus and the other texts that were written for this project."""
    paths = sorted((DATA / "written").glob(f"{language}-*.jsonl.gz"))
    return formats.read_corpus(["starter", *paths], language).documents


def labelled_pool(corpora: Path, language: str) -> list[Document]:
    """Real news whose labels are kept here, apart from its text."""
    paths = sorted((corpora / "unlabelled" / "pool" / language).glob("*.txt"))
    texts = {document.id: document for path in paths for document in formats.read(path)}
    labels = sorted((DATA / "labels").glob(f"pool-{language}*.jsonl.gz"))
    return [document for path in labels for document in attach(path, texts)]
