"""The keys of our JSON. Any other key is the user's own, and is kept."""

from eventcoref.document import Kind

VERSION_KEY = "eventcoref_format"
VERSION = 1  # raised only by a change that an older reader would misread

LISTS: dict[Kind, str] = {"entity": "entities", "time": "times", "value": "values"}
OWN_FIELDS = "own_fields"  # holds the user's keys whose names we use too
CHAIN_FIELDS = "chain_fields"  # in a mention's `fields`: the user's keys on its entity or event

DOCUMENT_KEYS = frozenset(
    {VERSION_KEY, "id", "language", "date", "story", "text", "escaped", "prose", "regions", "layers"}
    | {*LISTS.values(), "events", OWN_FIELDS}
)
CHAIN_KEYS = frozenset({"id", "type", "subtype", "mentions", "summary"})
_SPAN_KEYS = frozenset({"id", "start", "end", "text", "type", "subtype", "extent", OWN_FIELDS})
MENTION_KEYS = _SPAN_KEYS | {"kind", "form", "value"}
EVENT_MENTION_KEYS = _SPAN_KEYS | {"attributes", "arguments", "pieces", "antecedent", "link_score", "reasons"}
ARGUMENT_KEYS = frozenset({"role", "mention", "start", "end", "text"})
