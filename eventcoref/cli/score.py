"""`eventcoref score`: a system's output against a key."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from eventcoref.cli import options, results
from eventcoref.cli.reporting import counted, say

_IDS_NAMED = 5


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "key", metavar="KEY", help="the right labels: a file or folder of JSON, APF, CoNLL or TBF"
    )
    parser.add_argument("response", metavar="RESPONSE", help="a system's labels for the same documents")
    parser.add_argument("--against", metavar="OTHER", help="another system's labels, for a paired test")
    parser.add_argument(
        "--overlap",
        type=float,
        default=1.0,
        metavar="DICE",
        help="the overlap at which two triggers are the same mention of a chain (default: 1)",
    )
    parser.add_argument(
        "--subtypes", type=Path, metavar="FILE", help="score only the subtypes listed, one a line"
    )
    results.add_scoring(parser)
    options.add_input(parser)
    options.add_jobs(parser)


def run(args: Namespace) -> int:
    from eventcoref.experiments import score_tables
    from eventcoref.experiments.file_scores import score_files
    from eventcoref.formats import Report
    from eventcoref.formats.source import read_text

    subtypes = frozenset(read_text(args.subtypes).splitlines()) - {""} if args.subtypes else None
    scoring = replace(results.scoring(args), overlap=args.overlap, subtypes=subtypes)
    reading, report, jobs = options.read_options(args), Report(), options.jobs(args)
    scores = score_files(args.key, args.response, scoring, options=reading, report=report, jobs=jobs)
    if report:
        say(f"While reading: {report}")
    _name(scores.missing, "of the key had no response, and scored as empty")
    _name(scores.extra, "of the response had no key, and did not count")
    result = {**scores.as_dict(), "intervals": score_tables.intervals(scores)}
    tables = score_tables.score_tables(scores)
    if args.against:
        other = score_files(args.key, args.against, scoring, options=reading, jobs=jobs)
        _name(other.missing, "of the key had no response from the other system, and scored as empty")
        result["comparison"] = score_tables.comparisons(other, scores)
        tables.append(score_tables.comparison_table(other, scores, result["comparison"]))
    results.show(args, result, tables, f"{counted(len(scores.ids), 'document')}; {scores.scoring.signature}")
    return 0


def _name(ids: Sequence[str], fate: str) -> None:
    if ids:
        named = ", ".join(ids[:_IDS_NAMED]) + ", ..." * (len(ids) > _IDS_NAMED)
        say(f"{counted(len(ids), 'document')} {fate}: {named}")
