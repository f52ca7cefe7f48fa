"""Articles in XML of any schema, such as RSS, Atom, NITF and TEI. The names of elements tell the parts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from html.entities import html5

from lxml.etree import _Element as Element

from eventcoref.document import Document
from eventcoref.formats import webpage
from eventcoref.formats.markup import parse_xml
from eventcoref.formats.paragraphs import BLOCK_TAGS, PARAGRAPH_TAGS, lay_out, paragraphs, tag_of, words_of
from eventcoref.formats.records import (
    DATE_NAMES,
    ID_NAMES,
    TEXT_NAMES,
    TITLE_NAMES,
    URL_NAMES,
    Record,
    check_language,
    describe,
    plain_name,
)
from eventcoref.formats.source import Source
from eventcoref.formats.spans import resolve_references

_FEEDS = {"rss", "feed", "rdf"}
_BODIES = ("bodycontent", "encoded", *(name for name in TEXT_NAMES if name != "article"))
_LEADS = {"lead", "lede", "intro", "导语", "導語"}
_SUMMARIES = ("description", "summary", "abstract")
_ARTICLES = {
    "item",
    "entry",
    "article",
    "doc",
    "document",
    "story",
    "news",
    "newsitem",
    "record",
    "row",
    "tei",
}
_SECTIONS = {
    "section",
    "sec",
    "chapter",
    "part",
    "block",
    "page",
    "post",
    "turn",
    "sentence",
    "s",
    *BLOCK_TAGS,
}
_SECTIONS -= {"article"}
_WORDS = {"s", "sentence", "w", "token"}  # what may touch its neighbour in the file, but not in the text
_FIELD_NAMES = {
    "id": (*ID_NAMES, "guid", "docno"),
    "title": ("hl1", *TITLE_NAMES),
    "url": URL_NAMES,
    "date": (*DATE_NAMES, "dateissue", "issued", "firstcreated", "updated", "created", "time", "时间"),
}
_HEADERS = {"teiheader", "bodyhead", "bodyend", "meta", "metadata", "docdata", "header", "front", "back"}
_NOT_PROSE = _HEADERS | {
    "author",
    "byline",
    "dateline",
    "source",
    "category",
    "keywords",
    "tags",
    "copyright",
}
_NOT_PROSE |= {"language", "media", "caption", "doctype", "作者", "来源", *_SUMMARIES}
_NOT_PROSE |= {name for field in ("id", "url", "date") for name in _FIELD_NAMES[field]}
_NEVER_PROSE = {"script", "style", "note", "figure"}
_VALUE_ATTRIBUTES = ("when", "norm", "id-string", "href", "content", "term", "value")
_XML_ENTITIES = {"amp", "lt", "gt", "quot", "apos"}


def read(source: Source) -> Iterator[Document]:
    if not source.text.strip():
        yield Document("")
        return
    root = parse_xml(_with_html_entities(source.text), source.name)
    if tag_of(root) == "html":
        yield from webpage.read(source)
        return
    is_feed = tag_of(root) in _FEEDS
    articles = _outermost(root, {"item", "entry"}) if is_feed else _articles(root)
    for number, article in enumerate(articles, 1):
        default_id = f"{source.stem}-{number}" if is_feed or len(articles) > 1 else source.stem
        yield _document(article, source, default_id, is_feed)


def _with_html_entities(text: str) -> str:
    """Publishers use &nbsp; and its kin, which only a DTD that we don't load would define."""

    def numbered(found: re.Match[str]) -> str:
        if found[1] in _XML_ENTITIES or f"{found[1]};" not in html5:
            return found[0]
        return "".join(f"&#{ord(character)};" for character in html5[f"{found[1]};"])

    return re.sub(r"&([A-Za-z]\w{1,30});", numbered, text)


def _name(element: Element) -> str:
    return plain_name(tag_of(element))


def _outermost(root: Element, names: Iterable[str]) -> list[Element]:
    found = []
    for child in root:
        found += [child] if _name(child) in names else _outermost(child, names)
    return found


def _articles(root: Element) -> list[Element]:
    """The articles of a collection, or the root where the file is one article."""
    bodies = len(_outermost(root, _BODIES))
    level = [root]
    while level := [child for parent in level for child in parent if _name(child) not in _BODIES]:
        for name, count in Counter(map(_name, level)).most_common(3):
            if count < 2 or name in _SECTIONS:
                continue
            group = [element for element in level if _name(element) == name]
            if bodies and sum(len(_outermost(element, _BODIES)) for element in group) == bodies > 1:
                return group
            if (
                not bodies
                and name in _ARTICLES
                and 2 * sum(len(words_of(e)) for e in group) >= len(words_of(root))
            ):
                return group
    # A collection that has one article today.
    is_wrapped = len(root) == 1 and _name(root) not in _ARTICLES and _name(root[0]) in _ARTICLES
    return (
        [root[0]]
        if is_wrapped and len(root[0]) and not root.attrib and not _is_running_text(root)
        else [root]
    )


def _document(article: Element, source: Source, default_id: str, is_feed: bool) -> Document:
    parts = _body_elements(article, source, is_feed)
    fields = _fields(article, {part for part in parts if part is not article})
    if is_feed and "title" in fields:
        fields["title"] = resolve_references(fields["title"])
    body = [paragraph for part in parts for paragraph in _paragraphs(part, source, is_feed)]
    if not body and (key := next((key for key in fields if plain_name(key) in _BODIES), None)):
        body = [str(fields.pop(key))]  # as in <row text="..."/>
    if parts == [article]:
        fields = _apart_from(body, fields)
    document = describe(fields, source, default_id)
    lay_out(document, fields.get("title", ""), body)
    check_language(document, source)
    return document


def _apart_from(body: list[str], fields: Record) -> Record:
    """Where no element is named as the body, its paragraphs were gathered as fields too."""
    known = {"".join(paragraph.split()) for paragraph in body}
    firsts = {key: value if isinstance(value, str) else value[0] for key, value in fields.items()}
    return {key: fields[key] for key in fields if key == "title" or "".join(firsts[key].split()) not in known}


def _body_elements(article: Element, source: Source, is_feed: bool) -> list[Element]:
    if wanted := source.options.text_field:
        if named := _outermost(article, {plain_name(wanted.rpartition(":")[2])}):
            return named
        source.report.add(f"XML articles without <{wanted}>, read by their usual names")

    def fullest(names: Iterable[str]) -> list[Element]:
        candidates = (_outermost(article, {name}) for name in names if name in present)
        best = max(candidates, key=lambda parts: sum(len(words_of(part)) for part in parts), default=[])
        return best if any(map(words_of, best)) else []

    present = set(map(_name, article.iterdescendants()))
    if body := fullest(("bodycontent",)) or fullest((*_BODIES, *_SUMMARIES) if is_feed else _BODIES):
        return _outermost(article, _LEADS | {_name(body[0])})
    if is_feed:
        return []
    others = (child for child in article if _name(child) not in _NOT_PROSE | set(_FIELD_NAMES["title"]))
    summary = fullest(_SUMMARIES)
    rest = len((article.text or "").strip()) + sum(len(words_of(child)) for child in others)
    return summary if sum(len(words_of(part)) for part in summary) > rest else [article]


def _fields(article: Element, body: set[Element]) -> Record:
    """The article's attributes, and the values of the elements outside its body."""
    values: dict[str, list[str]] = {str(k).rpartition("}")[2]: [str(v)] for k, v in article.attrib.items()}

    def gather(parent: Element) -> None:
        for child in parent:
            if child in body or not tag_of(child) or tag_of(child) in PARAGRAPH_TAGS:
                continue
            if len(child) and not _is_running_text(child) and _name(child) != "author":
                gather(child)
            elif child.get("rel", "alternate") == "alternate":
                stated = next(filter(None, map(child.get, _VALUE_ATTRIBUTES)), "")
                if value := (stated if _name(child) == "date" else "") or words_of(child) or stated:
                    key = child.get("name") if tag_of(child) == "meta" else None
                    values.setdefault(key or child.tag.rpartition("}")[2], []).append(value)

    gather(article)
    fields: Record = {}
    for field, names in _FIELD_NAMES.items():
        keys = (key for name in names for key in values if plain_name(key) == name)
        if (key := next(keys, None)) is not None:
            fields[field] = values.pop(key)[0]
    return fields | {
        key: found[0] if len(found) == 1 else found for key, found in values.items() if key not in fields
    }


def _is_running_text(element: Element) -> bool:
    """Whether the children are marks inside a text, like <b> or <person>, and not parts of their own."""
    if tag_of(element) in PARAGRAPH_TAGS | _WORDS:
        return True
    return any(text and not text.isspace() for text in (element.text, *(child.tail for child in element)))


def _paragraphs(part: Element, source: Source, is_feed: bool) -> list[str]:
    if not len(part) and webpage.is_html(part.text or ""):
        return webpage.fragment_paragraphs(part.text or "", source.name)
    running = {element for element in part.iter() if len(element) and _is_running_text(element)}

    def is_block(element: Element) -> bool:
        return tag_of(element) in BLOCK_TAGS or element.getparent() not in running

    for element in list(part.iterdescendants()):
        name = _name(element)
        if name in _NEVER_PROSE or (name in _NOT_PROSE and is_block(element)) or _is_heading_of_file(element):
            element.clear(keep_tail=True)  # type: ignore[call-arg]
        elif name in _WORDS and not element.tail:
            element.tail = " "
    found = paragraphs(part, is_block, keep_lines=True)
    return [resolve_references(paragraph) for paragraph in found] if is_feed else found


def _is_heading_of_file(element: Element) -> bool:
    """<head> is a heading in TEI, and elsewhere holds what is known about the file."""
    return tag_of(element) == "head" and len(element) > 0 and not _is_running_text(element)
