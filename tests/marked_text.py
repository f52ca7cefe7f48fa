"""Build a labelled document from marked-up text.

`{Voss|a PER Individual NAM}` is a mention of entity a; `{Monday|t time}` is a time.
`[arrested|A Arrest-Jail Person=a tense=Past]` is a mention of event A. A role names an entity, and takes
that entity's mention nearest to the trigger.
"""

import re

from eventcoref.document import Argument, Document, EventMention, Layer, Mention

TYPES = {
    "Attack": "Conflict",
    "Demonstrate": "Conflict",
    "Die": "Life",
    "Injure": "Life",
    "Transport": "Movement",
    "Meet": "Contact",
    "Arrest-Jail": "Justice",
}
USUAL = {"polarity": "Positive", "modality": "Asserted", "genericity": "Specific", "tense": "Past"}


def marked(markup, date=None):
    document = Document("", id="marked", date=date, layers=frozenset(Layer))
    roles, end = {}, 0
    for found in re.finditer(r"([\[{])(.*?)\|(.*?)[\]}]", markup):
        document.text += markup[end : found.start()]
        end, text, (chain, *labels) = found.end(), found[2], found[3].split()
        span = len(document.text), len(document.text) + len(text)
        document.text += text
        if found[1] == "[":
            pairs = [label.split("=") for label in labels[1:]]
            attributes = USUAL | {name: value for name, value in pairs if name.islower()}
            event = EventMention(*span, text, TYPES[labels[0]], labels[0], attributes, chain=chain)
            roles[event] = [pair for pair in pairs if not pair[0].islower()]
            document.event_mentions.append(event)
        elif labels == ["time"]:
            document.mentions.append(Mention(*span, text, "time", chain=chain))
        else:
            document.mentions.append(Mention(*span, text, "entity", *labels, chain=chain))
    document.text += markup[end:]
    for event, fillers in roles.items():
        for role, chain in fillers:
            own = (mention for mention in document.mentions if mention.chain == chain)
            event.arguments.append(Argument(role, min(own, key=lambda m: abs(m.start - event.start))))
    document.renumber()
    return document
