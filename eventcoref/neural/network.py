"""One network: an encoder, a span reader, and the heads of some tasks."""

from collections.abc import Collection, Sequence

import torch
from torch import Tensor, nn

from eventcoref.document import Document, EventMention, Layer, Mention
from eventcoref.neural.encoder import Encoder
from eventcoref.neural.heads import CERTAIN, Beliefs, Heads
from eventcoref.neural.labels import EVENT, Inventory, Readings, mentions_of
from eventcoref.neural.nodes import Table
from eventcoref.neural.passes import Passes
from eventcoref.neural.precision import best_device
from eventcoref.neural.scorers import Dropout, one_hot
from eventcoref.neural.settings import Settings
from eventcoref.neural.spans import KeptSpans, Place, SpanReader, SpanStates
from eventcoref.neural.subwords import Segment, Splitter
from eventcoref.neural.tasks import ON_ENTITIES, ON_EVENTS, Task, layers_of

EMBEDDING_SCALE = 0.5  # about the spread of an encoder's output


class Network(nn.Module):
    """A joint model is one network with every task. A pipeline is several, each with its own encoder."""

    def __init__(
        self,
        encoder: Encoder,
        language: str,
        settings: Settings,
        tasks: frozenset[Task],
        inventory: Inventory,
    ) -> None:
        super().__init__()
        self.encoder, self.settings, self.tasks, self.inventory = encoder, settings, tasks, inventory
        encoder.model.requires_grad_(False)
        if settings.encoder_rate:
            encoder.choose_learners(settings.tuned_layers, settings.adapter_rank)
        self.passes = Passes(encoder)
        self.splitter = Splitter(
            encoder.tokenizer, language, min(settings.segment_length, encoder.longest_input)
        )
        self.readings = Readings(inventory, layers_of(tasks))
        config = encoder.model.config
        self.mixer, size = None, config.hidden_size
        if settings.subword_size:
            embedding_size = encoder.model.get_input_embeddings().embedding_dim
            self.mixer, size = nn.Linear(size + embedding_size, settings.subword_size), settings.subword_size
        self.dropout = Dropout(settings.dropout / 2)
        self.spans = SpanReader(settings, size, len(self.readings.choices), Task.ANAPHORICITY in tasks)
        self.heads = Heads(settings, tasks, inventory, self.spans.size, config.vocab_size)
        self.holds = nn.Buffer(torch.from_numpy(self.readings.counts > 0).float(), persistent=False)
        self.to(best_device())
        encoder.model.to(best_device())

    @property
    def device(self) -> torch.device:
        return self.holds.device

    @property
    def proposes(self) -> bool:
        """Whether it finds mentions itself."""
        return self.spans.reading is not None

    def mentions(self, document: Document) -> list[Mention | EventMention]:
        """Those that its tasks are about."""
        return mentions_of(document, bool(self.tasks & ON_EVENTS), bool(self.tasks & ON_ENTITIES))

    def ranks_all_spans(self, given: Collection[Layer]) -> bool:
        """Whether kept spans that are no mention take part in linking, as in the paper."""
        own_spans = Layer.TRIGGERS if Task.TRIGGERS in self.tasks else Layer.MENTIONS
        is_implicit = self.proposes and not self.settings.supervises_mentions
        return is_implicit and self.heads.links is not None and own_spans not in given

    def read(self, segments: Sequence[Segment], needed: Sequence[Collection[Place]]) -> KeptSpans:
        subwords = self.passes(segments, is_learning=self.training and self.settings.encoder_rate > 0)
        if self.mixer is None:
            return self.spans(self.dropout(subwords), segments, needed)
        # The layers blur which word this is, and that is the best single clue to a trigger.
        embeddings = self.passes.embeddings(segments)
        embeddings = EMBEDDING_SCALE * nn.functional.layer_norm(embeddings, embeddings.shape[1:])
        return self.spans(self.mixer(self.dropout(torch.cat([subwords, embeddings], 1))), segments, needed)

    @torch.no_grad()
    def favour_triggers(self, bias: float) -> None:
        """Add to the score of every reading that holds an event."""
        assert self.spans.reading is not None
        has_event = [any(label.kind == EVENT for label in choice) for choice in self.readings.choices[1:]]
        self.spans.reading[-1].bias += bias * torch.tensor(has_event, device=self.device)

    def label_scores(self, readings: Tensor) -> Tensor:
        """The log probability of each label, from the scores of the readings that hold it."""
        return (readings.softmax(1) @ self.holds).clamp(min=1e-30).log()

    def judge(self, table: Table, spans: SpanStates, given: Collection[Layer]) -> Beliefs:
        """Score every decision about the nodes. The labels of `given` layers stand in for predictions."""
        states, labels = spans.select(table.rows), None
        if self.proposes:
            labels = self.label_scores(states.readings)
            # Where a span's best label may not be its node's, the node's own is raised to be the best.
            is_decided = table.shares_span if self.training else table.labels > 0
            own = one_hot(table.labels, labels.shape[1]) & is_decided[:, None]
            # Two events of one span have one vector, so only a wide lead keeps each to its own chain.
            lead = torch.where(table.shares_span, CERTAIN, 1e-3)[:, None]
            labels = torch.where(own, labels.amax(1, keepdim=True) + lead, labels)
        return self.heads(table, states, labels, given)
