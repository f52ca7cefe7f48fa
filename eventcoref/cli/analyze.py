"""`eventcoref analyze`: one of the papers' analyses."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eventcoref.cli import options, results
from eventcoref.cli.reporting import say
from eventcoref.document import Document, Layer
from eventcoref.errors import UsageError
from eventcoref.given import Given

if TYPE_CHECKING:
    from eventcoref.experiments.report import Report
    from eventcoref.experiments.study import Study
    from eventcoref.formats import Corpus

# Each analysis's paper, and what it shows.
ANALYSES = {
    "oracles": ("chen-ng", "what each component's mistakes cost"),
    "ablation": ("chen-ng", "one system component, or one missing group of features, at a time"),
    "errors": ("chen-ng", "wrong and missed links by kind"),
    "stats": ("lu-ng", "the corpus's size and ambiguity"),
    "variants": ("lu-ng", "pipeline or joint, lean or rich, small or large"),
    "classes": ("lu-ng", "accuracy by kind of mention"),
    "perturb": ("lu-ng", "training on documents with words replaced"),
}
# The options that only some analyses take.
_ONLY_FOR = {
    "paper": ("oracles",),
    "encoders": ("variants",),
    "repeats": ("perturb",),
    "given": ("errors", "variants", "classes", "perturb"),
    "train_given": ("errors", "variants", "classes", "perturb"),
}
_READING = ("types", "text_field", "date")
# The language of each paper's experiments on ACE 2005, and its scoring.
_PAPERS = {"chen-ng": ("zh", "chen-ng"), "lu-ng": ("en", "kbp")}


def configure(parser: ArgumentParser) -> None:
    overview = "; ".join(f"{name}: {summary}" for name, (_, summary) in ANALYSES.items())
    parser.add_argument("analysis", choices=ANALYSES, metavar="ANALYSIS", help=overview)
    options.add_language(parser, required=True)
    options.add_corpus(parser)
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="for the report, and for work to resume from",
    )
    parser.add_argument("--test", metavar="PATH", help="test on these documents (default: cross-validate)")
    parser.add_argument("--model", metavar="NAME|DIR", help="with --test: use this model, and train nothing")
    results.add_folds(parser)
    parser.add_argument("--paper", choices=list(_PAPERS), help="oracles: whose table (default: chen-ng)")
    parser.add_argument("--encoders", metavar="SMALL,LARGE", help="variants: the two encoders to compare")
    parser.add_argument(
        "--repeats", type=int, metavar="N", help="perturb: runs of each (default: as the paper)"
    )
    options.add_jobs(parser)
    options.add_scheduler(parser)
    options.add_training(parser)
    results.add_scoring(parser, "the paper's")
    options.add_input(parser)
    parser.set_defaults(given=None)


def run(args: Namespace) -> int:
    from eventcoref.experiments.stats import stats
    from eventcoref.version import VERSION

    _check(args)
    name = "oracles-lu-ng" if args.paper == "lu-ng" else args.analysis
    results.keep_apart(args.out, [*args.corpus, *(args.extra or ()), args.dev, args.test], f"{name}.json")
    paper = args.paper or ANALYSES[args.analysis][0]
    language, scoring = _PAPERS[paper]
    corpus = results.corpus(args, args.corpus)
    on_ace = corpus.name == "ace2005" and args.lang == language
    settings: dict[str, Any] = {"analysis": args.analysis, "paper": paper, "version": VERSION}
    for option in ("lang", "corpus", "test", "dev", "extra", "encoders", "repeats", *_READING):
        settings[option] = getattr(args, option)
    if args.analysis == "stats":
        splits: dict[str, list[Document]] = {
            name: corpus.splits[name] for name in ("train", "dev", "test") if name in corpus.splits
        }
        named = {
            name: results.documents(args, settings[name], name) for name in ("dev", "test") if settings[name]
        }
        report = stats((splits or {"train" if named else "all": corpus.documents}) | named, on_ace=on_ace)
    else:
        study = _study(args, corpus, paper)
        report = _analyse(args, study, paper, on_ace and study.scoring.name == scoring)
        report = replace(report, setup=study.setup())
        settings |= study.settings()
    report.save(args.out, name, settings)
    results.show(args, report.as_dict(settings), report.tables, *filter(None, [report.setup]))
    say(f"The report is {args.out / name}.html, with .json, .md and .tex beside it")
    return 0


def _check(args: Namespace) -> None:
    for option, analyses in _ONLY_FOR.items():
        if getattr(args, option) is not None and args.analysis not in analyses:
            raise UsageError(f"--{option.replace('_', '-')} is only for {', '.join(analyses)}")
    if args.analysis == "stats" and (args.model or args.extra):
        raise UsageError("stats counts --corpus, --dev and --test; leave out --model and --extra")
    if args.model and not args.test:
        raise UsageError("--model needs --test, as cross-validation would test it on its training documents")
    if args.folds is not None and args.test:
        raise UsageError("--folds is for cross-validation; leave out --test or --folds")
    if args.encoders is not None and (args.encoders.count(",") != 1 or not all(args.encoders.split(","))):
        raise UsageError("--encoders takes a small and a large encoder, with a comma between them")
    if args.encoders and args.encoder:
        raise UsageError("--encoders names both encoders; leave out --encoder or --encoders")
    if args.analysis == "variants" and args.features:
        raise UsageError("variants compares the feature sets itself; leave out --features")
    if args.repeats is not None and args.repeats < 1:
        raise UsageError(f"--repeats is at least 1, not {args.repeats}")


def _study(args: Namespace, corpus: "Corpus", paper: str) -> "Study":
    from eventcoref.experiments.folds import fixed_split, make_folds
    from eventcoref.experiments.study import Study

    if args.given is None:
        args.given = Given(frozenset(Layer) - {Layer.CHAINS}) if args.analysis == "errors" else Given()
    training = options.training(args)
    if paper == "chen-ng":
        training = replace(training, features=args.features or "paper")
    extra, dev = results.documents(args, args.extra, ""), results.documents(args, args.dev, "dev")
    if args.test:
        folds = [fixed_split(corpus, results.documents(args, args.test, "test"), extra=extra, dev=dev)]
    else:
        folds = make_folds(corpus, args.folds, seed=args.seed, extra=extra, dev=dev)
    return Study(
        folds=folds,
        training=training,
        given=args.given,
        scoring=results.scoring(args, _PAPERS[paper][1]),
        model=args.model,
        workspace=options.workspace(args, args.out),
        scheduler=args.scheduler,
    )


def _analyse(args: Namespace, study: "Study", paper: str, on_ace: bool) -> "Report":
    from eventcoref.experiments import classes, link_errors, oracles, sensitivity, variants

    match args.analysis:
        case "oracles":
            return (oracles.lu_ng_oracles if paper == "lu-ng" else oracles.chen_ng_oracles)(
                study, on_ace=on_ace
            )
        case "ablation":
            return oracles.ablation(study)
        case "errors":
            return link_errors.errors(study)
        case "variants":
            return variants.variants(
                study, encoders=args.encoders.split(",") if args.encoders else (), on_ace=on_ace
            )
        case "classes":
            return classes.classes(study, on_ace=on_ace)
        case _:
            return sensitivity.perturb(study, repeats=args.repeats, on_ace=on_ace)
