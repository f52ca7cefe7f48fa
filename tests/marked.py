"""Small labelled documents, written inline.

`{Voss|PER|e1}` is an entity mention with its type and chain; the type TIME makes it a time.
`[arrested|Arrest-Jail|v1|tense=Past|Person:e1]` is a trigger with its subtype, chain, attributes and
arguments. An argument is the nearest mention of that entity.
"""

import re

from eventcoref.document import Argument, Document, EventMention, Layer, Mention


def marked(source, id="d", layers=frozenset(Layer), **settings):
    text, mentions, events, roles = "", [], [], []
    for piece in re.split(r"(\{.*?\}|\[.*?\])", source):
        if not piece.startswith(("{", "[")):
            text += piece
            continue
        words, label, chain, *more = piece[1:-1].split("|")
        span = len(text), len(text) + len(words)
        text += words
        if piece[0] == "{":
            kind = "time" if label == "TIME" else "entity"
            mentions.append(Mention(*span, words, kind, label, label, id=f"m{len(mentions)}", chain=chain))
            continue
        attributes = dict(item.split("=") for item in more if "=" in item)
        events.append(
            EventMention(*span, words, None, label or None, attributes, id=f"t{len(events)}", chain=chain)
        )
        roles += [(events[-1], *item.split(":")) for item in more if ":" in item]
    for event, role, chain in roles:
        fillers = {
            abs(mention.start - event.start): mention for mention in mentions if mention.chain == chain
        }
        event.arguments.append(Argument(role, fillers[min(fillers)]))
    return Document(text, id, mentions=mentions, event_mentions=events, layers=frozenset(layers), **settings)
