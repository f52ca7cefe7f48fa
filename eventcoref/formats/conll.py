"""Read the CoNLL-2012 format: a token a line, with chains as brackets in the last column.

Every bracketed span becomes an event mention. Repeated ones are kept, in the order in which their chains
first appear, because that order tells the official scorer which copy counts.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from eventcoref.document import Document, Layer, Span
from eventcoref.formats.source import Source
from eventcoref.formats.standoff import event_mention, parse_pieces

_BEGIN = re.compile(r"#\s*begin document\b\s*(.*)")
_END = re.compile(r"#\s*end document\b")
_NAME = re.compile(r"\((.*)\);?\s*(?:part\s+([0-9]{1,9}))?")
_MARKS = re.compile(r"[-_*]|(?:\([0-9]++\)?|[0-9]++\)|\|)++")
_MARK = re.compile(r"(\(?)([0-9]+)(\)?)")
_SPACING = re.compile(r"(?:%[0-9A-F]{2})*[_~](?:%[0-9A-F]{2})*")
_OWN_COLUMNS = 7
_WORD, _SPACE, _SPANS = 3, 4, 5  # the last two only in the files that conll_writer makes

Rows = list[tuple[int, list[str]]]  # each line's number and columns; no columns for a sentence break


def read(source: Source) -> Iterator[Document]:
    name: str | None = None
    rows: Rows = []
    is_empty = True
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        if begin := _BEGIN.match(line):
            if name is not None:
                raise source.error("a document begins before #end document has closed the last one", number)
            name, rows = _id(begin[1]), []
        elif name is None:
            if line and not line.startswith("#"):
                raise source.error("this line lies outside #begin document and #end document", number)
        elif _END.match(line):
            yield _document(name, rows, source)
            name, is_empty = None, False
        else:
            rows.append((number, line.split("\t") if "\t" in line else line.split()))
    if name is not None:
        raise source.error(f"is cut short: #end document is missing after document {name[:80]}")
    if is_empty:
        raise source.error("holds no documents; each needs #begin document and #end document")


def by_token(document: Document) -> Document:
    """A copy of a document read from CoNLL whose offsets count tokens.

    The official scorer matches tokens by their place, and never compares their words.
    """
    starts = [word.start() for word in re.finditer(r"\S+", document.text)]
    text = "x" * len(starts)
    mentions = []
    for mention in document.event_mentions:
        start, end = bisect_right(starts, mention.start) - 1, bisect_right(starts, mention.end - 1)
        mentions.append(replace(mention, start=start, end=end, text=text[start:end]))
    return replace(document, text=text, event_mentions=mentions)


def _id(heading: str) -> str:
    if not (found := _NAME.fullmatch(heading)):
        return heading
    return f"{found[1]}-part{found[2]}" if int(found[2] or 0) else found[1]


def _document(name: str, rows: Rows, source: Source) -> Document:
    tokens = [(number, columns) for number, columns in rows if columns]
    is_own = all(len(row) == _OWN_COLUMNS and _SPACING.fullmatch(row[_SPACE]) for _, row in tokens)
    text, places = _own_text(tokens) if is_own else _joined_text(rows)
    document = Document(text, name, layers=frozenset({Layer.TRIGGERS, Layer.CHAINS}))
    if not is_own:
        document.fields["format"] = "conll"
    for chain, brackets in _brackets(tokens, source).items():
        for first, rank, last in brackets:
            line, columns = tokens[first]
            pieces: list[Span] | None = [(places[first][0], places[last][1])]
            if is_own and len(stated := columns[_SPANS].split("|")) == columns[-1].count("("):
                pieces = pieces if stated == ["-"] else parse_pieces(stated[rank])
            if not pieces or not pieces[0][0] < pieces[-1][1] <= len(text):
                raise source.error("a mention's offsets lie outside the document's words", line)
            id = f"t{len(document.event_mentions) + 1}"
            document.event_mentions.append(event_mention(text, pieces, id=id, chain=f"v{chain}"))
    return document


def _joined_text(rows: Rows) -> tuple[str, list[Span]]:
    """The words with a space between them, a sentence a line."""
    pieces, places, length, gap = [], [], 0, ""
    for _, columns in rows:
        if not columns:
            gap = "\n" if gap else ""
            continue
        word = "_".join(columns[min(_WORD, len(columns) - 2)].split()) if len(columns) > 1 else ""
        pieces.append(gap + (word or "_"))
        places.append((length + len(gap), length + len(pieces[-1])))
        length, gap = places[-1][1], " "
    return "".join(pieces), places


def _own_text(tokens: Rows) -> tuple[str, list[Span]]:
    """The original text, from each word and the white space around it. `~` marks a line with no word."""
    pieces, places, length = [], [], 0
    for _, columns in tokens:
        before, after = map(unquote, re.split("[_~]", columns[_SPACE]))
        word = "" if "~" in columns[_SPACE] else columns[_WORD]
        pieces.append(before + word + after)
        places.append((length + len(before), length + len(before) + len(word)))
        length += len(pieces[-1])
    return "".join(pieces), places


def _brackets(tokens: Rows, source: Source) -> dict[str, list[tuple[int, int, int]]]:
    """Each chain's mentions: the first token, the rank among the brackets that open there, and the last."""
    chains: dict[str, list[tuple[int, int, int]]] = {}
    unclosed: dict[str, list[tuple[int, int]]] = {}
    for index, (line, columns) in enumerate(tokens):
        if not _MARKS.fullmatch(column := columns[-1].strip()):
            raise source.error(f"the last column must be - or like (3, 3) or (3), not {column[:40]!r}", line)
        marks = _MARK.findall(column)
        opening = [(chain, bool(closes)) for opens, chain, closes in marks if opens]
        # The official scorer's order: mentions of one token, then those that open, then those that close.
        for rank, (chain, closes) in sorted(enumerate(opening), key=lambda mark: not mark[1][1]):
            mentions = chains.setdefault(chain, [])
            if closes:
                mentions.append((index, rank, index))
            else:
                unclosed.setdefault(chain, []).append((index, rank))
        for chain in (chain for opens, chain, _ in marks if not opens):
            if not unclosed.get(chain):
                raise source.error(f"a mention of chain {chain[:40]} closes, but none is open", line)
            chains[chain].append((*unclosed[chain].pop(), index))
    for chain, starts in unclosed.items():
        if starts:
            raise source.error(f"a mention of chain {chain[:40]} never closes", tokens[starts[0][0]][0])
    return chains
