"""Plain text: the whole file is one document."""

from collections.abc import Iterator

from eventcoref.document import Document
from eventcoref.formats.source import Source


def read(source: Source) -> Iterator[Document]:
    yield Document(source.text)
