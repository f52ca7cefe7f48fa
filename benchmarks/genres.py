"""Score models outside the news, and on one Chinese corpus in each script.

    EVENTCOREF_CORPORA=FOLDER python -m benchmarks.genres [MODEL...] [--scripts CORPUS] [--json]

The labels are model-labelled and for evaluation only: never train or tune on them.
"""

import argparse
import json
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from opencc import OpenCC

from benchmarks.genre_texts import genre_texts
from eventcoref.backends import load_model
from eventcoref.document import LANGUAGES, Document, Layer, Span
from eventcoref.errors import EventcorefError
from eventcoref.formats import read_corpus
from eventcoref.scoring import score
from scripts.standoff import attach

LABELS = Path(__file__).resolve().parents[1] / "corpora" / "labels"
TO_SIMPLIFIED = OpenCC("t2s")
TRADITIONAL = ("s2t", "s2twp", "s2hk")  # OpenCC's standard, Taiwan's with its own words, and Hong Kong's
HEADINGS = {
    "precision": "trigger P",
    "recall": "trigger R",
    "f1": "trigger F1",
    "avg_f": "AVG-F",
    "event_free_texts": "event-free texts",
    "false_events": "false events in them",
    "false_events_per_1000": "per 1,000 characters",
    "avg_f_change": "AVG-F against simplified",
}

Row = dict[str, Any]


def labelled_genres(corpora: Path, language: str) -> dict[str, list[Document]]:
    genres: dict[str, list[Document]] = {}
    for document in attach(LABELS / f"genres-{language}.jsonl.gz", genre_texts(corpora)):
        genres.setdefault(document.fields["genre"], []).append(document)
    return genres


def accuracy(keys: Sequence[Document], responses: Sequence[Document]) -> Row:
    scores = score(keys, responses)
    trigger = scores["trigger"]
    return {
        "texts": len(keys),
        "triggers": sum(len(key.event_mentions) for key in keys),
        "precision": trigger.precision,
        "recall": trigger.recall,
        "f1": trigger.f1,
        "avg_f": scores.avg_f if "avg_f" in scores else None,
    }


def false_events(keys: Sequence[Document], responses: Sequence[Document]) -> Row:
    """Count the events, each chain once, that were found in texts that have none."""
    event_free = [response for key, response in zip(keys, responses, strict=True) if not key.event_mentions]
    found = sum(len(response.events) for response in event_free)
    characters = sum(len(response.text) for response in event_free)
    return {
        "event_free_texts": len(event_free),
        "false_events": found,
        "false_events_per_1000": 1000 * found / characters if characters else None,
    }


def in_script(document: Document, converter: OpenCC) -> Document:
    """The converted text with its triggers and chains. A regional word may be longer or shorter."""
    text = converter.convert(document.text)
    before, after = TO_SIMPLIFIED.convert(document.text), TO_SIMPLIFIED.convert(text)
    offsets = [
        new_start + (offset - start) * (new_end - new_start) // (end - start)
        for _, start, end, new_start, new_end in SequenceMatcher(None, before, after, False).get_opcodes()
        for offset in range(start, end)
    ] + [len(text)]

    def moved(spans: Sequence[Span]) -> tuple[Span, ...]:
        return tuple((offsets[start], offsets[end]) for start, end in spans)

    triggers = []
    for old in document.event_mentions:
        start, end = offsets[old.start], offsets[old.end]
        place: Row = {"start": start, "end": end, "text": text[start:end], "pieces": moved(old.pieces)}
        triggers.append(replace(old, **place, extent=None, arguments=[]))
    return replace(
        document.blank(),
        text=text,
        event_mentions=triggers,
        layers=document.layers & {Layer.TRIGGERS, Layer.SUBTYPES, Layer.CHAINS},
        prose=document.prose and moved(document.prose),
        regions=document.regions and moved(document.regions),
    )


def script_versions(path: str) -> dict[str, list[Document]]:
    """A corpus, or its test split if it has one, in simplified script and in each traditional one."""
    corpus = read_corpus(path, "zh")
    simplified = [in_script(key, TO_SIMPLIFIED) for key in corpus.splits.get("test", corpus.documents)]
    converters = {name: OpenCC(name) for name in TRADITIONAL}
    traditional = {name: [in_script(key, to) for key in simplified] for name, to in converters.items()}
    return {"simplified": simplified, **traditional}


def measure(models: Sequence[str], corpora: Path, script_corpus: str | None) -> dict[str, list[Row]]:
    """A table of genres, and one of scripts."""
    versions = script_versions(script_corpus) if script_corpus else {}
    by_genre, by_script = [], []
    for model in models:
        resolver = load_model(model)
        for genre, keys in labelled_genres(corpora, resolver.language).items():
            found = list(resolver.pipe(keys))
            by_genre.append(
                {"model": model, "genre": genre} | accuracy(keys, found) | false_events(keys, found)
            )
        if resolver.language == "zh":
            rows = {name: accuracy(keys, list(resolver.pipe(keys))) for name, keys in versions.items()}
            for name, row in rows.items():
                change = None if row["avg_f"] is None else row["avg_f"] - rows["simplified"]["avg_f"]
                by_script.append({"model": model, "script": name} | row | {"avg_f_change": change})
    return {"genres": by_genre, "scripts": by_script}


def markdown(rows: Sequence[Row]) -> Iterator[str]:
    def cell(value: object) -> str:
        return "-" if value is None else f"{value:z.1f}" if isinstance(value, float) else str(value)

    header = [HEADINGS.get(key, key) for key in rows[0]]
    rule = ["---" if isinstance(value, str) else "---:" for value in rows[0].values()]
    for cells in (header, rule, *(map(cell, row.values()) for row in rows)):
        yield f"| {' | '.join(cells)} |"


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("models", nargs="*", default=LANGUAGES, help="names or folders (default: zh en)")
    parser.add_argument(
        "--scripts", metavar="CORPUS", help="a labelled Chinese corpus to score in each script"
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of Markdown")
    args = parser.parse_args(argv)
    if not (corpora := os.environ.get("EVENTCOREF_CORPORA")):
        parser.error("set EVENTCOREF_CORPORA to the folder of the outside corpora")
    try:
        tables = measure(args.models, Path(corpora), args.scripts)
    except (EventcorefError, OSError) as error:
        sys.exit(str(error))
    if args.json:
        print(json.dumps(tables, indent=2))
    else:
        print("\n\n".join("\n".join(markdown(rows)) for rows in tables.values() if rows))


if __name__ == "__main__":
    main()
