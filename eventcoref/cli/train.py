"""`eventcoref train`: a model from labelled documents."""

import shlex
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from eventcoref.cli import options
from eventcoref.cli.reporting import counted, end_progress, say
from eventcoref.document import Document, Layer


def configure(parser: ArgumentParser) -> None:
    options.add_language(parser, required=True)
    options.add_corpus(parser)
    parser.add_argument(
        "--dev",
        metavar="PATH",
        help="labelled documents to tune on (default: the corpus's dev split, or a part held out)",
    )
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="DIR", help="the model's folder")
    options.add_jobs(parser)
    options.add_training(parser)
    options.add_input(parser)


def run(args: Namespace) -> int:
    from eventcoref.backends import backend_class
    from eventcoref.formats import read_corpus
    from eventcoref.learning.bundle import BUNDLED, check_destination
    from eventcoref.training import train_model, training_data

    started = time.monotonic()
    training, reading = options.training(args), options.read_options(args)
    check_destination(args.out)
    backend_class(training.backend)
    corpus = read_corpus(args.corpus, args.lang, reading)
    dev = read_corpus(args.dev, args.lang, reading) if args.dev else None
    data = training_data(corpus, dev, args.corpus)
    for report in filter(None, (corpus.report, dev and dev.report)):
        say(f"While reading: {report}")

    model = train_model(data, training, options.workspace(args), args.out)

    end_progress()
    minutes, seconds = divmod(round(time.monotonic() - started), 60)
    folder = shlex.quote(f"./{args.out}" if str(args.out) in BUNDLED else str(args.out))
    print(f"Trained a {training.backend} model for {args.lang} in {minutes} min {seconds} s.")
    print(f"  corpus:    {', '.join(args.corpus)}")
    print(f"  train:     {_size(data.train)}")
    print(f"  dev:       {_size(data.dev) if data.dev else 'held out from train'}")
    if data.test:
        print(f"  test:      {counted(data.test, 'document')}, not used")
    print(f"  predicts:  {', '.join(model.manifest.layers)}")
    if absent := [layer for layer in Layer if layer not in model.manifest.layers]:
        print(f"  left out:  {', '.join(absent)}")
    print(f"  saved in:  {args.out}")
    print(f"Use it with: eventcoref resolve --model {folder} FILE")
    return 0


def _size(documents: list[Document]) -> str:
    mentions = sum(len(document.event_mentions) for document in documents)
    return f"{counted(len(documents), 'document')}, {counted(mentions, 'event mention')}"
