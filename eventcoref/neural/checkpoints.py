"""Training in progress, kept on disk so that an interrupted run goes on where it stopped."""

import hashlib
import pickle
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch

from eventcoref.atomic import writing
from eventcoref.document import Document
from eventcoref.errors import ModelError

FORMAT = 1


@dataclass(eq=False)
class State:
    """Randomness is seeded afresh at each step, so this is all that the rest of a run depends on."""

    epoch: int = 0
    step: int = 0
    is_finished: bool = False
    dev_scores: list[float] = field(default_factory=list)
    weights: dict[str, torch.Tensor] = field(default_factory=dict)
    best_weights: dict[str, torch.Tensor] = field(default_factory=dict)
    optimizer: dict[str, Any] = field(default_factory=dict)


class Checkpoint:
    """One file, named for everything that decides what is trained. Without a folder nothing is kept."""

    def __init__(self, folder: Path | None, settings: object, documents: Iterable[Document]) -> None:
        digest = hashlib.sha256(repr((FORMAT, settings)).encode())
        for document in documents if folder else ():
            content = document.text, document.prose, document.regions, sorted(document.layers)
            digest.update(ascii((content, document.mentions, document.event_mentions)).encode())
        self.path = folder and folder / f"neural-{digest.hexdigest()[:20]}.pt"

    def read(self) -> State:
        if not (self.path and self.path.exists()):
            return State()
        try:
            return State(**torch.load(self.path, map_location="cpu", weights_only=True))
        except (OSError, RuntimeError, EOFError, TypeError, pickle.UnpicklingError) as error:
            raise ModelError(f"{self.path}: is damaged; delete it to train from the start") from error

    def write(self, state: State) -> None:
        if self.path:
            with writing(self.path) as stream:
                torch.save(vars(state), stream)
