"""Readers of the open data from which the language resources are built."""

import gzip
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from eventcoref import formats
from eventcoref.document import Document
from eventcoref.language.working import working_copy

ROOT = Path(__file__).resolve().parents[1]
WORDNET_CLASSES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}

Sentence = list[tuple[str, str, str]]  # word, lemma and Penn tag


def corpora_folder() -> Path:
    if "EVENTCOREF_CORPORA" not in os.environ:
        raise SystemExit("set EVENTCOREF_CORPORA to the folder of outside corpora")
    return Path(os.environ["EVENTCOREF_CORPORA"])


def wordnet_folder() -> Path:
    """WordNet 3.0's database, by default where Debian's wordnet-base puts it."""
    return Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))


def ewt(split: str) -> list[Sentence]:
    folder = corpora_folder() / "ud_english_ewt" / "not-to-release"
    names = (folder / "file-lists" / f"files.{split}").read_text().split()
    return _conllu(folder / "sources" / name for name in names)


def gum(split: str, genres: tuple[str, ...] = ("news", "interview", "academic", "court")) -> list[Sentence]:
    """GUM without biographies and travel guides, on which the event models are tested."""
    folder = corpora_folder() / "gum"
    section = (folder / "splits.md").read_text().split(f"## {split}\n")[1].split("##")[0]
    paths = (folder / "dep" / f"{name}.conllu" for name in re.findall(r"GUM_\w+", section))
    return _conllu(path for path in paths if path.exists() and path.name.split("_")[1] in genres)


def _conllu(paths: Iterable[Path]) -> list[Sentence]:
    blocks = (block for path in paths for block in path.read_text("utf-8").split("\n\n"))
    rows = ([line.split("\t") for line in block.splitlines()] for block in blocks)
    sentences = ([(row[1], row[2], row[4]) for row in block if row[0].isdigit()] for block in rows)
    return [sentence for sentence in sentences if sentence]


def news(language: str, *folders: str) -> list[str]:
    """The working texts of folders of the corpora, such as "opennews/{}/train"."""
    paths = formats.find_inputs([corpora_folder() / folder.format(language) for folder in folders])
    documents: Iterator[Document] = (document for path in paths for document in formats.read(path))
    return [working_copy(document, language).text for document in documents]


@dataclass
class Synset:
    key: str  # such as 01323958-v
    topic: int  # the number of its lexicographer file
    words: list[str]
    # The symbol, the other synset's key, and the numbers of the two words, or 0 for whole synsets.
    pointers: list[tuple[str, str, int, int]]


def synsets(word_class: str) -> Iterator[Synset]:
    for line in (wordnet_folder() / f"data.{WORDNET_CLASSES[word_class]}").read_text().splitlines():
        if line.startswith(" "):
            continue
        fields = line.split()
        end = 4 + 2 * int(fields[3], 16)
        starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
        pointers = [
            (symbol, f"{offset}-{other}", int(numbers[:2], 16), int(numbers[2:], 16))
            for symbol, offset, other, numbers in (fields[start : start + 4] for start in starts)
        ]
        words = [word.partition("(")[0] for word in fields[4:end:2]]
        yield Synset(f"{fields[0]}-{word_class}", int(fields[1]), words, pointers)


def senses_by_word(word_class: str) -> dict[str, list[str]]:
    """The keys of each word's synsets, the commonest first."""
    lines = (wordnet_folder() / f"index.{WORDNET_CLASSES[word_class]}").read_text().splitlines()
    entries = (line.split() for line in lines if not line.startswith(" "))
    return {entry[0]: [f"{offset}-{word_class}" for offset in entry[-int(entry[2]) :]] for entry in entries}


def write_table(path: Path, table: dict[str, str]) -> None:
    """Write what `resources.read_table` reads; the same table gives the same bytes."""
    lines = "".join(f"{key}\t{value}\n" for key, value in sorted(table.items()))
    path.write_bytes(gzip.compress(lines.encode(), mtime=0))
