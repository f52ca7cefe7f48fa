"""The components in the order in which they run."""

from eventcoref.classical.arguments import ArgumentFinder
from eventcoref.classical.attributes import AttributeFinder
from eventcoref.classical.batch import Batch
from eventcoref.classical.component import Component
from eventcoref.classical.entity_chains import EntityLinker
from eventcoref.classical.entity_types import EntityTyper
from eventcoref.classical.linker import EventLinker
from eventcoref.classical.mentions import MentionFinder
from eventcoref.classical.shared_attributes import AttributeSharer
from eventcoref.classical.triggers import TriggerFinder
from eventcoref.resolver import Decoding

# What the columns mean. To change one is to break stored models, so add a column under a new name instead.
REVISION = 1

COMPONENTS: tuple[type[Component], ...] = (
    MentionFinder,
    EntityTyper,
    EntityLinker,
    TriggerFinder,
    ArgumentFinder,
    AttributeFinder,
    EventLinker,
    AttributeSharer,
)


def run_component(component: Component, batch: Batch, decoding: Decoding) -> None:
    """Run a component, after laying down any given layer that it needs and that the model cannot predict."""
    for layer in component.needs:
        if batch.is_given(layer) and layer not in batch.documents[0].layers:
            batch.settle(layer)
    component.predict(batch, decoding)
