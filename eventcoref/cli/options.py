"""The options that commands share. Each `add_*` declares a group, and its partner reads the values back."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eventcoref.cli.reporting import progress
from eventcoref.document import LANGUAGES, Layer
from eventcoref.errors import UsageError
from eventcoref.given import Given
from eventcoref.parallel import cores

if TYPE_CHECKING:
    from eventcoref.formats import ReadOptions
    from eventcoref.resolver import Training, Workspace

_BACKEND_OF = {"features": "classical", "analyzer": "classical", "preset": "neural", "encoder": "neural"}


def add_language(parser: ArgumentParser, *, required: bool = False) -> None:
    detected = "" if required else " (default: told from each text)"
    parser.add_argument("--lang", choices=LANGUAGES, required=required, help=f"the texts' language{detected}")


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        metavar="NAME|DIR",
        help="zh, en, zh-neural, en-neural, or a folder that `train` wrote (default: by the language)",
    )


def add_corpus(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--corpus",
        nargs="+",
        action="extend",
        required=True,
        metavar="PATH",
        help="labelled files or folders; `starter` is the corpus that comes with eventcoref",
    )


def add_given(parser: ArgumentParser) -> None:
    """`args.given` is a `Given`."""
    parser.add_argument(
        "--given",
        type=_layers,
        default=Given(),
        metavar="LAYER,...",
        help=f"take these from the input's labels instead of predicting them: {', '.join(Layer)}",
    )


def add_threshold(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--threshold",
        type=_probability,
        metavar="P",
        help="the probability that a link needs; higher gives fewer, surer links (default: the model's own)",
    )


def add_input(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument(
        "--text-field", metavar="NAME", help="the key or column with the text, in JSON and CSV"
    )
    group.add_argument("--date", type=_day, metavar="YYYY-MM-DD", help="the date of texts that state none")
    group.add_argument("--types", choices=["kbp2017"], help="keep only the event subtypes of this evaluation")


def read_options(args: Namespace) -> "ReadOptions":
    from eventcoref.formats import ReadOptions

    return ReadOptions(text_field=args.text_field, date=args.date, types=args.types)


def add_training(parser: ArgumentParser) -> None:
    """Includes `--given`. The command adds `--lang` itself."""
    add_given(parser)
    group = parser.add_argument_group("training")
    group.add_argument(
        "--backend",
        choices=["classical", "neural"],
        default="classical",
        help="default: classical; on a GPU, neural takes --jobs 1 unless told otherwise",
    )
    group.add_argument("--features", metavar="SET", help="classical: paper or extended (default: extended)")
    group.add_argument("--analyzer", choices=["builtin", "stanza"], help="classical (default: builtin)")
    group.add_argument("--preset", metavar="NAME", help="neural: a named group of settings")
    group.add_argument("--encoder", metavar="NAME|DIR", help="neural: a Hugging Face encoder, or its folder")
    group.add_argument("--seed", type=_seed, default=0, metavar="N", help="one seed, one model (default: 0)")
    group.add_argument(
        "--train-given",
        type=_layers,
        metavar="LAYER,...",
        help="train later stages on the labels of these layers, not on predictions (default: as --given)",
    )
    group.add_argument(
        "--set",
        type=_setting,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a setting of the backend's own, such as epochs=3; may be repeated",
    )


def training(args: Namespace) -> "Training":
    from eventcoref.resolver import Training

    chosen = {name: getattr(args, name) for name in _BACKEND_OF if getattr(args, name) is not None}
    for name in chosen:
        if _BACKEND_OF[name] != args.backend:
            raise UsageError(
                f"--{name} is not for the {args.backend} backend; add --backend {_BACKEND_OF[name]}"
            )
    given = args.given if args.train_given is None else args.train_given
    return Training(
        language=args.lang,
        backend=args.backend,
        seed=args.seed,
        given=given.layers,
        options=dict(args.set),
        **chosen,
    )


def add_jobs(parser: ArgumentParser, *, default: int | None = None) -> None:
    """With no `default`, every core is used; read the value with `jobs`."""
    parser.add_argument(
        "-j",
        "--jobs",
        type=_count,
        default=default,
        metavar="N",
        help=f"processes to use (default: {default or 'one for each core'})",
    )


def jobs(args: Namespace) -> int:
    return args.jobs or cores()


def add_scheduler(parser: ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on the Dask cluster at this address")


def workspace(args: Namespace, folder: Path | None = None) -> "Workspace":
    """Without `--jobs`, trainings on a GPU take turns: one for each core would not fit in its memory."""
    from eventcoref.backends import backend_class
    from eventcoref.resolver import Workspace

    is_chosen = args.jobs or getattr(args, "scheduler", None)
    takes_turns = not is_chosen and backend_class(args.backend).uses_gpu()
    return Workspace(folder=folder, jobs=1 if takes_turns else jobs(args), progress=progress)


def _layers(text: str) -> Given:
    try:
        return Given.parse(text)
    except UsageError as error:
        raise ArgumentTypeError(str(error)) from None


def _setting(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not key or not equals:
        raise ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    try:
        return key, json.loads(value)
    except ValueError:
        return key, value


def _day(text: str) -> str:
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a day such as 2024-03-09") from None


def _probability(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a probability from 0 to 1")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**31:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**31 - 1}")
    return int(text)
