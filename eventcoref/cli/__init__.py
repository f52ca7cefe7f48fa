"""The `eventcoref` command: argument parsing and exit codes.

Each command is a module with `configure(parser)` and `run(args)`, which returns the exit status. Only the
chosen module is imported, and it imports what is slow inside `run`, so that `--help` answers at once.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from eventcoref.cli.reporting import complain, end_progress
from eventcoref.errors import EventcorefError, UsageError
from eventcoref.version import VERSION

COMMANDS = {
    "resolve": "find the events in texts, and chain the mentions of each",
    "train": "train a model on a labelled corpus",
    "evaluate": "score a model on a labelled corpus",
    "crossval": "train and score by cross-validation",
    "score": "score a system's output against a key",
    "analyze": "run one of the papers' analyses",
    "convert": "write documents and their labels in another format",
    "corpora": "list and fetch public corpora",
}
FAILED, WRONG_CALL, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


class Parser(argparse.ArgumentParser):
    """Reports a wrong call in one line, like every other error."""

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and turn whatever the user can mend into one line and an exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # results are UTF-8 whatever the locale
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # The matrices are too small to gain from threads, which take long to start. torch has its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again at exit
        return PIPE_CLOSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except EventcorefError as error:
        complain(str(error))
        return WRONG_CALL if isinstance(error, UsageError) else FAILED
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
        return FAILED
    finally:
        end_progress()
    return status


def _run(argv: list[str]) -> int:
    if not argv or argv[0] not in COMMANDS:
        overview = _overview()
        overview.parse_args(argv)
        overview.print_help(sys.stderr)
        return WRONG_CALL
    command = import_module(f"{__name__}.{argv[0]}")
    summary = COMMANDS[argv[0]]
    parser = Parser(prog=f"eventcoref {argv[0]}", description=f"{summary[0].upper()}{summary[1:]}.")
    command.configure(parser)
    # Options may then stand between the inputs, which argparse cannot allow beside subcommands.
    parse = parser.parse_args if parser._subparsers else parser.parse_intermixed_args
    return command.run(parse(argv[1:]))


def _overview() -> Parser:
    parser = Parser(
        prog="eventcoref",
        description="Find the events in Chinese and English text, and tell which mentions are the same one.",
        epilog="Start with `eventcoref resolve article.txt`. Each command has its own --help.",
    )
    parser.add_argument("--version", action="version", version=f"eventcoref {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
