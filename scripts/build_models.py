"""Rebuild the bundled classical models and their cards: `make models`, with EVENTCOREF_CORPORA set."""

import argparse
from pathlib import Path

from eventcoref.backends import fit_model
from eventcoref.cli.reporting import end_progress, progress
from eventcoref.document import LANGUAGES, Document
from eventcoref.parallel import cores
from eventcoref.resolver import Training, Workspace
from scripts.language_sources import corpora_folder
from scripts.publishing import SOURCES, publish
from scripts.training_data import labelled_pool, opennews, written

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
    news = opennews(corpora, language)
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

    model.manifest.data["corpora"] = list(parts)
    rows = (
        f"| {name} | {len(documents)} | {sum(len(d.event_mentions) for d in documents):,} | {text} |"
        for name, (documents, text) in parts.items()
    )
    publish(model, language, news["test"], CARD, data="\n".join(rows), documents=len(news["test"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", choices=LANGUAGES, help="only this language")
    parser.add_argument("--jobs", type=int, default=cores())
    arguments = parser.parse_args()
    for language in [arguments.lang] if arguments.lang else LANGUAGES:
        build(language, corpora_folder(), arguments.jobs)


if __name__ == "__main__":
    main()
