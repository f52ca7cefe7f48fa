"""Small word vectors and word classes, which stand in for a thesaurus."""

from collections.abc import Iterable
from itertools import count, repeat
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eventcoref.language.resources import resource_folder

SCALE = 127  # the length of a stored vector


def bundled_vectors(language: str) -> Path:
    return resource_folder(language) / "vectors.npz"


class WordVectors:
    """Row 0 stands for every unknown word: its vector and its classes are 0. English is in lower case."""

    def __init__(self, words: list[str], vectors: NDArray[np.int8], classes: NDArray[np.int16]) -> None:
        self.words = words  # by row, so the first is ""
        self.vectors = vectors
        self.classes = classes  # one column a clustering, from coarse to fine
        self._rows = dict(zip(words, count()))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(arrays["words"].tobytes().decode().split("\n"), arrays["vectors"], arrays["classes"])

    def save(self, path: Path) -> None:
        words = np.frombuffer("\n".join(self.words).encode(), np.uint8)
        np.savez_compressed(path, words=words, vectors=self.vectors, classes=self.classes)

    def rows(self, words: Iterable[str]) -> NDArray[np.int64]:
        return np.fromiter(map(self._rows.get, words, repeat(0)), np.int64)
