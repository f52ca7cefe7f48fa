"""The model's tasks, and how the variants divide them among networks."""

from collections.abc import Collection
from enum import StrEnum

from eventcoref.document import Layer
from eventcoref.neural.settings import Settings


class Task(StrEnum):
    TRIGGERS = "triggers"
    ANAPHORICITY = "anaphoricity"
    ATTRIBUTES = "attributes"
    ENTITIES = "entities"
    ENTITY_CHAINS = "entity-chains"
    ARGUMENTS = "arguments"
    CHAINS = "chains"


# The layers that each task writes. It is learned from the first.
LAYERS = {
    Task.TRIGGERS: (Layer.TRIGGERS, Layer.SUBTYPES),
    Task.ATTRIBUTES: (Layer.ATTRIBUTES,),
    Task.ENTITIES: (Layer.MENTIONS, Layer.ENTITY_TYPES),
    Task.ENTITY_CHAINS: (Layer.ENTITY_CHAINS,),
    Task.ARGUMENTS: (Layer.ARGUMENTS,),
    Task.CHAINS: (Layer.CHAINS,),
}
ON_ENTITIES = frozenset({Task.ENTITIES, Task.ENTITY_CHAINS, Task.ARGUMENTS})
ON_EVENTS = frozenset(Task) - {Task.ENTITIES, Task.ENTITY_CHAINS}

# The order of section 3.3 of the paper.
_PIPELINE = (
    {Task.TRIGGERS},
    {Task.ANAPHORICITY},
    {Task.ATTRIBUTES},
    {Task.ENTITIES, Task.ENTITY_CHAINS},
    {Task.ARGUMENTS},
    {Task.CHAINS},
)


def plan_stages(settings: Settings, layers: Collection[Layer]) -> list[frozenset[Task]]:
    """The tasks of each network, in the order of training. One whose layer the corpus lacks is left out."""
    tasks = {task for task, written in LAYERS.items() if written[0] in layers}
    if Task.CHAINS in tasks:
        tasks.add(Task.ANAPHORICITY)
    if Task.ENTITIES not in tasks:
        tasks -= ON_ENTITIES
    if not settings.rich:
        tasks &= {Task.TRIGGERS, Task.CHAINS}
    if settings.joint:
        return [frozenset(tasks)]
    return [frozenset(stage & tasks) for stage in _PIPELINE if stage & tasks]


def layers_of(tasks: Collection[Task]) -> frozenset[Layer]:
    return frozenset(layer for task in tasks for layer in LAYERS.get(task, ()))
