"""Read the `:same-event` links of Uniform Meaning Representation files.

UMR has no list of triggers, so the event mentions are the linked nodes that are aligned to words.
"""

import re
from collections.abc import Iterator

from eventcoref.document import Document, Layer
from eventcoref.formats.running_text import running_text
from eventcoref.formats.source import Source
from eventcoref.formats.standoff import chain_heads, event_mention

_WORDS = re.compile(r"(?m)^Words:(.*)")
_ALIGNMENT = re.compile(r"(?m)^(s[0-9]\w*+) *: *([0-9]{1,6})-([0-9]{1,6})")
_LINK = re.compile(r"\(\s*+(\w++)\s++:same-event\s++(\w++)\s*+\)")


def read(source: Source) -> Iterator[Document]:
    _, *parts = _WORDS.split(source.text)
    if not parts:
        raise source.error('has no line that starts with "Words:", as each sentence of a UMR file must')
    sentences, graphs = [line.split() for line in parts[::2]], parts[1::2]
    words = [word for sentence in sentences for word in sentence]
    is_chinese = 2 * sum(bool(re.search("[\u3400-\u9fff]", word)) for word in words) > len(words)
    text, tokens = running_text(sentences, spaced=not is_chinese)
    spans = {
        node: (own[int(first) - 1][0], own[int(last) - 1][1])
        for own, graph in zip(tokens, graphs, strict=True)
        for node, first, last in _ALIGNMENT.findall(graph)
        if 1 <= int(first) <= int(last) <= len(own)
    }
    document = Document(text, layers=frozenset({Layer.TRIGGERS, Layer.CHAINS}))
    document.language = "zh" if is_chinese else None
    for node, head in chain_heads(_LINK.findall(source.text)).items():
        if node in spans:
            document.event_mentions.append(event_mention(text, [spans[node]], chain=head))
        else:
            source.report.add("linked events dropped, not aligned to words")
    document.renumber()
    yield document
