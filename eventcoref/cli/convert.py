"""`eventcoref convert`: documents and their own labels, in another format."""

from argparse import ArgumentParser, Namespace

from eventcoref.archive.batch import Job
from eventcoref.cli import options, running


def configure(parser: ArgumentParser) -> None:
    running.add_arguments(parser, "json")


def run(args: Namespace) -> int:
    job = Job(format=running.output_format(args), options=options.read_options(args), language=args.lang)
    return running.run(job, args)
