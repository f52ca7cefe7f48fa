"""One network: an encoder, a span reader, and the heads of some tasks."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from eventcoref.document import Document, EventMention, Layer, Mention
from eventcoref.neural.encoder import Encoder
from eventcoref.neural.heads import Beliefs, Heads
from eventcoref.neural.labels import Inventory, Readings, mentions_of
from eventcoref.neural.nodes import Table
from eventcoref.neural.precision import (
    best_device,
    chosen_precision,
    measure_ranges,
    rebuilt,
    training_precision,
)
from eventcoref.neural.scorers import one_hot, pick, to_device
from eventcoref.neural.settings import Settings
from eventcoref.neural.spans import KeptSpans, Place, SpanReader, SpanStates
from eventcoref.neural.subwords import Segment, Splitter
from eventcoref.neural.tasks import ON_ENTITIES, ON_EVENTS, Task, layers_of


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
        if settings.has_adapters:
            encoder.add_adapters(settings.adapter_rank)
        self.splitter = Splitter(
            encoder.tokenizer, language, min(settings.segment_length, encoder.longest_input)
        )
        self.readings = Readings(inventory, layers_of(tasks))
        config = encoder.model.config
        self.spans = SpanReader(
            settings, config.hidden_size, len(self.readings.choices), Task.ANAPHORICITY in tasks
        )
        self.heads = Heads(settings, tasks, inventory, self.spans.size, config.vocab_size)
        self.holds = nn.Buffer(torch.from_numpy(self.readings.counts > 0).float(), persistent=False)
        self.ranges: list[Tensor] = []  # of the inputs of the encoder's linear layers, for int8
        self._running = encoder
        self._remembered: dict[bytes, Tensor] | None = None  # a frozen encoder's output, during training

    @property
    def device(self) -> torch.device:
        return self.holds.device

    @property
    def proposes(self) -> bool:
        """Whether it finds mentions itself."""
        return self.spans.reading is not None

    def move(self, device: torch.device) -> None:
        self.to(device)
        self.encoder.model.to(device)

    def measure_ranges(self, segments: Sequence[Segment]) -> None:
        self.eval()
        self.ranges = measure_ranges(self.encoder.model, lambda: [self.encode([each]) for each in segments])
        self.ranges = [values.half().float() for values in self.ranges]  # as they will be stored

    def freeze_encoder(self, sample: Sequence[Segment]) -> None:
        """Train the heads alone, on the very vectors that they will get when resolving."""
        self.encoder.model.requires_grad_(False)
        self.measure_ranges(sample)
        self.make_ready()
        self._remembered = {}

    def make_ready(self) -> None:
        """End training: go to the GPU if there is one, or else to the processor's fastest arithmetic."""
        self._remembered = None
        self.move(best_device())
        if self.device.type == "cpu":
            self._running = replace(
                self.encoder, model=rebuilt(self.encoder.model, chosen_precision(), self.ranges)
            )

    def mentions(self, document: Document) -> list[Mention | EventMention]:
        """Those that its tasks are about."""
        return mentions_of(document, bool(self.tasks & ON_EVENTS), bool(self.tasks & ON_ENTITIES))

    def ranks_all_spans(self, given: Collection[Layer]) -> bool:
        """Whether kept spans that are no mention take part in linking, as in the paper."""
        own_spans = Layer.TRIGGERS if Task.TRIGGERS in self.tasks else Layer.MENTIONS
        is_implicit = self.proposes and not self.settings.supervises_mentions
        return is_implicit and self.heads.links is not None and own_spans not in given

    def read(self, segments: Sequence[Segment], needed: Sequence[Collection[Place]]) -> KeptSpans:
        if self._remembered is None:
            return self.spans(self.encode(segments), segments, needed)
        keys = [segment.subwords.ids[segment.start : segment.end].tobytes() for segment in segments]
        for key, segment in zip(keys, segments, strict=True):
            if key not in self._remembered:
                self._remembered[key] = self.encode([segment]).half()
        return self.spans(torch.cat([self._remembered[key] for key in keys]).float(), segments, needed)

    def encode(self, segments: Sequence[Segment]) -> Tensor:
        """A vector for each subword of the segments, one segment after the other."""
        tokenizer = self.encoder.tokenizer
        lengths = np.array([[len(segment)] for segment in segments])
        ids = np.full((len(segments), lengths.max() + 2), tokenizer.pad_token_id)
        for row, segment in zip(ids, segments, strict=True):
            words = segment.subwords.ids[segment.start : segment.end]
            row[: len(segment) + 2] = [tokenizer.cls_token_id, *words.tolist(), tokenizer.sep_token_id]
        columns = np.arange(ids.shape[1])
        is_text = (columns > 0) & (columns <= lengths)
        is_learning = self.training and self.settings.encoder_rate > 0
        if is_learning and self.settings.token_dropout:
            ids[is_text & (torch.rand(ids.shape).numpy() < self.settings.token_dropout)] = (
                tokenizer.mask_token_id
            )
        inputs, mask = to_device(ids, self.device), to_device(columns < lengths + 2, self.device)
        model = self._running.model
        if model.training != is_learning:
            model.train(is_learning)
        with training_precision(self.device, is_learning):
            states = model(input_ids=inputs, attention_mask=mask).last_hidden_state
        return pick(states.flatten(0, 1).float(), to_device(np.flatnonzero(is_text), self.device))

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
            labels = torch.where(own, labels.amax(1, keepdim=True) + 1e-3, labels)
        return self.heads(table, states, labels, given)
