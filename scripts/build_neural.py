"""Rebuild the bundled neural models and their cards: `python -m scripts.build_neural`.

It needs EVENTCOREF_CORPORA. An interrupted run goes on from runs/neural.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from eventcoref import formats
from eventcoref.backends import fit_model
from eventcoref.cli.reporting import end_progress, progress
from eventcoref.document import LANGUAGES, Document
from eventcoref.learning.bundle import bundled_folder
from eventcoref.resolver import Resolver, Training, Workspace
from eventcoref.scoring import score
from scripts.build_models import LIMITS, NAMES, SOURCES
from scripts.language_sources import corpora_folder
from scripts.training_data import labelled_pool, written

OPTIONS = {"epochs": 4}  # on this much text, an epoch takes about ten minutes of one core
ENCODER_CREDIT = {"zh": "Devlin et al. 2019, Apache-2.0", "en": "Liu et al. 2019, MIT"}
CARD = """# The bundled model `{language}-neural`

Lu and Ng's span model for ACE 2005's 33 kinds of event in {name} news, trained with the preset `{preset}`.
It holds heads and adapters for the lower {layers} layers of `{encoder}` ({credit}),
which is downloaded on first use. `python -m scripts.build_neural` rebuilds it.

## Training data

{documents:,} documents with {event_mentions:,} event mentions: opennews train, the news labelled in
`corpora/labels`, and the model-written fiction of `corpora/starter` and `corpora/written`.
The news is from {sources}.

All of it is model-labelled, and no person has checked the labels. The opennews dev split chose the epoch
and the threshold, and calibrated `link_score`.

## Agreement with the labels of opennews test

| Trigger F1 | AVG-F | AVG-F on given triggers and subtypes |
|---:|---:|---:|
| {trigger_f1:.1f} | {avg_f:.1f} | {avg_f_given:.1f} |

These cannot be compared with scores on ACE or KBP. docs/neural.md has more figures, and the model's limits.
{limit}
"""


def publish(model: Resolver, test: list[Document], folder: Path) -> None:
    """Score a model, and write it with its card."""
    language, settings = model.language, model.manifest.settings
    found = score(test, model.pipe(test))
    figures = {
        "trigger_f1": found["trigger"].f1,
        "avg_f": found.avg_f,
        "avg_f_given": score(test, model.pipe(test, given="subtypes")).avg_f,
    }
    model.manifest.scores["opennews test"] = {name: round(value, 2) for name, value in figures.items()}
    model.manifest.data["labels"] = "model-labelled"
    card = CARD.format(
        language=language,
        name=NAMES[language],
        preset=settings["preset"],
        layers=settings["encoder"]["layers"],
        encoder=settings["encoder"]["name"],
        credit=ENCODER_CREDIT[language],
        sources=SOURCES[language],
        limit=LIMITS[language],
        **model.manifest.data,
        **figures,
    )
    with tempfile.TemporaryDirectory() as scratch:  # `save` refuses to write among the bundled models
        model.save(scratch)
        shutil.copytree(scratch, folder, dirs_exist_ok=True)
    (folder / "README.md").write_text(card, encoding="utf-8")
    print(folder, figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", choices=LANGUAGES, nargs="+", default=LANGUAGES)
    arguments, corpora = parser.parse_args(), corpora_folder()
    for language in arguments.lang:
        splits = formats.read_corpus([corpora / "opennews"], language).splits
        documents = splits["train"] + labelled_pool(corpora, language) + written(language)
        training = Training(language=language, backend="neural", options=OPTIONS)
        model = fit_model(
            documents, splits["dev"], training, Workspace(folder=Path("runs/neural"), progress=progress)
        )
        end_progress()
        publish(model, splits["test"], bundled_folder() / f"{language}-neural")


if __name__ == "__main__":
    main()
