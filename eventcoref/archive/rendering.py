"""Every output format behind one interface: the file formats, the terminal view and the HTML page."""

import os
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from eventcoref.document import Document
from eventcoref.formats import WRITERS

_VIEWS = {"terminal": ".txt", "html": ".html"}
SUFFIXES = _VIEWS | {name: writer.suffix for name, writer in WRITERS.items()}
_OTHER_SUFFIXES = {".htm": "html", ".xml": "apf"}


@dataclass(frozen=True, slots=True)
class Rendered:
    """One document's output."""

    id: str
    content: bytes
    text: bytes | None = None  # for a format that keeps the text in a file beside the labels


@dataclass(frozen=True)
class Format:
    """A file is the `head`, any number of rendered documents, and the `tail`."""

    name: str
    colour: bool = False
    width: int = 100

    @property
    def suffix(self) -> str:
        return SUFFIXES[self.name]

    @property
    def text_suffix(self) -> str | None:
        return None if self.name in _VIEWS else WRITERS[self.name].text_suffix

    @property
    def single(self) -> bool:
        """Whether a file holds one document only."""
        return self.name not in _VIEWS and WRITERS[self.name].single

    @property
    def head(self) -> bytes:
        if self.name in _VIEWS:
            return _encode(self._view.head()) if self.name == "html" else b""
        return _encode(WRITERS[self.name].header)

    @property
    def tail(self) -> bytes:
        return _encode(self._view.TAIL) if self.name == "html" else b""

    def render(self, document: Document, key: Document | None = None) -> Rendered:
        if self.name == "html":
            return Rendered(document.id, _encode(self._view.section(document, key)))
        if self.name == "terminal":
            view = self._view.render(document, colour=self.colour, width=self.width)
            return Rendered(document.id, _encode(view))
        if self.text_suffix is None:
            return Rendered(document.id, _encode(WRITERS[self.name].render(document)))
        files = WRITERS[self.name].files(document)
        labels = _encode(files[self.suffix]).removeprefix(self.head)
        return Rendered(document.id, labels, _encode(files[self.text_suffix]))

    def files(self, document: Rendered) -> dict[str, bytes]:
        """By suffix, the files that hold one document alone. The text comes first, as labels need it."""
        text = {} if document.text is None else {str(self.text_suffix): document.text}
        return {**text, self.suffix: self.head + document.content + self.tail}

    @property
    def _view(self) -> ModuleType:
        return import_module(f"eventcoref.display.{self.name}")


def format_for(path: str | os.PathLike[str]) -> str:
    """The format that a path's suffix asks for, or else JSON."""
    ending = os.fspath(path).lower().removesuffix(".gz")
    known = [*((suffix, name) for name, suffix in SUFFIXES.items()), *_OTHER_SUFFIXES.items()]
    return next((name for suffix, name in known if ending.endswith(suffix)), "json")


def _encode(text: str) -> bytes:
    return text.encode(errors="replace")  # a file name that is not UTF-8 brings lone surrogates
