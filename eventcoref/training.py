"""From corpora on disk to a saved model: what is trained on, and where unfinished work is kept."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from eventcoref.atomic import explained
from eventcoref.backends import fit_model
from eventcoref.document import Document
from eventcoref.errors import InputError
from eventcoref.formats import WRITERS, Corpus
from eventcoref.learning.bundle import check_destination
from eventcoref.resolver import Resolver, Training, Workspace
from eventcoref.stamps import digest

WORK_SUFFIX = ".eventcoref-work"


@dataclass(frozen=True)
class TrainingData:
    train: list[Document]
    dev: list[Document]  # if empty, the backend holds out part of `train`
    test: int  # how many documents were left out as the corpus's test split
    names: list[str]  # of the corpora, for the manifest


def training_data(
    corpus: Corpus, dev: Corpus | None, paths: Sequence[str | os.PathLike[str]]
) -> TrainingData:
    """Follow the corpus's own splits. A `dev` corpus takes the place of its dev split."""
    tuning = (dev.splits.get("dev") or _trainable(dev)) if dev else corpus.splits.get("dev", [])
    tuning_texts = {document.text for document in tuning}
    train = [document for document in _trainable(corpus) if document.text not in tuning_texts]
    if not train:
        raise InputError("the corpus has only dev and test documents; add some to train on")
    # A model gets passed on, so it records no folder above the corpus.
    names = [Path(os.path.abspath(path)).name for path in paths]  # noqa: PTH100 (links keep their names)
    return TrainingData(train, tuning, len(corpus.splits.get("test", ())), names)


def train_model(data: TrainingData, training: Training, workspace: Workspace, out: Path | None) -> Resolver:
    """With `out`, the model is saved there, and the same call resumes a run that was interrupted."""
    if out is None:
        return _fit(data, training, workspace)
    check_destination(out)
    with _work_folder(out, _stamp(data, training)) as folder:
        model = _fit(data, training, replace(workspace, folder=folder))
        model.save(out)
    return model


def _fit(data: TrainingData, training: Training, workspace: Workspace) -> Resolver:
    model = fit_model(data.train, data.dev, training, workspace)
    model.manifest.data["corpora"] = data.names
    return model


def _trainable(corpus: Corpus) -> list[Document]:
    return corpus.splits.get("train", []) if corpus.splits else corpus.documents


def _stamp(data: TrainingData, training: Training) -> str:
    settings = {**vars(training), "given": sorted(training.given), "without": sorted(training.without)}
    documents = [[digest(WRITERS["json"].render(doc)) for doc in part] for part in (data.train, data.dev)]
    return digest(settings, documents)


@contextmanager
def _work_folder(out: Path, stamp: str) -> Iterator[Path]:
    """A folder beside `out` for just this data and these settings. Making it shows that `out` is writable."""
    root = Path(f"{out.resolve()}{WORK_SUFFIX}")
    with explained(out):
        (root / stamp).mkdir(parents=True, exist_ok=True)
    try:
        yield root / stamp
    except BaseException:
        with suppress(OSError):  # raised if there is work to keep
            (root / stamp).rmdir()
            root.rmdir()
        raise
    shutil.rmtree(root)
