"""Read MAVEN-ERE: JSON lines of tokens, events and times. Its other relations are not read."""

from collections.abc import Iterator
from typing import Any

from eventcoref.document import Document, Layer, Mention, Span
from eventcoref.formats.json_values import ShapeError, parse, take
from eventcoref.formats.running_text import running_text
from eventcoref.formats.source import Source
from eventcoref.formats.standoff import event_mention


def read(source: Source) -> Iterator[Document]:
    for number, line in enumerate(source.lines(), 1):
        try:
            if line.strip():
                yield _document(parse(line))
        except ShapeError as error:
            source.reject(source.error(f"{error}, as in MAVEN-ERE's files", number))


def _document(record: Any) -> Document:
    sentences = take(record, "tokens", list)
    if not all(isinstance(tokens, list) and all(isinstance(t, str) for t in tokens) for tokens in sentences):
        raise ShapeError('"tokens" must hold a list of words for each sentence')
    text, tokens = running_text(sentences)
    document = Document(text, take(record, "id", str, ""), "en")
    if title := take(record, "title", str, ""):
        document.fields["title"] = title
    layers = {Layer.TRIGGERS}
    if "events" in record:
        layers.add(Layer.CHAINS)
        events = take(record, "events", list)
        marked = [(m, event, f"v{n}") for n, event in enumerate(events) for m in take(event, "mention", list)]
    else:  # the test set lists candidates, and keeps their chains secret
        marked = [(mention, mention, "") for mention in take(record, "event_mentions", list)]
    for mention, event, chain in marked:
        labels = {"subtype": take(event, "type", str, "") or None, "id": take(mention, "id", str, "")}
        document.event_mentions.append(event_mention(text, [_span(mention, tokens)], chain=chain, **labels))
    if all(mention.subtype for mention in document.event_mentions):
        layers.add(Layer.SUBTYPES)
    if "TIMEX" in record:
        layers.add(Layer.MENTIONS)
    for time in take(record, "TIMEX", list, []):
        start, end = _span(time, tokens)
        document.mentions.append(
            Mention(start, end, text[start:end], "time", take(time, "type", str, "") or None)
        )
    for mention in document.event_mentions:
        mention.fields = {"maven_id": mention.id} if mention.id else None  # its own scorer asks for these
    document.layers = frozenset(layers)
    document.renumber()
    return document


def _span(marked: Any, tokens: list[list[Span]]) -> Span:
    sentence = take(marked, "sent_id", int)
    match take(marked, "offset", list):
        case [int(first), int(end)] if 0 <= sentence < len(tokens) and 0 <= first < end <= len(
            tokens[sentence]
        ):
            if (span := (tokens[sentence][first][0], tokens[sentence][end - 1][1]))[0] < span[1]:
                return span
    raise ShapeError('a mention\'s "sent_id" and "offset" must point at words')
