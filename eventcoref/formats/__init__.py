"""Files in and out. Each format is one module, imported when a file needs it; `registry` lists them."""

from eventcoref.formats.corpus import Corpus, read_corpus
from eventcoref.formats.inputs import companions, find_inputs, read
from eventcoref.formats.registry import WRITERS, Writer
from eventcoref.formats.report import Report
from eventcoref.formats.source import ReadOptions

__all__ = [
    "WRITERS",
    "Corpus",
    "ReadOptions",
    "Report",
    "Writer",
    "companions",
    "find_inputs",
    "read",
    "read_corpus",
]
