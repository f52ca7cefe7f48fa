"""Find the events in Chinese and English text, and tell which mentions are the same event.

    resolver = eventcoref.load("en")
    for event in resolver("Police arrested Voss. The arrest was calm.").events:
        print(event.subtype, [mention.text for mention in event.mentions])

Names are imported when first used, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from eventcoref.atomic import OutputError
from eventcoref.document import Argument, Document, Entity, Event, EventMention, Layer, Mention
from eventcoref.errors import (
    EventcorefError,
    InputError,
    LanguageError,
    MissingExtraError,
    ModelError,
    UsageError,
)
from eventcoref.parallel import WorkerError
from eventcoref.version import VERSION as __version__

__all__ = [
    "Argument",
    "Document",
    "Entity",
    "Event",
    "EventMention",
    "EventcorefError",
    "InputError",
    "LanguageError",
    "Layer",
    "Mention",
    "MissingExtraError",
    "ModelError",
    "OutputError",
    "Resolver",
    "UsageError",
    "WorkerError",
    "__version__",
    "crossval",
    "evaluate",
    "load",
    "read",
    "resolve",
    "score",
    "train",
    "write",
]

if TYPE_CHECKING:
    from eventcoref.api import crossval, evaluate, load, read, resolve, score, train, write
    from eventcoref.resolver import Resolver
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'eventcoref' has no attribute {name!r}")
        return getattr(import_module("eventcoref.api"), name)

    def __dir__() -> list[str]:
        return __all__
