"""Rebuild features/*/synonyms.tsv.gz.

Needs WordNet 3.0, and the Chinese Open Wordnet under EVENTCOREF_CORPORA.
"""

from collections import defaultdict

from language_sources import corpora_folder, senses_by_word, synsets, write_table

from eventcoref.language.synonyms import bundled_synonyms

EVENT_TOPICS = {4, 10, 11, 14, 21, 22, 26}  # act, communication, event, group, possession, process, state
COMMON_SENSES = 4  # a word's rarer senses would tie it to nearly everything


def english_senses() -> list[set[str]]:
    senses_of = [*senses_by_word("n").items(), *senses_by_word("v").items()]
    common = {(word, key) for word, keys in senses_of for key in keys[:COMMON_SENSES]}
    kept = {s.key: s for s in [*synsets("v"), *(s for s in synsets("n") if s.topic in EVENT_TOPICS)]}
    senses = []
    for key, synset in kept.items():
        words = {word for word in synset.words if (word, key) in common}
        derived = {
            kept[other].words[target - 1]
            for symbol, other, source, target in synset.pointers
            if symbol == "+" and other in kept and synset.words[source - 1] in words
        }
        if key.endswith("v") or derived or synset.topic in (4, 11):
            senses.append({word for word in words | derived if word.isalpha() and word.islower()})
    return senses


def chinese_senses() -> list[set[str]]:
    senses = defaultdict(set)
    for line in (corpora_folder() / "cow/wns/cow/wn-data-cmn.tab").read_text("utf-8").splitlines():
        key, *_, word = line.split("\t")
        if word.isalpha() and not word.isascii() and len(word) <= 4:
            senses[key].add(word)
    verbs = {word for key, words in senses.items() if key.endswith("v") for word in words}
    return [words for key, words in senses.items() if key[-1] in "nv" and words & verbs]


def write(language: str, senses: list[set[str]]) -> None:
    numbers = defaultdict(list)
    for number, words in enumerate(sorted({tuple(sorted(words)) for words in senses if len(words) > 1})):
        for word in words:
            numbers[word].append(str(number))
    write_table(bundled_synonyms(language), {word: " ".join(found) for word, found in numbers.items()})


if __name__ == "__main__":
    write("en", english_senses())
    write("zh", chinese_senses())
