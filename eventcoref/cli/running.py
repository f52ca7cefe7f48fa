"""What `resolve` and `convert` share: inputs, the output's place and format, and the account of the run."""

import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from eventcoref.archive.batch import Input, Job, Result, run_job
from eventcoref.archive.outputs import file_content, names_folder, write_one_file
from eventcoref.archive.rendering import SUFFIXES, Format, Rendered, format_for
from eventcoref.cli import FAILED, options
from eventcoref.cli.reporting import complain, counted, progress, say
from eventcoref.errors import InputError, UsageError
from eventcoref.formats import Report, find_inputs

QUIET_SECONDS = 3  # a shorter run shows no progress
MANY_FILES = 20  # the count of fewer moves too seldom to show progress


class _NothingToWriteError(Exception):
    """Every input failed, so an earlier output is left as it is."""


def add_arguments(parser: ArgumentParser, default_format: str) -> None:
    parser.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="a file, a folder, or - for standard input"
    )
    parser.add_argument(
        "-f",
        "--format",
        choices=SUFFIXES,
        metavar="FORMAT",
        help=f"{', '.join(SUFFIXES)} (default: by the suffix of -o, json for a folder, or {default_format})",
    )
    parser.add_argument(
        "-o",
        "--out",
        "--output",
        metavar="PATH",
        help="a file, or a folder, into which a stopped run resumes (default: standard output)",
    )
    options.add_language(parser)
    options.add_jobs(parser, default=1)
    options.add_input(parser)
    parser.set_defaults(default_format=default_format, scheduler=None)


def output_format(args: Namespace) -> Format:
    if args.out in (None, "-"):
        if (name := args.format or args.default_format) != "terminal":
            return Format(name)
        from eventcoref.display.terminal import wants_colour, width_for

        return Format(name, wants_colour(sys.stdout), width_for(sys.stdout))
    return Format(args.format or format_for(args.out))


def run(job: Job, args: Namespace) -> int:
    """Write what can be written, name each input that fails, and return the exit status."""
    account = _Account(shows_progress=args.out not in (None, "-") or not sys.stdout.isatty())
    inputs = _find(args, account)
    if args.out not in (None, "-") and names_folder(args.out):
        _into_folder(job, inputs, args, account)
    else:
        _into_stream(job, inputs, args, account)
    if account.report:
        say(f"While reading: {account.report}")
    return FAILED if account.failures else 0


def _into_folder(job: Job, inputs: list[Path], args: Namespace, account: "_Account") -> None:
    from eventcoref.archive.output_folder import open_folder

    with open_folder(Path(args.out), job.format, map(Path, args.inputs)) as folder:
        pending = folder.plan(inputs, job.stamp)
        for message in folder.earlier_failures():
            account.fail(message)
        with closing(run_job(job, pending, jobs=args.jobs, scheduler=args.scheduler)) as results:
            for result in account.follow(results, len(pending)):
                folder.write(result)
    remarks = [f"Wrote {counted(account.documents, 'document')} to {args.out}"]
    if earlier := sum(each.done for each in pending):
        remarks.append(f"went on after {counted(earlier, 'record')} of an earlier run")
    if folder.up_to_date:
        remarks.append(f"{counted(folder.up_to_date, 'file')} needed no new work")
    if folder.numbered:
        remarks.append(f"added a number to {counted(folder.numbered, 'name')} already taken")
    if account.documents or folder.up_to_date:
        say("; ".join(remarks))


def _into_stream(job: Job, inputs: list[Path], args: Namespace, account: "_Account") -> None:
    with closing(run_job(job, map(Input, inputs), jobs=args.jobs, scheduler=args.scheduler)) as results:
        documents = _documents(account.follow(results, len(inputs)), account)
        try:
            if args.out in (None, "-"):
                for content in file_content(documents, job.format):
                    sys.stdout.buffer.write(content)
                    sys.stdout.buffer.flush()
            else:
                write_one_file(documents, job.format, Path(args.out), [*inputs, *_key_files(job)])
                say(f"Wrote {counted(account.documents, 'document')} to {args.out}")
        except _NothingToWriteError:
            pass


def _documents(results: Iterable[Result], account: "_Account") -> Iterator[Rendered]:
    yield from (outcome for result in results for outcome in result.outcomes if isinstance(outcome, Rendered))
    if account.failures and not account.documents:
        raise _NothingToWriteError


def _key_files(job: Job) -> list[Path]:
    return find_inputs([job.key]) if job.key else []


def _find(args: Namespace, account: "_Account") -> list[Path]:
    if "" in (*args.inputs, args.out):
        raise UsageError("a path is empty; name a file or a folder, or - for a standard stream")
    try:
        return find_inputs(args.inputs, args.lang, account.report)
    except InputError:
        account.report = Report()
        usable = []
        for path in args.inputs:
            try:
                usable += find_inputs([path], args.lang, account.report)
            except InputError as error:
                account.fail(str(error))
        return find_inputs(usable)


class _Account:
    """Counts documents, names failures as they come, and shows progress."""

    def __init__(self, *, shows_progress: bool) -> None:
        self.documents = self.failures = 0
        self.report = Report()
        self._quiet_until = time.monotonic() + QUIET_SECONDS if shows_progress else float("inf")

    def fail(self, message: str) -> None:
        self.failures += 1
        complain(message)

    def follow(self, results: Iterable[Result], files: int) -> Iterator[Result]:
        files_done = 0
        for result in results:
            for outcome in result.outcomes:
                if isinstance(outcome, Rendered):
                    self.documents += 1
                else:
                    self.fail(str(outcome))
            self.report.extend(result.report)
            files_done += result.last
            yield result
            if time.monotonic() > self._quiet_until:
                progress(
                    *(
                        ("files", files_done, files)
                        if files >= MANY_FILES
                        else ("documents", self.documents, 0)
                    )
                )
