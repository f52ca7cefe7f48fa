"""Errors, typed by what the user has to mend. Each message is one line: place, cause, remedy."""


class EventcorefError(Exception):
    """The base of every error that is the caller's to mend, not a fault in eventcoref."""


class InputError(EventcorefError):
    """A file or document is missing, malformed, too large, or lacks a layer that is needed."""


class LanguageError(InputError):
    """A document is not in the language of the model, or in neither Chinese nor English."""


class ModelError(EventcorefError):
    """A model is missing, damaged, or from a newer release."""


class MissingExtraError(EventcorefError):
    """An optional dependency is not installed."""

    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(purpose, extra)

    def __str__(self) -> str:
        purpose, extra = self.args
        return f"{purpose} needs the extra '{extra}'; in a clone of eventcoref, run: pip install '.[{extra}]'"


class UsageError(EventcorefError, ValueError):
    """A setting has a value that is not allowed."""
