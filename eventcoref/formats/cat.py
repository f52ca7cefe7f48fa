"""Read the XML of the CAT annotation tool, in the schemes of ECB+ and of NewsReader (MEANTIME)."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from eventcoref.document import LANGUAGES, Argument, Document, EventMention, Kind, Layer, Mention, Span
from eventcoref.formats import ecbplus
from eventcoref.formats.dates import iso_day
from eventcoref.formats.ecbplus import arrange
from eventcoref.formats.markup import parse_xml
from eventcoref.formats.running_text import running_text
from eventcoref.formats.source import Source
from eventcoref.formats.standoff import chain_heads, event_mention

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

__all__ = ["arrange", "read"]

_COREFERENCE = ("INTRA_DOC_COREF", "CROSS_DOC_COREF", "REFERS_TO")
_ECB_TYPES = ("HUMAN_PART", "NON_HUMAN_PART", "LOC", "TIME")
_NEWSREADER_KINDS: dict[str, Kind] = {"ENTITY_MENTION": "entity", "TIMEX3": "time", "VALUE": "value"}
_NEWSREADER_ATTRIBUTES = ("polarity", "certainty", "time", "tense", "aspect")
_MEANTIME_SENTENCES = {str(number) for number in range(6)}
# A class is no subtype: ECB+ lets it differ within a chain, and the published scores ignore it.
_ECB_LAYERS = frozenset(Layer) - {Layer.SUBTYPES, Layer.ARGUMENTS}
_NEWSREADER_LAYERS = frozenset(Layer) - {Layer.SUBTYPES}


def read(source: Source) -> Iterator[Document]:
    root = parse_xml(source.text, source.name)
    tokens = _Tokens(root)
    document = Document(tokens.text, source.stem)
    if root.find("Markables") is None:
        raise source.error("has no <Markables> after its tokens, as a CAT file must")
    tags = {element.tag for element in root.iterfind("Markables/*")}
    if root.get("url") or not tags.isdisjoint({"EVENT_MENTION", *_NEWSREADER_KINDS}):
        labelled = _describe_newsreader(document, root)
    else:
        document.layers = _ECB_LAYERS
        labelled = ecbplus.describe(document, root.get("doc_name", ""), source)
    if labelled is not None:
        document.regions = tuple(span for number, span in tokens.sentences if number in labelled)
    _Labels(document, tokens, source).read(root)
    document.renumber()
    yield document


def _describe_newsreader(document: Document, root: "Element") -> set[str] | None:
    """Fill in what the file says of its text, and return the numbers of the labelled sentences."""
    document.layers = _NEWSREADER_LAYERS
    document.language = root.get("lang") if root.get("lang") in LANGUAGES else None
    if (created := root.find("Markables/TIMEX3[@functionInDocument='CREATION_TIME']")) is not None:
        document.date = iso_day(created.get("value", ""))
    if url := root.get("url"):
        document.fields["url"] = url
    return _MEANTIME_SENTENCES if "wikinews.org" in (url or "") else None


class _Tokens:
    """The text of a file's tokens, and where each token and sentence lies in it."""

    def __init__(self, root: "Element") -> None:
        elements = [token for token in root.iterchildren("token") if (token.text or "").strip()]
        groups = [(number, list(run)) for number, run in groupby(elements, lambda t: t.get("sentence", ""))]
        self.text, spans = running_text([token.text or "" for token in run] for _, run in groups)
        self.sentences = [(n, (own[0][0], own[-1][1])) for (n, _), own in zip(groups, spans, strict=True)]
        self._spans = [span for sentence in spans for span in sentence]
        self._places = {token.get("t_id"): place for place, token in enumerate(elements)}

    def pieces(self, markable: "Element") -> list[Span]:
        """The runs of neighbouring tokens that a markable is anchored to."""
        ids = {anchor.get("t_id") for anchor in markable.iterchildren("token_anchor")}
        places = sorted(self._places[id] for id in ids if id in self._places)
        runs = [list(run) for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0])]
        return [(self._spans[run[0][1]][0], self._spans[run[-1][1]][1]) for run in runs]


class _Labels:
    """Adds a file's markables and relations to a document."""

    def __init__(self, document: Document, tokens: _Tokens, source: Source) -> None:
        self._document = document
        self._tokens = tokens
        self._report = source.report
        self._mentions: dict[str, Mention] = {}
        self._events: dict[str, EventMention] = {}

    def read(self, root: "Element") -> None:
        markables = {element.get("m_id", ""): element for element in root.iterfind("Markables/*")}
        for id, markable in markables.items():
            if len(markable) or markable.tag in ("EVENT_MENTION", "ENTITY_MENTION"):  # not an instance
                self._add(id, markable)
        links = [
            (f"relation {number}", end.get("m_id", ""))
            for number, relation in enumerate(root.iterfind("Relations/*"))
            if relation.tag in _COREFERENCE
            for end in relation
        ]
        heads = chain_heads(links)
        types = {
            heads[id]: e.get("ent_type") for id, e in markables.items() if id in heads and e.tag == "ENTITY"
        }
        for id, event in self._events.items():
            event.chain = heads.get(id, "")
        for id, mention in self._mentions.items():
            mention.chain = heads.get(id, "")
            mention.type = mention.type or types.get(mention.chain) or None
        for relation in root.iterfind("Relations/HAS_PARTICIPANT"):
            self._add_argument(relation)
        self._document.mentions = list(self._mentions.values())
        self._document.event_mentions = list(self._events.values())

    def _add(self, id: str, markable: "Element") -> None:
        tag, text = str(markable.tag), self._document.text
        is_event = tag == "EVENT_MENTION" or tag.startswith(("ACTION", "NEG_ACTION"))
        if not (is_event or tag in _NEWSREADER_KINDS or tag.startswith(_ECB_TYPES)):
            return
        if not (pieces := self._tokens.pieces(markable)):
            self._report.add("mentions dropped, their tokens missing")
        elif not all(self._document.is_labelled(*piece) for piece in pieces):
            self._report.add("mentions outside the validated sentences left out")
        elif is_event:
            self._events[id] = event_mention(text, pieces, attributes=_attributes(markable))
        else:
            self._mentions[id] = _mention(markable, text, (pieces[0][0], pieces[-1][1]))

    def _add_argument(self, relation: "Element") -> None:
        ends = {end.tag: end.get("m_id", "") for end in relation}
        event, mention = self._events.get(ends.get("source", "")), self._mentions.get(ends.get("target", ""))
        if event and mention:
            event.arguments.append(Argument(relation.get("sem_role") or "Participant", mention))
        else:
            self._report.add("arguments dropped, their mention or role missing")


def _attributes(markable: "Element") -> dict[str, str]:
    tag = str(markable.tag)
    if tag != "EVENT_MENTION":
        polarity = "Negative" if tag.startswith("NEG") else "Positive"
        return {"class": tag.partition("ACTION")[2].strip("_") or "OCCURRENCE", "polarity": polarity}
    attributes = {name: value for name in _NEWSREADER_ATTRIBUTES if (value := markable.get(name))}
    modal = markable.get("modality", "")  # a modal verb, but annotators also left remarks here
    return {**attributes, "modality": modal if modal.isalpha() else "NONE"}


def _mention(markable: "Element", text: str, extent: Span) -> Mention:
    tag, (start, end) = str(markable.tag), extent
    if tag not in _NEWSREADER_KINDS:
        main = next(main for main in _ECB_TYPES if tag.startswith(main))
        kind: Kind = "time" if main == "TIME" else "entity"
        return Mention(start, end, text[start:end], kind, main, tag[len(main) + 1 :] or None)
    head = markable.get("head", "").strip()
    if head and (found := text.find(head, start, end)) >= 0:
        start, end = found, found + len(head)
    form = markable.get("syntactic_type", "").removeprefix("PRE.")
    return Mention(
        start,
        end,
        text[start:end],
        _NEWSREADER_KINDS[tag],
        type=markable.get("type") or None,
        form=form if form in ("NAM", "NOM", "PRO") else None,
        extent=None if extent == (start, end) else extent,
        value=markable.get("value") or None,
    )
