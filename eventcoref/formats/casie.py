"""Read CASIE, a corpus of cybersecurity news: one JSON file a document, with events in hoppers."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eventcoref.document import Argument, Document, Layer, Mention, Span
from eventcoref.formats.corpus_layout import CASIE_SPLIT
from eventcoref.formats.dates import iso_day
from eventcoref.formats.json_values import ShapeError, parse, take
from eventcoref.formats.source import Source, read_text
from eventcoref.formats.spans import Claim, SpanChecker
from eventcoref.formats.standoff import divided, event_mention

if TYPE_CHECKING:
    from eventcoref.formats.corpus import Corpus

_LAYERS = frozenset(Layer) - {Layer.ENTITY_CHAINS}


def read(source: Source) -> Iterator[Document]:
    try:
        document = _document(parse(source.text), source)
    except ShapeError as error:
        raise source.error(f"{error}, as in CASIE's files") from None
    yield document


def _document(record: Any, source: Source) -> Document:
    info = take(record, "info", dict, {})
    document = Document(take(record, "content", str), language="en", layers=_LAYERS)
    document.date = iso_day(take(info, "date", str, "").replace("_", "-"))
    for key, name in (("title", "title"), ("link", "url")):
        if value := take(info, key, str, ""):
            document.fields[name] = value
    hoppers = take(take(record, "cyberevent", dict), "hopper", list, [])
    events = [(f"v{n}", event) for n, hopper in enumerate(hoppers) for event in take(hopper, "events", list)]
    length = len(document.text)
    marked = [m for _, event in events for m in (take(event, "nugget", dict), *_arguments(event))]
    spans = SpanChecker(document.text, source.report).locate_all(_claim(m, length) for m in marked)
    mentions: dict[tuple[Span, str], Mention] = {}
    for chain, event in events:
        if (span := spans[_claim(event["nugget"], length)]) is None:
            source.report.add("event mentions dropped, their text not found")
            source.report.add("arguments dropped, their text not found", len(_arguments(event)))
            continue
        realis = take(event, "realis", str)
        labels = {"type": take(event, "type", str), "subtype": take(event, "subtype", str), "chain": chain}
        trigger = event_mention(document.text, [span], **labels)
        trigger.attributes["realis"] = "Generic" if realis == "General" else realis
        document.event_mentions.append(trigger)
        for argument in _arguments(event):
            if (span := spans[_claim(argument, length)]) is None:
                source.report.add("arguments dropped, their text not found")
                continue
            label = take(argument, "type", str)
            filler = Mention(
                *span, document.text[slice(*span)], "time" if label == "Time" else "entity", label
            )
            role = take(take(argument, "role", dict), "type", str)
            trigger.arguments.append(Argument(role, mentions.setdefault((span, label), filler)))
    document.mentions = list(mentions.values())
    document.renumber()
    return document


def _arguments(event: Any) -> list[Any]:
    return take(event, "argument", list, [])


def _claim(marked: Any, length: int) -> Claim:
    start, end = take(marked, "startOffset", int), take(marked, "endOffset", int)
    words = take(marked, "text", str)
    if end > length and words.endswith("."):  # a text may have lost its last full stop since it was labelled
        return start, end - 1, words[:-1]
    return start, end, words


def arrange(corpus: "Corpus") -> None:
    """Use TextEE's lists where they lie beside the data. Documents on no list join "train"."""
    files = {Path(d.source).resolve() for d in corpus.documents if d.source}
    folders = sorted({folder / CASIE_SPLIT for file in files for folder in file.parents[:3]})
    if folder := next((folder for folder in folders if folder.is_dir()), None):
        lists = {split: read_text(folder / f"{split}.txt").split() for split in ("train", "dev", "test")}
        split_of = {name.removesuffix(".txt"): split for split, names in lists.items() for name in names}
        splits = [split_of.get(document.id) for document in corpus.documents]
        corpus.report.add("documents outside TextEE's lists, used for training only", splits.count(None))
        corpus.splits = divided(corpus.documents, splits)
