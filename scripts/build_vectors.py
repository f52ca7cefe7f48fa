"""Rebuild features/LANG/vectors.npz from a sentence encoder: `build_vectors.py zh|en`.

Needs the extra `neural`, the corpora under EVENTCOREF_CORPORA, and for English WordNet 3.0.
"""

import sys
from collections import Counter
from importlib.resources import files
from itertools import groupby

import numpy as np
import torch
from language_sources import ewt, gum, news, senses_by_word, synsets
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from transformers import AutoModel, AutoTokenizer

from eventcoref.document import Document
from eventcoref.language.analyzers import load_analyzer
from eventcoref.language.lexicon import english_lexicon
from eventcoref.language.vectors import SCALE, WordVectors, bundled_vectors
from eventcoref.language.working import working_copy

ENCODERS = {
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "en": "sentence-transformers/all-MiniLM-L6-v2",
}
DIMENSIONS = 48
CLASSES = (64, 400, 2500)
CHINESE_WORDS = 40_000


def news_words(language: str) -> Counter[str]:
    texts = news(language, "opennews/{}/train", "starter/{}", "unlabelled/pool/{}")
    analyses = load_analyzer("builtin", language).analyze(
        [working_copy(Document(t), language) for t in texts]
    )
    return Counter(word.lower() for analysis in analyses for word in analysis.words + analysis.lemmas)


def chinese_words() -> set[str]:
    entries = map(str.split, (files("jieba") / "dict.txt").read_text("utf-8").splitlines())
    counts = Counter({word: int(count) for word, count, _ in entries})
    words = {word for word, _ in counts.most_common(CHINESE_WORDS)} | news_words("zh").keys()
    return {word for word in words.union(*words) if all("一" <= character <= "鿕" for character in word)}


def english_words() -> set[str]:
    counts = news_words("en")
    counts.update(
        form.lower() for sentence in ewt("train") + gum("train") for token in sentence for form in token[:2]
    )
    words = {word for word, count in counts.items() if count > 2 or english_lexicon().readings(word)}
    words |= AutoTokenizer.from_pretrained(ENCODERS["en"]).get_vocab().keys()
    words |= {word for synset in synsets("v") for word in synset.words if word.islower()}
    return {word for word in words if word.isalpha() and word.isascii()}


def encoded(words: list[str], encoder: str) -> NDArray[np.float32]:
    """Each word as a sentence of its own."""
    pieces = AutoTokenizer.from_pretrained(encoder)(words)["input_ids"]
    model = AutoModel.from_pretrained(encoder).eval()
    vectors = np.zeros((len(words), model.config.hidden_size), np.float32)
    by_length = sorted(range(len(words)), key=lambda row: len(pieces[row]))
    for _, group in groupby(by_length, key=lambda row: len(pieces[row])):
        rows = list(group)
        for batch in (rows[start : start + 256] for start in range(0, len(rows), 256)):
            with torch.inference_mode():
                states = model(torch.tensor([pieces[row] for row in batch])).last_hidden_state
            vectors[batch] = states.mean(dim=1).numpy()
    return normalize(vectors)


def mended(words: list[str], vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """Move each English word that the encoder knows only in pieces toward related words that it knows whole.

    Otherwise "slay" lies beside "slat" and "sled", and not beside "murder".
    """
    vocabulary = AutoTokenizer.from_pretrained(ENCODERS["en"]).get_vocab()
    whole = {word: row for row, word in enumerate(words) if word in vocabulary}
    senses = {word_class: senses_by_word(word_class) for word_class in "nva"}
    by_key = {synset.key: synset for word_class in senses for synset in synsets(word_class)}
    result = vectors.copy()
    for row, word in enumerate(words):
        if word in whole or not english_lexicon().readings(word):
            continue
        related = []
        for word_class, keys in senses.items():
            stem = word if word in keys else english_lexicon().stem(word, word_class)
            if stem in keys:
                first = by_key[keys[stem][0]]
                broader = [by_key[key] for symbol, key, _, _ in first.pointers if symbol in "@&"]
                related += (
                    [stem] * 4 + first.words * 2 + [other for near in broader for other in near.words[:2]]
                )
        if rows := [whole[other] for other in related if other in whole]:
            result[row] = 0.5 * vectors[row] + vectors[rows].mean(axis=0)
    return normalize(result)


def build(language: str) -> None:
    words = sorted(chinese_words() if language == "zh" else english_words())
    full = encoded(words, ENCODERS[language])
    if language == "en":
        full = mended(words, full)
    # The strongest directions tell frequency and spelling more than sense, so all are brought closer in size.
    pca = PCA(128, random_state=0).fit(full)
    wide = pca.transform(full) / pca.explained_variance_**0.25
    small = np.rint(normalize(wide[:, :DIMENSIONS]) * SCALE).astype(np.int8)
    clusterings = [KMeans(size, init="random", n_init=1, max_iter=15, random_state=0) for size in CLASSES]
    classes = np.stack([clustering.fit_predict(normalize(wide)) + 1 for clustering in clusterings], axis=1)
    unknown_row = ((1, 0), (0, 0))
    vectors = WordVectors(
        ["", *words], np.pad(small, unknown_row), np.pad(classes.astype(np.int16), unknown_row)
    )
    vectors.save(bundled_vectors(language))
    print(f"{bundled_vectors(language)}: {len(words)} words")


if __name__ == "__main__":
    build(sys.argv[1])
