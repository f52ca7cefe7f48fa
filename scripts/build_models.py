"""Rebuild the bundled classical models and their cards: `make models`, with EVENTCOREF_CORPORA set."""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from eventcoref import formats
from eventcoref.backends import fit_model, load_model
from eventcoref.cli.reporting import end_progress, progress
from eventcoref.document import LANGUAGES, Document
from eventcoref.learning.bundle import bundled_folder
from eventcoref.parallel import cores
from eventcoref.resolver import Training, Workspace
from eventcoref.scoring import score
from scripts.training_data import DATA, labelled_pool, written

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
CARD = """# The bundled model `{language}`

Finds ACE 2005's 33 kinds of event in {name} news, with entities, arguments, attributes and chains. It is the
classical backend with the `extended` features and the built-in analyser. `make models` rebuilds it.

## Data

| Part | Documents | Event mentions | Text |
|---|---:|---:|---|
{data}

Every label is model-labelled in the ACE 2005 schema. No person has checked them, and they are not the LDC's.
The opennews dev split helped to choose thresholds. The word lists in `lexicons/` are credited in NOTICE.

## Scores

On the opennews test split ({documents} documents), with the default scoring:

| Trigger F1 | AVG-F | AVG-F, triggers and subtypes given |
|---:|---:|---:|
| {trigger_f1:.1f} | {avg_f:.1f} | {avg_f_given:.1f} |

These measure agreement with model-made labels, and are not comparable with scores on ACE or KBP.
docs/accuracy.md has the intervals, each component and other genres.

## Limits

- Other kinds of event, such as earthquakes or product launches, need training.
- Chains lie within one document.
- {limit}
- It misses events and finds false ones. Check the text before relying on a claim about a person.
"""


def build(language: str, corpora: Path, jobs: int) -> None:
    news = formats.read_corpus([corpora / "opennews"], language).splits
    parts: dict[str, tuple[list[Document], str]] = {
        "opennews train": (news["train"], SOURCES[language]),
        "corpora/starter, corpora/written": (
            written(language),
            "fiction written by a model for this project",
        ),
        "corpora/labels": (labelled_pool(corpora, language), "more news from the same sources"),
    }
    train = [document for documents, _ in parts.values() for document in documents]
    model = fit_model(
        train, news["dev"], Training(language=language), Workspace(jobs=jobs, progress=progress)
    )
    end_progress()

    test = news["test"]
    found, given = (score(test, list(model.pipe(test, given=layers))) for layers in ("", "triggers,subtypes"))
    figures = {"trigger_f1": found["trigger"].f1, "avg_f": found.avg_f, "avg_f_given": given.avg_f}
    model.manifest.scores["opennews test"] = {name: round(value, 2) for name, value in figures.items()}
    model.manifest.data |= {"corpora": list(parts), "labels": "model-labelled"}
    rows = (
        f"| {name} | {len(documents)} | {sum(len(d.event_mentions) for d in documents):,} | {text} |"
        for name, (documents, text) in parts.items()
    )
    facts = {
        "name": NAMES[language],
        "limit": LIMITS[language],
        "data": "\n".join(rows),
        "documents": len(test),
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder, bundled = Path(scratch, language), bundled_folder() / language
        model.save(folder)
        if score(test, list(load_model(folder).pipe(test))).as_dict() != found.as_dict():
            raise SystemExit(f"{language}: saving and loading changed the predictions")
        (folder / "README.md").write_text(
            CARD.format(language=language, **facts, **figures), encoding="utf-8"
        )
        shutil.rmtree(bundled, ignore_errors=True)
        shutil.copytree(folder, bundled)
    print(f"{bundled}: {model.manifest.scores}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", choices=LANGUAGES, help="only this language")
    parser.add_argument("--jobs", type=int, default=cores())
    arguments = parser.parse_args()
    corpora = Path(os.environ.get("EVENTCOREF_CORPORA", DATA.parents[1] / "shared" / "corpora"))
    if not (corpora / "opennews").is_dir():
        raise SystemExit("set EVENTCOREF_CORPORA to the folder that holds opennews, ecbplus and unlabelled")
    for language in [arguments.lang] if arguments.lang else LANGUAGES:
        build(language, corpora, arguments.jobs)


if __name__ == "__main__":
    main()
