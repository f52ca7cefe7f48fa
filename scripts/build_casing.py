"""Rebuild the model that restores capitals, in models/tagger-en, and measure it on opennews dev.

Needs the extra `neural`, the corpora under EVENTCOREF_CORPORA, and WordNet 3.0.
"""

from collections import defaultdict

import numpy as np
from language_sources import ewt, gum, news, synsets, write_table
from transformers import AutoTokenizer

from eventcoref.language.casing import TEMPLATES, case_columns, lower_case, restore_case
from eventcoref.language.resources import tagger_folder
from eventcoref.language.sentences import sentence_numbers, sentence_spans
from eventcoref.language.tokens import english_tokens, token_offsets
from eventcoref.learning.crf import fit_crf


def build_spellings() -> None:
    """A cased encoder's vocabulary is in order of frequency; WordNet adds rarer names."""
    vocabulary = AutoTokenizer.from_pretrained("google-bert/bert-base-cased").get_vocab()
    names = {name for synset in synsets("n") for word in synset.words for name in word.split("_")}
    spellings = defaultdict(list)
    for form in sorted(vocabulary, key=vocabulary.get):
        if form.isalpha() and form.isascii():
            spellings[form.lower()].append(form)
    for name in sorted(names, reverse=True):
        if name.isalpha() and not name.islower():
            spellings.setdefault(name.lower(), [name])
    write_table(
        tagger_folder() / "spellings.tsv.gz", {word: " ".join(forms) for word, forms in spellings.items()}
    )


def is_usually_cased(sentence: str) -> bool:
    """Neither careless, nor shouted, nor a title."""
    long_words = [word for word in sentence.split() if len(word) > 3 and word.isalpha()]
    small = sum(word.islower() for word in long_words)
    return sentence.lstrip("\"'(")[:1].isupper() and " i " not in sentence and 4 * small > len(long_words)


def build_crf() -> None:
    texts = news("en", "opennews/{}/train", "starter/{}", "unlabelled/pool/{}")
    sentences = [text[start:end] for text in texts for start, end in sentence_spans(text, "en")]
    sentences += [" ".join(word for word, _, _ in sentence) for sentence in ewt("train") + gum("train")]
    text = "\n".join(filter(is_usually_cased, sentences))
    lower = lower_case(text)
    words = english_tokens(lower)
    starts, ends = token_offsets(lower, words)
    forms = (text[start:end] for start, end in zip(starts, ends, strict=True))
    labels = [
        "lower" if form == word else "upper" if form.isupper() and len(form) > 1 else "capital"
        for form, word in zip(forms, words, strict=True)
    ]
    numbers = sentence_numbers(lower, "en", starts, cased=False)
    keys = TEMPLATES.keys(case_columns(words, numbers))
    crf = fit_crf(keys, labels, numbers, c1=0.3, c2=0.3, max_iterations=80, negligible=0.02)
    np.savez_compressed(tagger_folder() / "casing.npz", allow_pickle=False, **crf.to_arrays())


def score() -> None:
    texts = news("en", "opennews/{}/dev")
    restored = [restore_case(lower_case(text)) for text in texts]
    pairs = [
        (text[start:end], other[start:end])
        for text, other in zip(texts, restored, strict=True)
        for start, end in zip(*token_offsets(text, english_tokens(text)), strict=True)
        if text[start].isalpha()
    ]
    capitals = [word == other for word, other in pairs if not word.islower()]
    print(f"{len(pairs)} words: {np.mean([word == other for word, other in pairs]):.1%} right")
    print(f"{len(capitals)} with a capital: {np.mean(capitals):.1%} right")


if __name__ == "__main__":
    build_spellings()
    build_crf()
    score()
