"""The table of formats: how each is recognised, and which module reads or writes it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from eventcoref.document import Document
from eventcoref.errors import UsageError


@dataclass(frozen=True)
class Reader:
    """A module with `read(source)`, which yields documents.

    It may also define `companions(path)`, the text files that a file of labels stands for, and
    `arrange(corpus)`, which fills in a corpus's standard splits or folds.
    """

    name: str
    suffixes: tuple[str, ...] = ()  # in lower case
    marker: str | None = None  # a pattern that the file's opening must hold
    labelled: bool = False  # whether to look for it in a corpus's folder

    @property
    def module(self) -> ModuleType:
        return import_module(f"eventcoref.formats.{self.name}")


@dataclass(frozen=True)
class Writer:
    """Turns documents into text: the `header`, then `render` of each document."""

    module_name: str
    suffix: str
    function: str = "write"  # in the module: Document -> str, with its final line break
    header_name: str | None = None  # in the module: the string that opens a file
    single: bool = False  # a file holds one document
    text_suffix: str | None = None  # the text goes in a file beside it, by the module's `write_text`

    @property
    def _module(self) -> ModuleType:
        return import_module(f"eventcoref.formats.{self.module_name}")

    @property
    def header(self) -> str:
        return getattr(self._module, self.header_name) if self.header_name else ""

    def render(self, document: Document) -> str:
        return getattr(self._module, self.function)(document)

    def files(self, document: Document) -> dict[str, str]:
        """The content of each file that one document needs, by suffix. Its line ends must stay."""
        text_file = {self.text_suffix: self._module.write_text(document)} if self.text_suffix else {}
        return {**text_file, self.suffix: self.header + self.render(document)}

    def __call__(self, documents: Iterable[Document]) -> Iterator[str]:
        """The pieces of one file that holds all the documents."""
        if self.header:
            yield self.header
        for number, document in enumerate(documents):
            if number and self.single:
                raise UsageError(f"a {self.suffix} file holds one document; write several to a folder")
            yield self.render(document)


# One forum thread, or one news article with an id of the LDC's.
_KBP_SOURCE = (
    r'\A(<\?xml[^>]*>)?\s*(?=<doc id="[^>]*>\s*<(headline>|post )|<DOC id="[A-Z]{3}_)<(?!(?s:.*)<(?i:doc) )'
)
_MAVEN = r'\A\s*\{(\s*"(id|title)":\s*"(\\.|[^"\\])*+",){2}\s*"(tokens|sentences)":\s*\['

# The first row that fits a file reads it. Where no suffix is known, as on standard input, markers decide.
READERS = (
    Reader("apf", (".apf.xml", ".apf"), labelled=True),
    Reader("apf", (".xml",), r"<source_file\s", labelled=True),
    Reader("ere", (".rich_ere.xml", ".event_hoppers.xml"), labelled=True),
    Reader("ere", (".xml",), r"<deft_ere[\s>]", labelled=True),
    Reader("ere_source", (".mpdf.xml", ".cmp.txt", ".mp.txt")),
    Reader("ere_source", (".xml",), _KBP_SOURCE),
    Reader("brat", (".ann",), labelled=True),
    Reader("umr", (".umr",), labelled=True),
    Reader("umr", (".txt",), r"(?m)^# sentence level graph:", labelled=True),
    Reader("cec", (".xml",), r"<Body>[^<]*<Title>[^<]*</Title>[^<]*<ReportTime\b", labelled=True),
    Reader("maven", (".jsonl",), _MAVEN, labelled=True),
    Reader("tbf", (".tbf",), labelled=True),
    Reader("tbf", (".txt",), r"\A\s*#BeginOfDocument\s", labelled=True),
    Reader("conll", (".conll", "_conll"), labelled=True),
    Reader("conll", (".txt",), r"\A\s*#\s*begin document\b", labelled=True),
    Reader("cat", (".xml",), r"<Document\b[^<>]*>\s*<token\s[^<>]*\bt_id=", labelled=True),
    Reader("casie", (".json",), r'"cyberevent"\s*:\s*\{', labelled=True),
    Reader("jsonl", (".jsonl", ".ndjson", ".json"), labelled=True),
    Reader("jsonl", (), r'\A\s*(\[\s*)?\{\s*"'),
    Reader("sgm", (".sgm", ".sgml")),
    Reader("sgm", (".xml",), r"\A\s*(<\?xml[^>]*>\s*)?<DOC[\s>]"),
    Reader("webpage", (".html", ".htm", ".xhtml", ".shtml")),
    Reader("webpage", (), r"(?i)\A\s*(<[?!][^>]*>\s*)*<(!doctype html|html|head|meta|body|div|p)[\s>]"),
    Reader("article", (".xml", ".rss", ".atom", ".rdf", ".nitf", ".tei")),
    Reader("article", (), r"\A\s*<(\?xml|!|[^\s<>/]+(\s[^<>]*)?>[\s\S]*</)"),
    Reader("table", (".csv", ".tsv")),
    Reader("table", (), r'\A(?=.*[,;\t])("?\w*"?[,;\t])*"?(text|content|body)"?([,;\t]"?\w*"?)*\r?\n'),
    # Some programs give every export this suffix. A text that merely opens with a tag or a brace is plain.
    Reader("jsonl", (".txt",), r'(?i)\A\s*(\[\s*)?\{\s*(?=")(?s:.*?)"(text|content|body)"\s*:\s*"'),
    Reader("webpage", (".txt",), r"(?i)\A\s*<!doctype html"),
    Reader("article", (".txt",), r"\A\s*<\?xml\s[^>]*>\s*+(?!<(?i:doc)[\s>])"),
    Reader("table", (".txt",), r"(?i)\A(?=.*\t)([\w ]*\t)*(text|content|body)(\t[\w ]*)*\r?\n"),
    Reader("plain", (".txt", ".text", ".md")),
)

WRITERS = {
    "json": Writer("json_writer", ".jsonl"),
    "apf": Writer("apf_writer", ".apf.xml", single=True, text_suffix=".sgm"),
    "csv": Writer("csv_writer", ".csv", "write_mentions", "MENTION_HEADER"),
    "csv-events": Writer("csv_writer", ".csv", "write_events", "EVENT_HEADER"),
    "brat": Writer("brat_writer", ".ann", single=True, text_suffix=".txt"),
    "tbf": Writer("tbf", ".tbf"),
    "conll": Writer("conll_writer", ".conll"),
}


def readers_for(name: str) -> list[Reader]:
    """The rows whose suffixes fit a file's name."""
    name = name.lower().removesuffix(".gz")
    return [reader for reader in READERS if name.endswith(reader.suffixes)]


def choose_reader(name: str, opening: str, default: str = "plain") -> Reader:
    """The reader for a file, by its name and first characters."""
    candidates = readers_for(name) or [reader for reader in READERS if reader.marker]
    fitting = (reader for reader in candidates if not reader.marker or re.search(reader.marker, opening))
    return next(fitting, Reader(default))


def stem(name: str) -> str:
    """A file's name without its suffix. Ids hold dots, so only a known suffix or a wordlike one is cut."""
    name = re.sub(r"(?i)(?<=.)\.gz\Z", "", name)
    known = [len(suffix) for reader in READERS for suffix in reader.suffixes if name.lower().endswith(suffix)]
    return (name[: -max(known)] if known else re.sub(r"\.[A-Za-z]{1,5}\Z", "", name)) or name
