"""`eventcoref resolve`: texts in, event chains out."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from eventcoref.archive.batch import Job, Resolving, stamp_of_key, stamp_of_model
from eventcoref.cli import options, running
from eventcoref.errors import UsageError
from eventcoref.learning.bundle import BUNDLED, find_bundle, read_manifest


def configure(parser: ArgumentParser) -> None:
    running.add_arguments(parser, "terminal")
    options.add_model(parser)
    options.add_given(parser)
    options.add_threshold(parser)
    parser.add_argument("--explain", action="store_true", help="give the weighted features of each link")
    parser.add_argument(
        "--key", metavar="PATH", help="right labels: the HTML page marks wrong and missed links"
    )
    options.add_scheduler(parser)


def run(args: Namespace) -> int:
    format_ = running.output_format(args)
    if args.key and format_.name != "html":
        raise UsageError("--key is for --format html; `eventcoref score` compares in figures")
    if args.model and args.lang:
        language = read_manifest(find_bundle(args.model)).language
        if language != args.lang:
            raise UsageError(
                f"{args.model}: is a model for the language {language}, but --lang is {args.lang}"
            )
    model = args.model
    if model is not None and model not in BUNDLED:
        model = str(find_bundle(model).absolute())  # workers have other working folders
    resolving = Resolving(
        model=model,
        model_stamp=stamp_of_model(model),
        given=args.given,
        threshold=args.threshold,
        explain=args.explain or format_.name == "html",
    )
    job = Job(
        format=format_,
        options=options.read_options(args),
        language=args.lang,
        resolving=resolving,
        key=Path(args.key).absolute() if args.key else None,
        key_stamp=stamp_of_key(Path(args.key)) if args.key else "",
    )
    return running.run(job, args)
