"""Score a trained model, and put it among the bundled ones with its card."""

import shutil
import tempfile
from pathlib import Path

from eventcoref.backends import load_model
from eventcoref.document import Document
from eventcoref.learning.bundle import bundled_folder
from eventcoref.resolver import Resolver
from eventcoref.scoring import score

NAMES = {"zh": "Chinese", "en": "English"}
SOURCES = {
    "zh": "Voice of America, 2020-21 (public domain), and Chinese Wikinews (CC BY 2.5)",
    "en": "Wikinews (CC BY 2.5, or public domain), ECB+ train and dev topics (Cybulska and Vossen 2014, "
    "CC BY 3.0) and MEANTIME (Minard et al. 2016, CC BY 4.0)",
}
LIMITS = {
    "zh": "Its real Chinese text is nine-tenths one broadcaster's political news.",
    "en": "It has seen text from ECB+ train and dev and from MEANTIME, so do not score it on those.",
}


def publish(model: Resolver, folder_name: str, test: list[Document], card: str, **facts: object) -> None:
    """The `card` is a template, filled with the `facts`, the scores and what is known of the language."""
    language = model.language
    found, given = (score(test, model.pipe(test, given=layers)) for layers in ("", "subtypes"))
    figures = {"trigger_f1": found["trigger"].f1, "avg_f": found.avg_f, "avg_f_given": given.avg_f}
    model.manifest.scores["opennews test"] = {name: round(value, 2) for name, value in figures.items()}
    model.manifest.data["labels"] = "model-labelled"
    facts |= {"language": language, "name": NAMES[language], "limit": LIMITS[language], **figures}
    with tempfile.TemporaryDirectory() as scratch:  # `save` refuses to write among the bundled models
        folder, bundled = Path(scratch, folder_name), bundled_folder() / folder_name
        model.save(folder)
        if score(test, load_model(folder).pipe(test)).as_dict() != found.as_dict():
            raise SystemExit(f"{folder_name}: saving and loading changed the predictions")
        (folder / "README.md").write_text(card.format(**facts), encoding="utf-8")
        shutil.rmtree(bundled, ignore_errors=True)
        shutil.copytree(folder, bundled)
    print(f"{bundled}: {model.manifest.scores}")
