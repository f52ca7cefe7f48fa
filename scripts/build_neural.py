"""Rebuild the bundled neural models and their cards: `python -m scripts.build_neural`.

It needs EVENTCOREF_CORPORA. An interrupted run goes on from runs/neural.
"""

import argparse
from pathlib import Path

from eventcoref.backends import fit_model
from eventcoref.cli.reporting import end_progress, progress
from eventcoref.document import LANGUAGES
from eventcoref.resolver import Training, Workspace
from scripts.language_sources import corpora_folder
from scripts.publishing import SOURCES, publish
from scripts.training_data import labelled_pool, opennews, trigger_sentences, written

BUNDLED = {"epochs": 4, "trigger_biases": [0]}  # on this much text, an epoch takes ten minutes of one core
LARGER = {"epochs": 4, "tuned_layers": 6, "adapter_rank": 24}  # the rank keeps the model under 10 MB
ENCODER_CREDIT = {"zh": "Devlin et al. 2019, Apache-2.0", "en": "Liu et al. 2019, MIT"}
CARD = """# The bundled model `{language}-neural`

Lu and Ng's span model for ACE 2005's 33 kinds of event in {name} news.
Its settings, in `manifest.json`, start from the preset `default`.
It holds heads and adapters for the lower {layers} layers of `{encoder}` ({credit}),
which is downloaded on first use. `python -m scripts.build_neural{flag}` rebuilds it.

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


def build(language: str, corpora: Path, is_larger: bool) -> None:
    news = opennews(corpora, language)
    train = news["train"] + labelled_pool(corpora, language) + written(language)
    if is_larger:
        train += trigger_sentences(language)
    training = Training(language=language, backend="neural", options=LARGER if is_larger else BUNDLED)
    model = fit_model(train, news["dev"], training, Workspace(folder=Path("runs/neural"), progress=progress))
    end_progress()
    encoder = model.manifest.settings["encoder"]
    publish(
        model,
        f"{language}-neural",
        news["test"],
        CARD,
        flag=" --larger" if is_larger else "",
        layers=encoder["layers"],
        encoder=encoder["name"],
        credit=ENCODER_CREDIT[language],
        sources=SOURCES[language],
        **model.manifest.data,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", choices=LANGUAGES, nargs="+", default=LANGUAGES)
    parser.add_argument("--larger", action="store_true", help="tune six layers, on more text in English")
    arguments = parser.parse_args()
    for language in arguments.lang:
        build(language, corpora_folder(), arguments.larger)


if __name__ == "__main__":
    main()
