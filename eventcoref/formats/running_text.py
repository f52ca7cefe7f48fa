"""Rebuild ordinary running text from a corpus's tokens, so that a model trained on it suits raw text."""

import re
from collections.abc import Iterable, Sequence

from eventcoref.document import Span

_TREEBANK = {"``": '"', "''": '"', "`": "'", "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_JOINS_LEFT = re.compile(
    r"(?i)(?:[.,;:!?%)\]}”’…]|\.\.\.|''|-R[RS]B-)[.,;:!?)\"'”’]*|n['’]t|['’](?:s|m|d|re|ve|ll)"
)
_JOINS_RIGHT = {"(", "[", "{", "“", "‘", "``", "`", "$", "£", "€", "#", "-LRB-", "-LSB-"}
_CONTRACTED = {"s", "t", "m", "d", "re", "ve", "ll"}
_ADDRESS_STARTS = {"http", "https", "www"}


def running_text(sentences: Iterable[Sequence[str]], spaced: bool = True) -> tuple[str, list[list[Span]]]:
    """The text, a sentence a paragraph, and the span of each token. Chinese is not `spaced`."""
    pieces: list[str] = []
    spans: list[list[Span]] = []
    length = 0
    for tokens in sentences:
        spans.append([])
        gaps = _gaps(tokens) if spaced else [""] * len(tokens)
        for index, token in enumerate(tokens):
            gap = gaps[index] if index else "\n\n" * bool(pieces)
            word = _TREEBANK.get(token, token.strip())
            pieces += gap, word
            length += len(gap) + len(word)
            spans[-1].append((length - len(word), length))
    return "".join(pieces), spans


def _gaps(tokens: Sequence[str]) -> list[str]:
    """What stands before each token: a space or nothing."""
    if tokens and tokens[0].lower() in _ADDRESS_STARTS:
        return [""] * len(tokens)
    gaps = [" "] * (len(tokens) + 1)
    open_quotes: set[str] = set()
    padded = ["", *tokens, "", ""]
    for index, token in enumerate(tokens):
        before, after = padded[index], padded[index + 2]
        if _is_inside_word(before, token, after, padded[index + 3]):
            gaps[index] = gaps[index + 1] = ""
        elif token in ('"', "'"):
            # An apostrophe after "s" marks a possessive, and a quotation may close a later sentence.
            closes = token in open_quotes or not after or (token == "'" and before.endswith("s"))
            gaps[index + (not closes)] = ""
            open_quotes = open_quotes - {token} if closes else open_quotes | {token}
        elif token in _JOINS_RIGHT:
            gaps[index + 1] = ""
        elif _JOINS_LEFT.fullmatch(token):
            gaps[index] = ""
        elif token.startswith('"') != token.endswith('"'):
            open_quotes = open_quotes | {'"'} if token.startswith('"') else open_quotes - {'"'}
    return gaps


def _is_inside_word(before: str, token: str, after: str, next_but_one: str) -> bool:
    """Whether a mark was cut out of a word or number, as in 15-year, it’s, 1,000, 6.1, 10:30 and U.S."""
    if not (before[-1:].isalnum() and after[:1].isalnum()):
        return False
    if token in ("'", "’"):
        return after.lower() in _CONTRACTED
    if token == "." and len(before) == len(after) == 1 and before.isalpha():
        return next_but_one == "."
    if token in (".", ":", ","):
        is_grouped = len(before) <= 3 and len(after) == 3
        return before[-1].isdigit() and after[0].isdigit() and (token != "," or is_grouped)
    return token in ("-", "/")
