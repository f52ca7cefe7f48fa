"""Unlabelled texts for a model to label, rebuilt from the outside corpora. None is set aside for a test."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.genre_texts import Sentence, treebank
from eventcoref import formats
from eventcoref.document import Document

SET_ASIDE = ("GUM_bio_goode", "GUM_bio_hadid", "GUM_voyage_guadeloupe", "GUM_voyage_phoenix")
SENTENCES_A_TEXT = 8  # where a corpus has sentences and no documents

Texts = Iterator[tuple[str, str]]


def pool(corpora: Path, language: str) -> list[Document]:
    """News like that of opennews."""
    paths = sorted((corpora / "unlabelled" / "pool" / language).glob("*.txt"))
    return _documents(((d.id, d.text) for path in paths for d in formats.read(path)), language)


def more_news(corpora: Path, language: str) -> list[Document]:
    """ECB+'s train and dev topics and MEANTIME, less what opennews has of them, and GUM's train news."""
    if language != "en":
        return []
    taken = {path.name.partition(".")[0] for path in (corpora / "opennews" / "en").rglob("*.sgm")}
    splits = formats.read_corpus([corpora / "ecbplus"]).splits
    texts = [
        (f"ecb_{d.id}", re.sub(r"\A(https?:|www\.).*\n+", "", d.text))
        for d in splits["train"] + splits["dev"]
    ]
    meantime = formats.read_corpus([corpora / "meantime"]).documents
    texts += [(f"mt_{d.id.partition('_')[0]}", d.text) for d in meantime]
    texts += [(name, text) for name, text in _gum(corpora) if name.startswith("GUM_news")]
    return _documents(((name, text) for name, text in texts if name not in taken), language)


def other_genres(corpora: Path, language: str) -> list[Document]:
    """The train parts of GUM and EWT, or of FewFC and Chinese Wikipedia, with PUD."""
    if language == "zh":
        return _documents(_chinese(corpora), language)
    ewt = corpora / "ud_english_ewt" / "not-to-release"
    names = (ewt / "file-lists" / "files.train").read_text().split()
    web = treebank(ewt / "sources" / name for name in names)
    texts = [(f"ewt_{name}", _joined(sentences)) for name, sentences in web.items()]
    texts += [(name, text) for name, text in _gum(corpora) if not name.startswith("GUM_news")]
    return _documents(iter(texts), language)


def _gum(corpora: Path) -> Texts:
    train = (corpora / "gum" / "splits.md").read_text().split("## train\n")[1].split("##")[0].split()
    paths = sorted((corpora / "gum" / "dep").glob("*.conllu"))
    documents = treebank(path for path in paths if path.stem in train and path.stem not in SET_ASIDE)
    return ((name, _joined(sentences)) for name, sentences in documents.items())


def _chinese(corpora: Path) -> Texts:
    for name in ("train_base", "train_trans"):
        lines = (corpora / "fewfc" / "rearranged" / f"{name}.json").read_text("utf-8").splitlines()
        yield from _grouped(
            f"fewfc_{name}", list(dict.fromkeys(json.loads(line)["content"] for line in lines))
        )
    for name, path in (
        ("gsd_train", corpora / "uner_zh" / "zh_gsdsimp-ud-train.iob2"),
        ("pud", corpora / "ud_chinese" / "UD_Chinese-PUD" / "zh_pud-ud-test.conllu"),
    ):
        yield from _grouped(name, re.findall(r"^# text = (.*)", path.read_text("utf-8"), re.MULTILINE))


def _grouped(name: str, sentences: list[str]) -> Texts:
    for first in range(0, len(sentences), SENTENCES_A_TEXT):
        yield f"{name}_{first + 1}", "\n\n".join(sentences[first : first + SENTENCES_A_TEXT])


def _joined(sentences: list[Sentence]) -> str:
    return "".join(gap + sentence for gap, sentence in sentences).strip()


def _documents(texts: Texts, language: str) -> list[Document]:
    return [Document(text, id=name, language=language) for name, text in texts]
