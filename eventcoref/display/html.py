"""The self-contained page: the text with its chains, beside a list of its events.

A page is `head()`, a `section()` for each document, and `TAIL`, so that it can be streamed. Sections use
no ids, and the style sheet and script touch nothing outside them, so any number can share a notebook.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, partial
from importlib.resources import files
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from eventcoref.display.captions import STATUS, counted, label_of, role_of, tally, title_of
from eventcoref.display.cells import one_line
from eventcoref.display.comparison import Difference, differences, links
from eventcoref.display.passages import wording
from eventcoref.display.runs import Runs, spans_of
from eventcoref.document import Document, Event, EventMention
from eventcoref.errors import UsageError
from eventcoref.summary import SLOTS, Summary, tidy

TAIL = "</body>\n</html>\n"
MOST_REASONS = 8
LONGEST_QUOTE = 60

_FIRST_HUE, _HUE_STEP = 255, 137.5  # the golden angle keeps any number of neighbours apart


class Card(NamedTuple):
    """An entry of the list: an event, or a trigger that only the key has."""

    badge: str
    label: str
    mentions: list[EventMention]
    summary: Summary | None = None
    hue: int = 0

    @property
    def kind(self) -> str:
        return "missed" if self.summary is None else "chain" if len(self.mentions) > 1 else "single"


def page(documents: Document | Iterable[Document], keys: Document | Iterable[Document] | None = None) -> str:
    """One page for one or many documents. With `keys`, in the same order, it shows where they differ."""
    shown = [documents] if isinstance(documents, Document) else list(documents)
    paired: Sequence[Document | None] = [None] * len(shown)
    if keys is not None:
        paired = [keys] if isinstance(keys, Document) else list(keys)
    if len(paired) != len(shown):
        raise UsageError(f"got {counted(len(paired), 'key')} for {counted(len(shown), 'document')}")
    title = title_of(shown[0]) or shown[0].id if len(shown) == 1 else ""
    return head(title or "Events") + "".join(map(section, shown, paired)) + TAIL


def fragment(document: Document, key: Document | None = None) -> str:
    """A section with its style and script, for a notebook or a page of one's own."""
    return _assets() + section(document, key)


def head(title: str = "Events") -> str:
    """Everything before the first section."""
    return _templates().get_template("head.html").render(title=title, assets=_assets())


def section(document: Document, key: Document | None = None) -> str:
    """One document. Nothing in it depends on the other sections of its page."""
    events = document.events
    faults = [] if key is None else differences(document, key)
    missed = [fault.mention for fault in faults if fault.fault == "missed trigger"]
    cards = _cards(events) + [Card("+", mention.subtype or "Event", [mention]) for mention in missed]
    card_of = {mention: card for card in cards for mention in card.mentions}
    triggers = sorted(card_of, key=lambda mention: mention.span)
    runs = Runs(document, triggers, (a.mention.span for t in triggers for a in t.arguments))
    faults_of: dict[EventMention, list[Difference]] = defaultdict(list)
    for fault in faults:
        faults_of[fault.mention].append(fault)

    title = title_of(document)
    first = "".join(run.text for run in runs.paragraphs[0]) if runs.paragraphs else ""
    return (
        _templates()
        .get_template("section.html")
        .render(
            document=document,
            title=title,
            text_has_title=bool(title) and first == title,
            tally=tally(document, events),
            runs=runs,
            cards=cards,
            card_of=card_of,
            number_of={mention: number for number, mention in enumerate(triggers)},
            antecedent_of={later: earlier for event in events for later, earlier in links(event.mentions)},
            faults=None if key is None else faults,
            faults_of=faults_of,
            fault_counts=Counter(fault.fault for fault in faults),
            words=cache(lambda mention: _clipped(wording(document, mention))),
            tidy=partial(tidy, escaped=document.escaped),
        )
    )


def _cards(events: list[Event]) -> list[Card]:
    # Chains choose first, so that theirs are the hues furthest apart.
    by_need = sorted(events, key=lambda event: len(event.mentions) == 1)
    hues = {event: int(_FIRST_HUE + _HUE_STEP * turn) % 360 for turn, event in enumerate(by_need)}
    return [
        Card(str(number), label_of(event), event.mentions, event.summary, hues[event])
        for number, event in enumerate(events, 1)
    ]


def _clipped(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 1] + "…"


def _printable(value: Any) -> Any:
    return one_line(value) if type(value) is str else value


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("eventcoref.display", "page"),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters["clipped"] = _clipped
    environment.globals.update(
        STATUS=STATUS,
        SLOTS=SLOTS,
        MOST_REASONS=MOST_REASONS,
        counted=counted,
        role_of=role_of,
        spans_of=spans_of,
    )
    return environment


@cache
def _assets() -> str:
    folder = files("eventcoref.display") / "page"
    style, script = ((folder / name).read_text(encoding="utf-8") for name in ("style.css", "script.js"))
    return f"<style>\n{style}</style>\n<script>\n{script}</script>\n"
