import random
from dataclasses import replace

import pytest
from marked_text import marked

from eventcoref import formats

NAMES = ["Voss", "Ray", "Okoro", "Lind", "Sato", "Marsh"]


def report(number):
    """Six attacks, of which those corefer that have one tense. The text gives no sign of the tense."""
    chance = random.Random(number)
    tenses = chance.sample(["Past", "Future"] * 3, 6)
    sentences = [
        f"{{{name}|{name} PER Individual}} [attacked|{tense} Attack Attacker={name} tense={tense}] and left."
        for name, tense in zip(chance.choices(NAMES, k=6), tenses, strict=True)
    ]
    return replace(marked(f"It is the report of day {number}. {' '.join(sentences)}"), id=f"d{number}")


@pytest.fixture(scope="session")
def tense_corpus(tmp_path_factory):
    """A folder with 16 training documents and 6 test documents."""
    folder = tmp_path_factory.mktemp("corpus")
    for split, numbers in (("train", range(16)), ("test", range(16, 22))):
        lines = "".join(formats.WRITERS["json"](map(report, numbers)))
        (folder / f"{split}.jsonl").write_text(lines, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def tense_model(tense_corpus, tmp_path_factory):
    """Trained on gold attributes, so it links by tense."""
    import eventcoref

    folder = tmp_path_factory.mktemp("model") / "en"
    eventcoref.train(tense_corpus, "en", out=folder, given="attributes", features="paper")
    return folder
