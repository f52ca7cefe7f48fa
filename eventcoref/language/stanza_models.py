"""Find the models that the user has downloaded for stanza, and load them without a sound or a download."""

import hashlib
import json
import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from eventcoref.errors import MissingExtraError, ModelError

_CODES = {"en": "en", "zh": "zh-hans"}  # the working copy is always in simplified script
_NEEDED = ("tokenize", "mwt", "pos", "lemma", "depparse")
_OPTIONAL = ("constituency", "ner")


@contextmanager
def quiet() -> Iterator[None]:
    """Silence stanza for a while. Importing it sets its logger's level and adds a handler: undo that too."""
    logger = logging.getLogger("stanza")
    level, handlers, propagates = logger.level, logger.handlers, logger.propagate
    logger.handlers, logger.propagate = [logging.NullHandler()], False
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.handlers, logger.propagate = handlers, propagates
        logger.setLevel(level)


def load_pipeline(language: str) -> tuple[Any, str]:
    """A pipeline, and words that name its processors and change whenever one of their files does."""
    if find_spec("stanza") is None:
        raise MissingExtraError("The stanza analyser", "stanza")
    with quiet():
        from stanza import DownloadMethod, Pipeline
        from stanza.resources.common import DEFAULT_MODEL_DIR

        # stanza reads the variable only when it is first imported.
        folder, code = Path(os.environ.get("STANZA_RESOURCES_DIR", DEFAULT_MODEL_DIR)), _CODES[language]
        remedy = f"""run: python -c "import stanza; stanza.download('{code}')\""""
        try:
            listed = json.loads((folder / "resources.json").read_text("utf-8"))[code]
            packages, checksums = _downloaded(listed, folder / code)
        except (OSError, ValueError, KeyError):
            raise ModelError(f"stanza's {language} models are not in {folder}; {remedy}") from None
        try:
            pipeline = Pipeline(
                code, str(folder), package=None, processors=packages, download_method=DownloadMethod.NONE
            )
        except Exception as error:  # torch fails on a file that is cut short in a dozen ways
            cause = f"are damaged, or from another release of stanza ({type(error).__name__})"
            raise ModelError(f"stanza's {language} models in {folder} {cause}; {remedy}") from error
    files = hashlib.sha256(" ".join(checksums).encode()).hexdigest()[:8]
    return pipeline, f"{', '.join(packages)}; files {files}"


def _downloaded(listed: dict[str, Any], folder: Path) -> tuple[dict[str, str], list[str]]:
    """The default package of each processor whose files are all there, and those files' listed checksums."""
    defaults = listed["packages"]["default"]
    defaults = {**defaults.get("optional", {}), **defaults}
    packages, checksums = {}, []
    for processor in (name for name in (*_NEEDED, *_OPTIONAL) if name in defaults):
        package = defaults[processor]
        needs = listed[processor][package].get("dependencies", [])
        models = [(processor, package), *((need["model"], need["package"]) for need in needs)]
        if all((folder / kind / f"{name}.pt").is_file() for kind, name in models):
            packages[processor] = package
            checksums += [listed[kind][name]["md5"] for kind, name in models]
        elif processor in _NEEDED:
            raise FileNotFoundError(folder / processor)
    return packages, checksums
