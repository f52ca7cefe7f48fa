"""What the commands that score have in common: their options, their corpora and their printing."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eventcoref.cli import options
from eventcoref.cli.reporting import end_progress, say
from eventcoref.document import Document
from eventcoref.errors import UsageError

if TYPE_CHECKING:
    from eventcoref.experiments.tables import Table
    from eventcoref.formats import Corpus
    from eventcoref.scoring import Scoring


def add_scoring(parser: ArgumentParser, default: str = "kbp") -> None:
    group = parser.add_argument_group("scoring")
    group.add_argument(
        "--scoring",
        choices=["kbp", "chen-ng"],
        help="kbp: span and subtype match, singletons count; chen-ng: spans alone, no singletons "
        f"(default: {default})",
    )
    group.add_argument("--singletons", choices=["kept", "removed"], help="default: as --scoring has it")
    group.add_argument(
        "--match",
        choices=["span", "span+subtype", "span+realis", "span+subtype+realis"],
        metavar="span[+subtype][+realis]",
        help="what two event mentions must share to be the same one (default: as --scoring has it)",
    )
    group.add_argument("--json", action="store_true", help="print one JSON object instead of tables")


def scoring(args: Namespace, default: str = "kbp") -> "Scoring":
    from eventcoref.scoring import Scoring

    chosen = Scoring.parse(args.scoring or default)
    singletons = chosen.singletons if args.singletons is None else args.singletons == "kept"
    return replace(chosen, singletons=singletons, match=args.match or chosen.match)


def add_folds(parser: ArgumentParser) -> None:
    parser.add_argument("--folds", type=int, metavar="N", help="default: the corpus's given folds, or 5")
    parser.add_argument(
        "--extra",
        nargs="+",
        action="extend",
        metavar="PATH",
        help="more labelled documents, which are only trained on; `starter` is one such corpus",
    )
    parser.add_argument(
        "--dev", metavar="PATH", help="labelled documents to tune on (default: a part held out)"
    )


def keep_apart(folder: Path, paths: Iterable[str | None], written: str) -> None:
    """Refuse a folder where files of the pattern `written` could replace labels, or be taken for them."""
    for path in (Path(path).resolve() for path in paths if path and path != "starter"):
        if folder.resolve().is_relative_to(path) or (path.parent == folder.resolve() and path.match(written)):
            raise UsageError(f"{folder}: would mix results with the labels in {path}; choose another --out")


def corpus(args: Namespace, paths: str | Sequence[str]) -> "Corpus":
    """Read a corpus, and say what had to be repaired."""
    from eventcoref.formats import read_corpus

    found = read_corpus(paths, args.lang, options.read_options(args))
    if found.report:
        say(f"While reading: {found.report}")
    return found


def documents(args: Namespace, paths: str | Sequence[str] | None, split: str) -> list[Document]:
    """The documents that an option names: that split if there is one, or else all but the test split."""
    from eventcoref.experiments.folds import apart

    if not paths:
        return []
    found = corpus(args, paths)
    return found.splits.get(split) or apart(found.documents, found.splits.get("test", ()))


def show(args: Namespace, result: dict[str, Any], tables: Sequence["Table"], *footer: str) -> None:
    end_progress()
    if args.json:
        print(json.dumps(result, ensure_ascii=False))
    else:
        print(*(table.as_text() for table in tables), *footer, sep="\n")
