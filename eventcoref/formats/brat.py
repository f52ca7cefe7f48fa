"""Read brat's standoff labels (.ann), with the .txt file beside them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from eventcoref.document import Argument, Document, EventMention, Kind, Layer, Mention, Span
from eventcoref.errors import InputError
from eventcoref.formats.brat_lines import ENTITY, EVENT, Annotations, parse
from eventcoref.formats.source import Source, beside, read_text
from eventcoref.formats.spans import Claim, SpanChecker
from eventcoref.formats.standoff import chain_heads, event_mention

_KINDS: dict[str, Kind] = {
    "time": "time",
    "date": "time",
    "timex": "time",
    "timex3": "time",
    "value": "value",
}
_LITBANK_FORMS = {"PROP": "NAM", "NOM": "NOM", "PRON": "PRO"}


def companions(path: Path) -> list[Path]:
    text_file = beside(path, ".txt")
    return [text_file] if text_file else []


def read(source: Source) -> Iterator[Document]:
    if source.path is None or not (text_files := companions(source.path)):
        raise source.error(f"holds labels but no text; keep it in one folder with {source.stem}.txt")
    found = parse(source.text, source.name)
    document = Document(read_text(text_files[0]), layers=found.layers())
    if found.stated is None:
        folder = source.path.resolve().parent
        document.layers |= _collection_layers(folder, folder.stat().st_mtime_ns)
    spans = _located(found, document.text, source)
    chains = chain_heads(found.links)
    mentions = {id: _mention(id, found, document.text, spans[id]) for id in found.entities() if id in spans}
    for id, mention in mentions.items():
        mention.chain = chains.get(id, "")
    for id, (trigger, roles) in found.events.items():
        if trigger in spans:
            event = _event(id, found, document.text, spans[trigger])
            event.chain = chains.get(id, "")
            event.arguments = [
                Argument(role, mentions[filler]) for role, filler in roles if filler in mentions
            ]
            source.report.add("arguments dropped, being events or missing", len(roles) - len(event.arguments))
            document.event_mentions.append(event)
    document.mentions = list(mentions.values())
    document.renumber()
    yield document


@lru_cache(maxsize=8)
def _collection_layers(folder: Path, _changed: int) -> frozenset[Layer]:
    """A folder is one collection: if any of its files links events, a file with no link says "none"."""
    layers: frozenset[Layer] = frozenset()
    for path in folder.glob("*.[aA][nN][nN]"):
        with suppress(InputError):  # reported when that file is read
            layers |= parse(read_text(path), path.name).layers()
    return layers


def _located(found: Annotations, text: str, source: Source) -> dict[str, list[Span]]:
    claims: dict[str, list[Claim]] = {}
    for id, (_, pieces, words) in found.spans.items():
        for number, (start, end) in enumerate(pieces, 1):
            own = words if number == len(pieces) else words[: end - start]
            claims.setdefault(id, []).append((start, end, own or text[start:end]))
            words = words[end - start + 1 :]
    located = SpanChecker(text, source.report).locate_all(claim for own in claims.values() for claim in own)
    spans = {id: [span for claim in own if (span := located[claim])] for id, own in claims.items()}
    whole = {id: _rejoined(sorted(own), text) for id, own in spans.items() if len(own) == len(claims[id])}
    if len(spans) >= 4 and len(whole) < len(spans) / 2:
        raise source.error("most of its spans are not in its .txt file; do the two belong together?")
    source.report.add("mentions dropped, their text not found", len(spans) - len(whole))
    return whole


def _rejoined(pieces: list[Span], text: str) -> list[Span]:
    """brat cuts a span at each line break."""
    joined = pieces[:1]
    for start, end in pieces[1:]:
        gap = text[joined[-1][1] : start]
        if not gap or (gap.isspace() and gap.strip(" ")):
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _mention(id: str, found: Annotations, text: str, pieces: list[Span]) -> Mention:
    label, said = found.spans[id][0], found.attributes.get(id, {})
    start, end, form = pieces[0][0], pieces[-1][1], said.get("form")
    if litbank := re.fullmatch("(PROP|NOM|PRON)_(.+)", label):
        form, label = _LITBANK_FORMS[litbank[1]], litbank[2]
    kind = _KINDS.get(said.get("kind", label).lower(), "entity")
    main = None if label == ENTITY else label
    return Mention(
        start, end, text[start:end], kind, main, said.get("subtype"), form, value=said.get("value")
    )


def _event(id: str, found: Annotations, text: str, pieces: list[Span]) -> EventMention:
    label, said = found.spans[found.events[id][0]][0], dict(found.attributes.get(id, {}))
    subtype = None if label.lower() == EVENT.lower() else label
    return event_mention(text, pieces, type=said.pop("type", None), subtype=subtype, attributes=said)
