"""Combine two copies of one document that carry different layers."""

from eventcoref.document import Document, Layer

_ENTITY_LAYERS = frozenset({Layer.MENTIONS, Layer.ENTITY_TYPES, Layer.ENTITY_CHAINS})


def absorb(kept: Document, repeat: Document) -> None:
    """Give the first copy what a later one adds.

    KBP's sets repeat Rich ERE documents with fewer layers, and LitBank has a folder for each layer.
    """
    if repeat.layers > kept.layers:
        vars(kept).update(vars(repeat))
    elif repeat.text != kept.text or Layer.ARGUMENTS in repeat.layers:
        return  # arguments tie a copy's events to its own entities
    elif Layer.TRIGGERS in repeat.layers - kept.layers:
        kept.event_mentions = repeat.event_mentions
        kept.layers |= repeat.layers - _ENTITY_LAYERS
    elif Layer.MENTIONS in repeat.layers - kept.layers:
        kept.mentions = repeat.mentions
        kept.layers |= repeat.layers & _ENTITY_LAYERS
