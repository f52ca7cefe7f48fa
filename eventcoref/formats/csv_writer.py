"""Write tables for spreadsheets: a row for each event mention, or a row for each event."""

import csv
import io
import json
from collections.abc import Iterable, Sequence

from eventcoref.document import Document, Event
from eventcoref.formats.markup import printable
from eventcoref.formats.records import TITLE_NAMES, URL_NAMES, find_key
from eventcoref.summary import tidy

_SUMMARY = "who,where,when,other,happened,status,date,title,url,fields\n"
MENTION_HEADER = (
    "document,event,mention,start,end,text,type,subtype,attributes,arguments,antecedent,link_score,"
)
MENTION_HEADER += _SUMMARY
EVENT_HEADER = "document,event,type,subtype,mentions,triggers,spans," + _SUMMARY

_FORMULA_STARTS = tuple("=+-@＝＋－＠")

Cell = str | int | float | None


def write_mentions(document: Document) -> str:
    rows, about_document = [], _about_document(document)
    for event in document.events:
        about = [*_summary(event), *about_document]
        for mention in event.mentions:
            attributes = "; ".join(f"{name}={value}" for name, value in mention.attributes.items())
            arguments = (f"{a.role}={tidy(a.mention.text, document.escaped)}" for a in mention.arguments)
            place = [document.id, event.id, mention.id, *mention.span, tidy(mention.text, document.escaped)]
            labels = [mention.type, mention.subtype, attributes, "; ".join(arguments)]
            rows.append([*place, *labels, mention.antecedent, mention.link_score, *about])
    return _table(rows)


def write_events(document: Document) -> str:
    rows, about_document = [], _about_document(document)
    for event in document.events:
        triggers = "; ".join(tidy(mention.text, document.escaped) for mention in event.mentions)
        # In brackets, or a spreadsheet would take 3-12 for a date.
        spans = " ".join(f"[{mention.start}, {mention.end})" for mention in event.mentions)
        own = [document.id, event.id, event.type, event.subtype, len(event.mentions), triggers, spans]
        rows.append([*own, *_summary(event), *about_document])
    return _table(rows)


def _summary(event: Event) -> list[Cell]:
    summary = event.summary
    slots = (summary.who, summary.where, summary.when, summary.other)
    names = ("; ".join(dict.fromkeys(map(str, fillers))) for fillers in slots)
    return [*names, {True: "yes", False: "no", None: ""}[summary.happened], summary.status]


def _about_document(document: Document) -> list[Cell]:
    others = dict(document.fields)
    keys = find_key(others, TITLE_NAMES), find_key(others, URL_NAMES)
    title, url = (str(others.pop(key) or "") if key else "" for key in keys)
    return [document.date, title, url, json.dumps(others, ensure_ascii=False, default=str) if others else ""]


def _table(rows: Iterable[Sequence[object]]) -> str:
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows([_inert(cell) for cell in row] for row in rows)
    return output.getvalue()


def _inert(cell: object) -> object:
    """Keep a spreadsheet from running a user's text as a formula."""
    if not isinstance(cell, str):
        return cell
    text = " ".join(printable(cell).split())
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
