"""Words that can name the same kind of event, by a wordnet."""

from pathlib import Path
from typing import Self

from eventcoref.language.resources import read_table, resource_folder


def bundled_synonyms(language: str) -> Path:
    return resource_folder(language) / "synonyms.tsv.gz"


class Synonyms:
    """The senses of verbs and of nouns for events. English words are lemmas, in lower case."""

    def __init__(self, senses: dict[str, str]) -> None:
        self._senses = senses  # a word's sense numbers, between spaces

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(read_table(path))

    def senses(self, word: str) -> list[str]:
        return self._senses.get(word, "").split()

    def related(self, word: str, other: str) -> bool:
        """Whether two words are the same, share a sense, or are linked by derivation, as die and death."""
        return word == other or not set(self.senses(word)).isdisjoint(self.senses(other))
