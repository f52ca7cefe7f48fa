"""Write event chains for the CoNLL reference scorer.

The tokens depend on the text alone, so a key and a response always have the same lines. Two extra columns,
which the scorer ignores, keep the white space and the exact offsets.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from urllib.parse import quote

from eventcoref.document import Document, EventMention, Span
from eventcoref.formats.markup import printable
from eventcoref.formats.standoff import format_pieces, scored_chains

# A Chinese trigger can be part of a word, so outside the Latin script each character is a token.
_TOKEN = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏ]+|[0-9]+|\S")


def write(document: Document) -> str:
    text, name = printable(document.text), " ".join(printable(document.id).split())
    tokens = [found.span() for found in _TOKEN.finditer(text)]
    chains = {m: number for number, chain in enumerate(scored_chains(document)) for m in chain}
    opening: dict[int, list[tuple[str, str]]] = defaultdict(list)
    closing: dict[int, list[str]] = defaultdict(list)
    for mention, (first, last) in _token_spans(list(chains), tokens).items():
        opening[first].append((f"({chains[mention]}{')' * (first == last)}", format_pieces(mention)))
        if first != last:
            closing[last].append(f"{chains[mention]})")
    words = _words(text, tokens)
    words += [("_", "~")] * (max([*opening, *closing], default=-1) + 1 - len(words))
    lines, column, place = [f"#begin document ({name}); part 000"], re.sub("[ #]", "_", name) or "_", 0
    for index, (word, spacing) in enumerate(words):
        spans = "|".join(span for _, span in opening[index]) or "-"
        marks = "|".join([*closing[index], *(mark for mark, _ in opening[index])]) or "-"
        lines.append(f"{column}\t0\t{place}\t{word}\t{spacing}\t{spans}\t{marks}")
        place += 1
        if index == len(words) - 1 or word in "。！？" or spacing.count("%0A", spacing.find("_")):
            lines.append("")
            place = 0
    return "\n".join([*lines, "#end document", ""])


def _words(text: str, tokens: list[Span]) -> list[tuple[str, str]]:
    """Each word, and the white space around it, as in "_%20"."""
    if not tokens:
        return [("_", f"~{quote(text)}")]
    following = [*(start for start, _ in tokens[1:]), len(text)]
    words = [
        (text[start:end], f"_{quote(text[end:until])}")
        for (start, end), until in zip(tokens, following, strict=True)
    ]
    words[0] = words[0][0], quote(text[: tokens[0][0]]) + words[0][1]
    return words


def _token_spans(mentions: list[EventMention], tokens: list[Span]) -> dict[EventMention, Span]:
    """The first and last token of each mention.

    The scorer can't tell two mentions on the same tokens apart, so all but the first reach further.
    """
    starts, ends = [start for start, _ in tokens], [end for _, end in tokens]
    owners: dict[Span, EventMention] = {}
    repeats = []
    for mention in sorted(mentions, key=lambda mention: (mention.span, mention.subtype or "")):
        first = bisect_right(ends, mention.start)
        last = max(first, bisect_left(starts, mention.end) - 1)
        if owners.setdefault((first, last), mention) is not mention:
            repeats.append((mention, first, last))
    for mention, first, last in repeats:
        while owners.setdefault((first, last), mention) is not mention:
            last += 1
    return {mention: span for span, mention in owners.items()}
