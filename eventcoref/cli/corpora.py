"""`eventcoref corpora`: list the public corpora of the catalogue, or fetch one."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from eventcoref import catalogue
from eventcoref.cli.reporting import progress, say


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    actions.add_parser("list", help="show each corpus with its licence and source")
    fetch = actions.add_parser("fetch", help="download a corpus, check it, and print its folder")
    names = list(catalogue.entries())
    fetch.add_argument("name", metavar="NAME", choices=names, type=str.lower, help=", ".join(names))
    fetch.add_argument(
        "--out",
        "-o",
        metavar="DIR",
        type=Path,
        help="put it in DIR/NAME (default: $EVENTCOREF_CORPORA, or ~/.cache/eventcoref/corpora)",
    )
    fetch.add_argument(
        "--mirror", metavar="URL", default=catalogue.GITHUB, help="a host to ask in place of %(default)s"
    )


def run(args: Namespace) -> int:
    entries = catalogue.entries()
    if args.action == "list":
        for entry in entries.values():
            origin = entry.sources[0]
            size = f"{entry.documents:,} documents, {entry.size / 10**6:.1f} MB"
            print(f"{entry.name:<10}{entry.about} ({entry.language}; {size})")
            print(f"{'':<10}licence: {entry.licence}; from {origin.repository} at {origin.commit[:7]}")
        return 0
    entry = entries[args.name]
    folder = catalogue.fetch(entry, args.out or catalogue.default_folder(), args.mirror, progress)
    say(f"{entry.name}: {entry.credit}. Licence: {entry.licence}.")
    print(folder)
    return 0
