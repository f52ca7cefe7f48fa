"""The word lists and vectors that features read. A model keeps its own copy of each."""

import re
import shutil
import tomllib
from collections.abc import Sequence
from pathlib import Path
from struct import Struct
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eventcoref.language.places import Places
from eventcoref.language.resources import resource_folder
from eventcoref.language.synonyms import Synonyms
from eventcoref.language.vectors import SCALE, WordVectors
from eventcoref.learning.features import ABSENT, Column, Memo, code

WORD_COLUMNS = (
    *("word", "shape", "prefix", "suffix", "ending", "length", "class1", "class2", "class3", "vector"),
    *("cues", "cue", "base_a", "structure_a", "base_b", "structure_b", "is_place"),
)
_PACKED = Struct(f"{len(WORD_COLUMNS)}q")
_ENGLISH_ENDING = re.compile(r"(?<=...)(ations?|ments?|ions?|ings?|ures?|als?|e[rd]?s?|ie[sd]|[sy])$")
_RUN = re.compile(r"(.)\1+")


class Lexicons:
    """The files of one folder: features/<language> before training, and the model's copy of it after."""

    def __init__(self, folder: Path, language: str) -> None:
        self.language = language
        self._folder = folder
        lists = tomllib.loads((folder / "cues.toml").read_text(encoding="utf-8"))
        self.words = {name: frozenset(words.split()) for name, words in lists["words"].items()}
        self.cue_bits = {name: 1 << bit for bit, name in enumerate(lists["cues"])}
        self._cues: dict[str, int] = {}
        for name, words in lists["cues"].items():
            for word in words.split():
                self._cues[word] = self._cues.get(word, 0) | self.cue_bits[name]
        self.vectors = WordVectors.load(folder / "vectors.npz")
        self.synonyms = Synonyms.load(folder / "synonyms.tsv.gz")
        self.places = Places.load(folder / "places.tsv")
        self._described = Memo(self._describe, limit=60_000)

    @classmethod
    def bundled(cls, language: str) -> Self:
        return cls(resource_folder(language), language)

    def copy_to(self, folder: Path) -> None:
        shutil.copytree(self._folder, folder, copy_function=shutil.copyfile)

    def unit_vectors(self, rows: int | slice) -> NDArray[np.float32]:
        return np.divide(self.vectors.vectors[rows], SCALE, dtype=np.float32)

    def columns(self, words: Sequence[str]) -> dict[str, Column]:
        """Everything that follows from a word's spelling."""
        packed = np.frombuffer(b"".join(map(self._described.__getitem__, words)), np.int64)
        return dict(zip(WORD_COLUMNS, packed.reshape(-1, len(WORD_COLUMNS)).T, strict=True))

    def basic_verbs(self, word: str) -> list[tuple[str, str]]:
        """The basic verbs that a word is built on, each with the word's structure. In English: its stem."""
        if self.language == "en":
            stem = _ENGLISH_ENDING.sub("", word)
            return [(_RUN.sub(r"\1", stem), word[len(stem) :])] if word.isalpha() else []
        verbs = self.words["verb_characters"]
        if len(word) != 2:
            return [(word, "BV")] if word in verbs else []
        first, second = word[0], word[1]
        after = "verb" if second in verbs else "complement" if second == "了" else "noun"
        before = "verb" if first in verbs else "noun"
        return [found for found in ((first, f"BV+{after}"), (second, f"{before}+BV")) if found[0] in verbs]

    def _describe(self, text: str) -> bytes:
        word = text.lower()
        row = int(self.vectors.rows([word])[0])
        classes = self.vectors.classes[row].tolist() if row else [ABSENT] * 3
        cues = self._cues.get(word, 0)
        bases = [code(part) for base in self.basic_verbs(word) for part in base] + [ABSENT] * 4
        short, long = (1, 2) if self.language == "zh" else (2, 4)
        prefix = word[: 1 if self.language == "zh" else 4]
        spelling = map(
            code, (word, _SHAPES[text[:20].translate(_KINDS)], prefix, word[-short:], word[-long:])
        )
        cue = code(word) if cues else ABSENT
        is_place = self.places.canonical(word) is not None
        return _PACKED.pack(*spelling, min(len(word), 5), *classes, row, cues, cue, *bases[:4], is_place)


def _kind_of(code_point: int) -> str:
    character = chr(code_point)
    if character.isdigit():
        return "0"
    if character.isupper():
        return "X"
    if character.islower():
        return "x"
    return "数" if character.isnumeric() else "字" if character.isalpha() else character


_KINDS = Memo(_kind_of)
_SHAPES: Memo[str, str] = Memo(lambda kinds: _RUN.sub(r"\1\1", kinds))
