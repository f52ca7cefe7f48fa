"""Rebuild the lexicon and the CRF in models/tagger-en, or with `score dev|test` only measure them.

Needs UD English EWT and GUM under EVENTCOREF_CORPORA, and WordNet 3.0 (Debian: wordnet-base).
"""

import random
import sys
from collections import Counter, defaultdict

import numpy as np
from language_sources import WORDNET_CLASSES, Sentence, ewt, gum, synsets, wordnet_folder, write_table
from numpy.typing import NDArray

from eventcoref.language.characters import code_points, fold, text_of
from eventcoref.language.english import TEMPLATES, EnglishAnalyzer, tagger_columns
from eventcoref.language.lexicon import english_lexicon
from eventcoref.language.resources import tagger_folder
from eventcoref.learning.crf import fit_crf

# Viterbi's time grows with the square of the number of tags.
MERGED_TAGS = {
    **{"NNPS": "NNP", "JJR": "JJ", "JJS": "JJ", "RBR": "RB", "RBS": "RB", "PDT": "DT", "WP$": "PRP$"},
    **{"``": '"', "''": '"', "FW": "NN", "GW": "NN", "AFX": "JJ", "LS": "CD"},
    **dict.fromkeys(["$", "ADD", "NFP", "XX"], "SYM"),
}
HEADLINE_SHARE = 0.15  # of short sentences, which are learned with a capital on every long word


def build_lexicon() -> None:
    uses: Counter[tuple[str, str]] = Counter()
    for line in (wordnet_folder() / "cntlist.rev").read_text().splitlines():
        sense, _, count = line.split()
        word, _, kind = sense.partition("%")
        uses[word, "nvara"[int(kind[0]) - 1]] += 10 * int(count)
    classes = defaultdict(set)
    for word_class in WORDNET_CLASSES:
        for word in (word for synset in synsets(word_class) for word in synset.words):
            if word.isalpha() and word.islower():
                classes[word].add(word_class)
                uses[word, word_class] += 1
    ranked = {word: sorted(found, key=lambda c: (-uses[word, c], c)) for word, found in classes.items()}
    write_table(tagger_folder() / "words.tsv.gz", {word: "".join(found) for word, found in ranked.items()})

    irregular = {}
    for word_class in "nva":
        for line in (wordnet_folder() / f"{WORDNET_CLASSES[word_class]}.exc").read_text().splitlines():
            form, *stems = line.split()
            stem = max(stems, key=lambda stem: uses[stem, word_class])
            if form.isalpha() and word_class in classes.get(stem, ()):
                irregular[f"{word_class} {form}"] = stem
    # Where endings allow two stems (hoped: hope or hop), the rules take the one in -e; keep the exceptions.
    for word in classes:
        if "v" in classes[word] and uses[word, "v"] > uses[word + "e", "v"] > 0:
            for form in (word + "ed", word + "ing"):
                if f"v {word}{word[-1]}{form[len(word) :]}" not in irregular:
                    irregular.setdefault(f"v {form}", word)
    write_table(tagger_folder() / "irregular.tsv.gz", irregular)


def flattened(sentences: list[Sentence]) -> tuple[list[str], list[str], NDArray[np.int64]]:
    words = [text_of(fold(code_points(word), "en")) for sentence in sentences for word, _, _ in sentence]
    words = [{"--": "—", "...": "…", "''": '"', "``": '"'}.get(word, word) for word in words]
    tags = [MERGED_TAGS.get(tag, tag) for sentence in sentences for _, _, tag in sentence]
    return words, tags, np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])


def as_headline(sentence: Sentence) -> Sentence:
    kept = sentence[:-1] if sentence[-1][0] == "." else sentence
    return [(word[0].upper() + word[1:] if len(word) > 3 else word, lemma, tag) for word, lemma, tag in kept]


def build_crf() -> None:
    chance = random.Random(0).random
    sentences = [
        as_headline(sentence) if 4 < len(sentence) < 20 and chance() < HEADLINE_SHARE else sentence
        for sentence in ewt("train") + gum("train")
    ]
    words, tags, numbers = flattened(sentences)
    keys = TEMPLATES.keys(tagger_columns(words, numbers))
    crf = fit_crf(keys, tags, numbers, c1=0.1, c2=0.1, max_iterations=70, negligible=0.02)
    np.savez_compressed(tagger_folder() / "crf.npz", allow_pickle=False, **crf.to_arrays())


def score(split: str) -> None:
    analyzer, lexicon = EnglishAnalyzer(), english_lexicon()
    for name, sentences in [("EWT", ewt(split)), ("GUM news", gum(split, ("news",)))]:
        words, gold, numbers = flattened(sentences)
        tags = analyzer.tag(words, numbers)
        lemmas = [lemma.lower() for sentence in sentences for _, lemma, _ in sentence]
        right = [
            lexicon.lemma(word.lower(), tag) == lemma
            for word, tag, lemma, true_tag in zip(words, tags, lemmas, gold, strict=True)
            if true_tag.startswith("VB") or true_tag in ("NN", "NNS")
            if word.isalpha()
        ]
        accuracy = np.mean(np.array(tags) == np.array(gold))
        print(f"{name} {split}, {len(words)} words: tags {accuracy:.1%}, lemmas {np.mean(right):.1%}")


if __name__ == "__main__":
    if sys.argv[1:2] != ["score"]:
        build_lexicon()
        build_crf()
    score(sys.argv[2] if sys.argv[2:] else "dev")
