"""Cross-validate `paper` against `extended`, and `extended` without each remedy, on the same folds.

python -m benchmarks.feature_sets --lang zh --corpus FOLDER/opennews --out runs/zh/feature-sets
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from eventcoref import formats
from eventcoref.cli.reporting import end_progress, progress
from eventcoref.document import LANGUAGES, Document
from eventcoref.experiments.folds import make_folds
from eventcoref.experiments.study import Run, Study
from eventcoref.given import twins_of_events
from eventcoref.parallel import cores
from eventcoref.resolver import Training, Workspace
from eventcoref.scoring import compare, interval

REMEDIES = ("time", "trigger-similarity", "important-arguments", "compatible-arguments", "discourse")
RARE_VALUES = ("polarity=Negative", "modality=Other", "tense=Future", "genericity=Generic")
SCORE_BANDS = (0.0, 0.4, 0.5, 0.6, 0.7, 0.8, 1.01)


def comparison(study: Study) -> Iterator[str]:
    extended = study.training
    trainings = {"`extended`": extended, "`paper`": replace(extended, features="paper")}
    trainings |= {f"without `{group}`": replace(extended, without=frozenset([group])) for group in REMEDIES}
    trainings["without all five"] = replace(extended, without=frozenset(REMEDIES))
    outcomes = study.perform([Run(training) for training in trainings.values()])
    end_progress()
    full = outcomes[0].scores

    yield "| | trigger F1 | AVG-F | 95% interval | change | p |\n|---|---:|---:|---|---:|---:|"
    for name, outcome in zip(trainings, outcomes, strict=True):
        scores, (low, high) = outcome.scores, interval(outcome.scores)
        test = compare(full, scores)
        change = "|" if scores is full else f"{test.difference:+.1f} | {test.p:.3f}"
        figures = f"{scores['trigger'].f1:.1f} | {scores.avg_f:.1f} | {low:.1f} to {high:.1f}"
        yield f"| {name} | {figures} | {change} |"

    yield "\n| attribute | F1 |\n|---|---:|"
    yield from (f"| {value} | {full[f'attribute:{value}'].f1:.1f} |" for value in RARE_VALUES)

    links = [
        link for pair in zip(study.keys, outcomes[0].predictions, strict=True) for link in judged_links(*pair)
    ]
    yield "\n| link_score | links | mean score | right |\n|---|---:|---:|---:|"
    for low, high in pairwise(SCORE_BANDS):
        if band := [link for link in links if low <= link[0] < high]:
            mean, right = (sum(column) / len(band) for column in zip(*band, strict=True))
            yield f"| {low:.1f} to {high:.1f} | {len(band)} | {mean:.2f} | {right:.2f} |"


def judged_links(key: Document, found: Document) -> Iterator[tuple[float, bool]]:
    twins = twins_of_events(found.event_mentions, key.event_mentions)
    chains = {own.id: twin.chain for own, twin in twins.items()}
    for mention in found.event_mentions:
        if mention.antecedent and mention.link_score is not None:
            yield (
                mention.link_score,
                mention.id in chains and chains[mention.id] == chains.get(mention.antecedent),
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", choices=LANGUAGES, required=True)
    parser.add_argument("--corpus", nargs="+", required=True)
    parser.add_argument("--extra", nargs="+", default=[], help="documents that are only trained on")
    parser.add_argument("--out", type=Path, required=True, help="keeps finished work")
    parser.add_argument("--jobs", type=int, default=cores())
    arguments = parser.parse_args()
    corpus = formats.read_corpus(arguments.corpus, arguments.lang)
    extra = formats.read_corpus(arguments.extra, arguments.lang).documents if arguments.extra else []
    study = Study(
        folds=make_folds(corpus, None, seed=0, extra=extra, dev=()),
        training=Training(language=arguments.lang),
        workspace=Workspace(folder=arguments.out, jobs=arguments.jobs, progress=progress),
    )
    print("\n".join(comparison(study)))


if __name__ == "__main__":
    main()
