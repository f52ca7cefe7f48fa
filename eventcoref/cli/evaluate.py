"""`eventcoref evaluate`: a trained model against labelled documents."""

from argparse import ArgumentParser, Namespace

from eventcoref.cli import options, results
from eventcoref.cli.reporting import counted, progress, say


def configure(parser: ArgumentParser) -> None:
    options.add_corpus(parser)
    options.add_model(parser)
    options.add_language(parser)
    options.add_given(parser)
    options.add_threshold(parser)
    parser.add_argument(
        "--curve", action="store_true", help="also score the links at thresholds from 0.1 to 0.9"
    )
    parser.add_argument(
        "--train",
        nargs="+",
        action="extend",
        metavar="PATH",
        help="the documents from which the trivial baseline learns (default: the corpus's training split)",
    )
    results.add_scoring(parser)
    options.add_input(parser)


def run(args: Namespace) -> int:
    from eventcoref.backends import load_model
    from eventcoref.experiments.evaluation import evaluate

    resolver = load_model(args.model) if args.model else None
    args.lang = args.lang or (resolver and resolver.language)
    corpus = results.corpus(args, args.corpus)
    result = evaluate(
        resolver,
        corpus,
        given=args.given,
        scoring=results.scoring(args),
        threshold=args.threshold,
        curve=args.curve,
        train=results.documents(args, args.train, "train") or None,
        progress=progress,
    )
    size = counted(len(result.scores.ids), "document")
    if "test" in corpus.splits:
        say(f"Scored the corpus's test split, {size}.")
    results.show(args, result.as_dict(), result.tables(), f"{size}; {result.scores.scoring.signature}")
    return 0
