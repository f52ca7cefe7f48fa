"""The documents that the bundled models are trained on."""

import re
from pathlib import Path

from eventcoref import formats
from eventcoref.document import Document
from scripts.standoff import attach

DATA = Path(__file__).resolve().parents[1] / "corpora"


def opennews(corpora: Path, language: str) -> dict[str, list[Document]]:
    """Its splits, by name."""
    if not (corpora / "opennews").is_dir():
        raise SystemExit("set EVENTCOREF_CORPORA to the folder that holds opennews, ecbplus and unlabelled")
    return formats.read_corpus([corpora / "opennews"], language).splits


def written(language: str) -> list[Document]:
    """The starter corpus and the other texts that were written for this project."""
    paths = sorted((DATA / "written").glob(f"{language}-*.jsonl.gz"))
    return formats.read_corpus(["starter", *paths], language).documents


def trigger_sentences(language: str) -> list[Document]:
    """Unconnected sentences with rarer triggers, and with no other layer labelled."""
    paths = (DATA / "written").glob(f"triggers-{language}.jsonl.gz")
    return [document for path in paths for document in formats.read(path)]


def labelled_pool(corpora: Path, language: str) -> list[Document]:
    """Real news whose labels are kept here, apart from its text."""
    paths = sorted((corpora / "unlabelled" / "pool" / language).glob("*.txt"))
    texts = {document.id: document for path in paths for document in formats.read(path)}
    labels = sorted((DATA / "labels").glob(f"pool-{language}*.jsonl.gz"))
    if language == "en":
        texts |= ecb_texts(corpora)
        labels.append(DATA / "labels" / "ecb-en.jsonl.gz")
    return [document for path in labels for document in attach(path, texts)]


def ecb_texts(corpora: Path) -> dict[str, Document]:
    """ECB+'s train and dev articles, named and laid out as in opennews: no address, a sentence a line."""
    splits = formats.read_corpus([corpora / "ecbplus"]).splits
    texts = {}
    for article in splits["train"] + splits["dev"]:
        name = f"ecb_{article.id}"
        text = re.sub(r"\Ahttp.*\n\n", "", article.text).replace("\n\n", "\n")
        texts[name] = Document(text, name, language="en", story=article.story)
    return texts
