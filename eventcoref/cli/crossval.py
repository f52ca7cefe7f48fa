"""`eventcoref crossval`: train and score on each fold of a corpus."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from eventcoref.cli import options, results
from eventcoref.cli.reporting import counted, say


def configure(parser: ArgumentParser) -> None:
    options.add_language(parser, required=True)
    options.add_corpus(parser)
    results.add_folds(parser)
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        metavar="DIR",
        help="where to keep the scores and each fold's predictions (default: runs/LANG/crossval)",
    )
    options.add_jobs(parser)
    options.add_scheduler(parser)
    options.add_training(parser)
    results.add_scoring(parser)
    options.add_input(parser)


def run(args: Namespace) -> int:
    from eventcoref.experiments.crossval import crossval

    training, folder = options.training(args), args.out or Path("runs", args.lang, "crossval")
    results.keep_apart(folder, [*args.corpus, *(args.extra or ()), args.dev], "fold*.jsonl")
    corpus = results.corpus(args, args.corpus)
    result = crossval(
        corpus,
        training,
        folds=args.folds,
        extra=results.documents(args, args.extra, ""),
        dev=results.documents(args, args.dev, "dev"),
        given=args.given,
        scoring=results.scoring(args),
        workspace=options.workspace(args, folder),
        scheduler=args.scheduler,
    )
    size = counted(len(result.scores.ids), "document")
    results.show(args, result.as_dict(), result.tables(), f"{size}; {result.scores.scoring.signature}")
    left_out = ", without its test split" if "test" in corpus.splits else ""
    say(f"Cross-validated on {', '.join(args.corpus)}{left_out}: {size} in {len(result.by_fold)} folds.")
    say(f"The scores and each fold's predictions are in {folder}")
    return 0
