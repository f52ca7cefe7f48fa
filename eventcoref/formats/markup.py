"""Parse XML safely, and write text into it."""

import re
from typing import TYPE_CHECKING

from eventcoref.errors import InputError

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

MAX_DEPTH = 256  # libxml2's own limit
_NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"})


def parse_xml(text: str, name: str) -> "Element":
    """The root element, without comments. Nothing outside the text is loaded, and expansion is bounded."""
    from lxml import etree

    parser = etree.XMLParser(
        encoding="utf-8",  # the text is decoded already, whatever its declaration says
        resolve_entities="internal",  # type: ignore[arg-type]
        load_dtd=False,
        no_network=True,
        remove_comments=True,
    )
    try:
        return etree.fromstring(printable(text).lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name}, line {error.lineno or 1}: {explain_refusal(error.msg)}") from None


def explain_refusal(message: str) -> str:
    """Reword libxml2's complaint, which may advise options that users don't have."""
    if "depth" in message:
        return f"is nested more than {MAX_DEPTH} deep, which is the limit"
    if "amplification" in message or "entity reference loop" in message:
        return "has entities that expand without bound; write their text out"
    if "HUGE" in message or "too big" in message or "too long" in message:
        return "has over 10 MB of text in one element; split it"
    cause = re.sub(r", line \d+, column \d+$", "", " ".join(message.split()))
    return f"is not well-formed XML ({cause[:120]}); mend it, or save its text as .txt"


def printable(text: str) -> str:
    """Put a space for each control character that XML can't hold."""
    return re.sub(_NOT_IN_XML, " ", text)


def escape_xml(text: str) -> str:
    """Text as it must stand in an element or a double-quoted attribute."""
    return printable(text).translate(_ESCAPES)
