"""The common words of English, with their word classes and inflections, as WordNet lists them."""

from functools import cache

from eventcoref.language.resources import read_table, tagger_folder

# For each word class, the endings of its inflected forms and what the stem has in their place.
_ENDINGS = {
    "n": [("s", ""), ("ies", "y"), ("es", ""), ("men", "man")],
    "v": [("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    "a": [("er", "e"), ("er", ""), ("est", "e"), ("est", "")],
    "r": [],
}


class Lexicon:
    """Word classes are n(oun), v(erb), a(djective) and (adve)r(b). Words are given in lower case."""

    def __init__(self, classes: dict[str, str], irregular: dict[str, str]) -> None:
        self._classes = classes  # "arrest": "vn", the commonest class first
        self._irregular = irregular  # "v slew": "slay"

    def stem(self, word: str, word_class: str) -> str | None:
        """The word of this class of which `word` is an inflected form."""
        if irregular := self._irregular.get(f"{word_class} {word}"):
            return irregular
        for ending, replacement in _ENDINGS[word_class]:
            if word.endswith(ending):
                stem = word.removesuffix(ending) + replacement
                if len(stem) > 1 and word_class in self._classes.get(stem, ""):
                    return stem
        return None

    def readings(self, word: str) -> str:
        """The classes of the word itself, then in capitals those of its stems. Empty for an unknown word."""
        found = self._classes.get(word, "")
        for word_class in "nva":
            if stem := self.stem(word, word_class):
                found += word_class.upper() + ("!" if self._classes.get(stem, "")[:1] == word_class else "")
        return found

    def lemma(self, word: str, tag: str) -> str:
        """The dictionary form of a word with a Penn tag."""
        if tag == "NNS":
            return self.stem(word, "n") or _without_s(word)
        if tag in ("VBD", "VBN", "VBG", "VBZ"):
            is_stem = "v" in self._classes.get(word, "")
            return self.stem(word, "v") or (word if is_stem else _guessed_verb(word))
        if tag in ("VB", "VBP") and "v" not in self._classes.get(word, ""):
            return self.stem(word, "v") or word
        if tag == "JJ" and word.endswith(("ed", "ain")):  # "the wounded man" speaks of a wounding
            return self.stem(word, "v") or word
        if tag == "JJ" and "a" not in self._classes.get(word, ""):
            return self.stem(word, "a") or word
        return word


def _without_s(word: str) -> str:
    if len(word) < 4 or word.endswith("ss"):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "shes", "ches")) else word.removesuffix("s")


def _guessed_verb(word: str) -> str:
    stem = word.removesuffix("ed") if word.endswith("ed") else word.removesuffix("ing")
    if stem == word or len(stem) < 3:
        return _without_s(word)
    if stem[-1] == stem[-2] and stem[-1] not in "lsf":
        return stem[:-1]
    return stem + "e" if stem.endswith(("at", "iz", "is", "c", "v", "u")) else stem


@cache
def english_lexicon() -> Lexicon:
    folder = tagger_folder()
    return Lexicon(read_table(folder / "words.tsv.gz"), read_table(folder / "irregular.tsv.gz"))
