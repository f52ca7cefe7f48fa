"""Rebuild the genre benchmark's texts from public corpora. A seeded rule picks them, whatever they say."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from eventcoref.document import Document

SEED = 0
TEXTS_PER_GENRE = 30
GUM_HELD_OUT = {  # GUM's own dev and test documents
    *(f"GUM_bio_{name}" for name in ("byron", "emperor", "dvorak", "jespersen")),
    *(f"GUM_voyage_{name}" for name in ("athens", "coron", "oakland", "vavau")),
}
SHORTEST = {"zh": 150, "en": 100}  # characters; words

Sentence = tuple[str, str]  # what stands between it and the sentence before, and its text


def genre_texts(corpora: Path) -> dict[str, Document]:
    """The unlabelled texts by id. Each names its genre in `fields`."""
    ewt, gsd = corpora / "ud_english_ewt", corpora / "ud_chinese" / "UD_Chinese-GSDSimp"
    web = treebank([ewt / "en_ewt-ud-dev.conllu", ewt / "en_ewt-ud-test.conllu"])
    sources = {
        ("zh", "finance"): fewfc(corpora / "fewfc" / "rearranged"),
        ("zh", "encyclopaedia"): treebank([gsd / "zh_gsdsimp-ud-test.conllu"], gap="\n"),
        ("en", "biography"): gum(corpora, "bio"),
        ("en", "travel"): gum(corpora, "voyage"),
        ("en", "blog"): {name: sentences for name, sentences in web.items() if name.startswith("weblog")},
    }
    texts = {}
    for (language, genre), documents in sources.items():
        pool = dict(
            passage
            for name, sentences in documents.items()
            for passage in passages(name, sentences, language)
        )
        for name in sorted(sorted(pool, key=lottery)[:TEXTS_PER_GENRE]):
            texts[name] = Document(pool[name], id=name, language=language, fields={"genre": genre})
    return texts


def lottery(name: str) -> bytes:
    """A random rank that, unlike `random.sample`, is the same in every version of Python."""
    return hashlib.sha256(f"{SEED} {name}".encode()).digest()


def passages(name: str, sentences: list[Sentence], language: str) -> Iterator[tuple[str, str]]:
    """Cut a document into the shortest runs of sentences that are long enough, as (id, text)."""
    first, text = 1, ""
    for number, (gap, sentence) in enumerate(sentences, 1):
        text += (gap if text else "") + sentence
        if len(text if language == "zh" else text.split()) >= SHORTEST[language]:
            yield f"{name}:{first}-{number}", text
            first, text = number + 1, ""


def treebank(paths: Iterable[Path], gap: str = " ") -> dict[str, list[Sentence]]:
    """The sentences of each document in CoNLL-U files. A file that marks no documents is one."""
    documents: dict[str, list[Sentence]] = {}
    for path in paths:
        name = path.stem
        for block in path.read_text("utf-8").strip().split("\n\n"):
            comments = dict(re.findall(r"^# (newdoc id|text) = (.*)", block, re.MULTILINE))
            name = comments.get("newdoc id", name)
            documents.setdefault(name, []).append(("\n" if "# newpar" in block else gap, comments["text"]))
    return documents


def gum(corpora: Path, genre: str) -> dict[str, list[Sentence]]:
    """The dev and test documents, which are too short for the whole sample, and two drawn from train."""
    paths = sorted(
        (corpora / "gum" / "dep").glob(f"GUM_{genre}_*.conllu"), key=lambda path: lottery(path.stem)
    )
    held_out = [path for path in paths if path.stem in GUM_HELD_OUT]
    return treebank(held_out + [path for path in paths if path not in held_out][:2])


def fewfc(folder: Path) -> dict[str, list[Sentence]]:
    """Each test file as one document, with an item on each line."""
    return {
        f"fewfc_{name}": [
            ("\n", json.loads(line)["content"].strip())
            for line in (folder / f"{name}.json").read_bytes().splitlines()
        ]
        for name in ("test_base", "test_trans")
    }
