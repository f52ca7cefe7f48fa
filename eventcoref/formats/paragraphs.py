"""The paragraphs of an HTML or XML element, and a document made of them."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from eventcoref.document import Document

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

PARAGRAPH_TAGS = frozenset({"p", "para", "paragraph", "li", "h1", "h2", "h3", "h4", "h5", "h6"})
BLOCK_TAGS = PARAGRAPH_TAGS | {
    "div",
    "section",
    "article",
    "main",
    "body",
    "blockquote",
    "center",
    "pre",
    "hr",
}
BLOCK_TAGS |= {"ul", "ol", "dl", "dt", "dd", "table", "tr", "td", "th", "caption", "header", "address"}
_LINE_BREAKS = ("br", "lb")
_SOFT_SPACE = re.compile(r"[ \t\r\n\f]+")


def tag_of(element: "Element") -> str:
    """The element's name in lower case, without its namespace; "" for a processing instruction."""
    return element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else ""


def words_of(element: "Element") -> str:
    """All the element's text, on one line."""
    return " ".join("".join(element.itertext()).split())  # type: ignore[arg-type]


def paragraphs(root: "Element", is_block: Callable[["Element"], bool], *, keep_lines: bool) -> list[str]:
    """The text between block boundaries. Inside a <p>, a line end is only a space, even with `keep_lines`."""
    found: list[list[str]] = [[]]

    def add(text: str | None, keep: bool) -> None:
        if text:
            found[-1].append(text if keep else _SOFT_SPACE.sub(" ", text))

    def walk(element: "Element", keep: bool) -> None:
        tag = tag_of(element)
        keep = tag == "pre" or (keep and tag not in PARAGRAPH_TAGS)
        add(element.text if tag else None, keep)
        for child in element:
            if tag_of(child) in _LINE_BREAKS:
                found[-1].append("\n")
            elif is_block(child):
                found.append([])
                walk(child, keep)
                found.append([])
            else:
                walk(child, keep)
            add(child.tail, keep)

    walk(root, keep_lines)
    return [text for pieces in found if (text := "".join(pieces).strip())]


def lay_out(document: Document, title: str, body: Sequence[str]) -> None:
    """Give a document these paragraphs as its text, under the headline unless they open with it already."""
    wanted = "".join(title.split())
    opening = "".join(body[0].lstrip()[: 2 * len(title) + 2].split("\n\n")[0].split()) if body else ""
    first_line = "".join(body[0].lstrip().partition("\n")[0].split()) if body else ""
    # A feed's title is often the first words of its text, cut short.
    repeats = wanted in (opening, first_line) or (
        len(wanted) >= 20 and opening.startswith(wanted.rstrip(".…"))
    )
    parts = [*body] if not wanted or repeats else [title.strip(), *(part for part in body if part)]
    document.text = "\n\n".join(parts)
    if len(parts) > 1:
        ends = accumulate(len(part) + 2 for part in parts)
        document.prose = tuple((end - len(part) - 2, end - 2) for part, end in zip(parts, ends, strict=True))
