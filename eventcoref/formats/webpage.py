"""A saved web page: its article, without scripts, menus and other furniture."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree
from lxml.etree import _Element as Element

from eventcoref.document import Document
from eventcoref.errors import InputError
from eventcoref.formats.markup import explain_refusal, printable
from eventcoref.formats.paragraphs import BLOCK_TAGS, lay_out, paragraphs, tag_of, words_of
from eventcoref.formats.records import DATE_NAMES, Record, describe, find_key
from eventcoref.formats.source import Source

_NEVER_SHOWN = {"head", "title", "script", "style", "noscript", "template", "svg", "iframe", "rt", "rp"}
_NEVER_SHOWN |= {"button", "select", "textarea", "video", "audio", "figcaption", "nav", "menu", "dialog"}
_FURNITURE_TAGS = {"header", "footer", "aside", "figure", "form"}
_FURNITURE_NAME = re.compile(
    r"(?<![a-z])(nav|navbar|navigation|menu|sidebar|footer|masthead|banner|breadcrumbs?|comments?|share|"
    r"sharing|social|related|recommend(ed)?|cookies?|consent|ads?|advert(isement)?|promo|newsletter|"
    r"subscribe|byline|caption|copyright|contentinfo|complementary)(?![a-z])"
)
_COMMENTS = {"comments", "comment-list", "comments-area", "comment-section", "comments-section"}
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none")
_META_NAMES = {
    "url": ("ogurl",),
    "date": ("articlepublishedtime", *DATE_NAMES, "dcdate", "dctermsissued"),
    "author": ("author",),
}


def read(source: Source) -> Iterator[Document]:
    root = _parse(source.text, source.name)
    fields = _metadata(root)
    page_title = next(map(words_of, root.iter("title")), "") or fields.pop("title", "")
    _remove(root.iter(*_NEVER_SHOWN))
    _remove(element for element in root.iter() if _is_hidden(element))
    headings = [heading for heading in root.iter("h1") if words_of(heading)]
    # The site's name may be an <h1> too.
    heading = max(headings, key=lambda h: (words_of(h) in page_title, len(words_of(h))), default=None)
    title = fields.get("title") or page_title if heading is None else words_of(heading)
    _remove_furniture(root)
    body = paragraphs(_article(root), _is_block, keep_lines=False)
    if title in body and 2 * sum(map(len, body[: body.index(title)])) < sum(map(len, body)):
        body = body[body.index(title) :]
    source.report.add("web pages with no article text (does a script fetch it?)", body in ([], [title]))
    document = describe(fields | ({"title": title} if title else {}), source, source.stem)
    lay_out(document, title, body)
    yield document


def fragment_paragraphs(markup: str, name: str) -> list[str]:
    """The paragraphs of HTML that stands as text in a feed or record."""
    root = _parse(markup, name)
    _remove(root.iter(*_NEVER_SHOWN))
    has_breaks = next(root.iter("p", "div", "br", "li"), None) is not None
    return paragraphs(root, _is_block, keep_lines=not has_breaks)


def is_html(text: str) -> bool:
    return re.search(r"(?i)</(p|div|a|b|i|em|strong|span|h\d)>|<(p|br ?/?)>|<img\s", text) is not None


def _parse(markup: str, name: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    # The parser would drop whatever follows </html>, which a browser shows.
    markup = re.sub(r"(?i)</(html|body)\s*>", "", printable(markup))
    root = etree.fromstring(markup.encode(), parser) if markup.strip() else None
    for entry in parser.error_log:  # type: ignore[attr-defined]
        if entry.level == etree.ErrorLevels.FATAL:  # type: ignore[attr-defined]
            raise InputError(f"{name}, line {entry.line}: {explain_refusal(entry.message)}")
    return etree.Element("html") if root is None else root


def _metadata(root: Element) -> Record:
    meta = {
        element.get("property") or element.get("name") or element.get("itemprop") or "": content.strip()
        for element in root.iter("meta")
        if (content := element.get("content"))
    }
    scripts = " ".join(
        script.text or "" for script in root.iterfind(".//script[@type='application/ld+json']")
    )
    others = {
        "url": [link.get("href") for link in root.iterfind(".//link[@rel='canonical']")],
        "date": re.findall(r'"datePublished"\s*:\s*"([^"]*)"', scripts)
        or [time.get("datetime") for time in root.iterfind(".//time[@datetime]")],
    }
    fields: Record = {}
    for field, names in {"title": ("ogtitle",), **_META_NAMES}.items():
        if value := meta[key] if (key := find_key(meta, names)) else next(iter(others.get(field, ())), None):
            fields[field] = value
    return fields


def _is_block(element: Element) -> bool:
    return tag_of(element) in BLOCK_TAGS


def _is_hidden(element: Element) -> bool:
    if element.tag in ("html", "body"):
        return False  # a script shows it once it has loaded
    return element.get("hidden") is not None or _HIDDEN_STYLE.search(element.get("style", "")) is not None


def _remove_furniture(root: Element) -> None:
    """Names mislead, as in <div class="with-sidebar">, so what holds most of the page's paragraphs stays."""
    sizes = _sizes(root)
    in_paragraphs = dict.fromkeys(sizes, 0)
    for element in reversed(list(root.iter())):
        total, linked = sizes[element]
        inner = sum(in_paragraphs[child] for child in element)
        in_paragraphs[element] = total - linked if element.tag == "p" else inner
    weight = in_paragraphs if in_paragraphs[root] else {element: size[0] for element, size in sizes.items()}
    article = max(root.iter("article", "main"), key=weight.__getitem__, default=None)
    marked = set() if article is None or not weight[article] else {article, *article.iterancestors()}

    def is_furniture(element: Element) -> bool:
        if element in marked:
            return False
        total, linked = sizes[element]
        names = " ".join(element.get(key, "") for key in ("class", "id", "role")).lower()
        if element.tag in _FURNITURE_TAGS or (_is_block(element) and _FURNITURE_NAME.search(names)):
            is_certain = element.tag in ("aside", "footer") or not _COMMENTS.isdisjoint(names.split())
            if (is_certain and weight[element] < weight[root]) or 2 * weight[element] <= weight[root]:
                return True
        if not _is_block(element) or element.tag in ("body", "h1"):
            return False
        if len(element) == 1 and element[0].tag == "time" and sizes[element[0]][0] == total:
            return True
        is_sentence = element.tag == "p" and words_of(element).endswith((".", "。"))
        return linked > 0.7 * total and not is_sentence and not any(map(_is_block, element))

    bare_dates = (time for time in root.iter("time") if _stands_alone(time))
    _remove([*filter(is_furniture, root.iter()), *bare_dates])


def _stands_alone(element: Element) -> bool:
    parent = element.getparent()
    return (
        parent is not None and parent.tag in ("article", "main", "body") and not (element.tail or "").strip()
    )


def _sizes(root: Element) -> dict[Element, tuple[int, int]]:
    """How many characters each element holds, and how many of them are in links."""
    sizes: dict[Element, tuple[int, int]] = {}
    for element in reversed(list(root.iter())):
        total = len((element.text or "").strip())
        total += sum(sizes[child][0] + len((child.tail or "").strip()) for child in element)
        is_link = element.tag == "a" and element.get("href") is not None
        sizes[element] = total, total if is_link else sum(sizes[child][1] for child in element)
    return sizes


def _article(root: Element) -> Element:
    """The narrowest element that is marked as the content and has a fair share of the text."""
    sizes = _sizes(root)
    for path in (".//*[@itemprop='articleBody']", ".//article", ".//main", ".//*[@role='main']"):
        found = sorted(root.iterfind(path), key=sizes.__getitem__, reverse=True)
        if not found or 4 * sizes[found[0]][0] < sizes[root][0]:
            continue
        # Several of like size are the entries of one page, such as a live report.
        rivals = (other for other in found[1:] if found[0] not in other.iterancestors())
        if 2 * sizes.get(next(rivals, None), (0, 0))[0] < sizes[found[0]][0]:  # type: ignore[arg-type]
            return found[0]
    return root


def _remove(elements: Iterable[Element]) -> None:
    for element in list(elements):
        element.clear(keep_tail=True)  # type: ignore[call-arg]
