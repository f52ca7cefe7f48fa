"""Run an encoder over segments. In training, the layers that do not learn read each segment only once."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from eventcoref.errors import ModelError
from eventcoref.neural.encoder import Encoder, shallow_copy, stack_of
from eventcoref.neural.precision import (
    chosen_precision,
    linear_layers,
    measure_ranges,
    rebuilt,
    training_precision,
)
from eventcoref.neural.scorers import pick, to_device
from eventcoref.neural.subwords import Segment

Memory = dict[bytes, Tensor]  # what the frozen layers made of each segment, by its subwords


class Passes:
    """Gives a vector for each subword of some segments, one segment after the other."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self.ranges: list[Tensor] = []  # of the inputs of the linear layers, for int8
        self._running = encoder.model
        self._memory: Memory | None = None
        self._top: nn.Module | None = None  # the layers that learn from what is remembered

    def __call__(self, segments: Sequence[Segment], is_learning: bool) -> Tensor:
        with training_precision(self._device, is_learning):
            if self._memory is not None:
                return torch.cat([self._recall(segment, self._memory)[1:-1] for segment in segments])
            if self._running.training != is_learning:
                self._running.train(is_learning)
            states = self._run(self._running, segments)
        columns = np.arange(states.shape[1])
        is_text = (columns > 0) & (columns <= np.array([[len(segment)] for segment in segments]))
        return pick(states.flatten(0, 1), to_device(np.flatnonzero(is_text), self._device))

    def embeddings(self, segments: Sequence[Segment]) -> Tensor:
        """The subwords' vectors before any layer has mixed their context in."""
        ids = to_device(np.concatenate([segment.ids for segment in segments]), self._device)
        return pick(self._encoder.model.get_input_embeddings().weight.detach(), ids)

    def measure_ranges(self, sample: Sequence[Segment]) -> None:
        model = self._encoder.model.eval()
        ranges = measure_ranges(model, lambda: [self._run(model, [segment]) for segment in sample])
        self.ranges = [values.half().float() for values in ranges]  # as they will be stored

    def make_ready(self) -> None:
        """End training. On a processor, go over to its fastest arithmetic."""
        self._memory = self._top = None
        self._running = self._quickened(self._encoder.model, self.ranges)

    def remember(self, memory: Memory, tuned_layers: int, sample: Sequence[Segment]) -> None:
        """Freeze all but the top layers. Those learn from the very vectors that resolving will give them."""
        self.measure_ranges(sample)
        bottom = whole = self._encoder.model
        if tuned_layers:
            bottom, self._top = _below(whole, tuned_layers), _above(whole, tuned_layers)
            self._check_halves(bottom, self._top, sample[0])
        self._memory = memory
        self._running = self._quickened(bottom, self.ranges[: len(linear_layers(bottom))])

    def _quickened(self, model: nn.Module, ranges: Sequence[Tensor]) -> nn.Module:
        return rebuilt(model, chosen_precision(), ranges) if self._device.type == "cpu" else model

    @property
    def _device(self) -> torch.device:
        return self._encoder.model.device

    def _recall(self, segment: Segment, memory: Memory) -> Tensor:
        key = segment.ids.tobytes()
        if key not in memory:
            # Not in inference mode, as a segment first read for scoring may be trained on later.
            with torch.inference_mode(False), torch.no_grad(), training_precision(self._device, False):
                memory[key] = self._run(self._running, [segment]).half().cpu()
        states = memory[key].to(self._device).float()
        return (states if self._top is None else self._top(inputs_embeds=states)[0].float())[0]

    def _run(self, model: nn.Module, segments: Sequence[Segment]) -> Tensor:
        """A padded row for each segment, with the encoder's mark at each end."""
        tokenizer = self._encoder.tokenizer
        lengths = np.array([[len(segment) + 2] for segment in segments])
        ids = np.full((len(segments), lengths.max()), tokenizer.pad_token_id)
        for row, segment in zip(ids, segments, strict=True):
            row[: len(segment) + 2] = [tokenizer.cls_token_id, *segment.ids.tolist(), tokenizer.sep_token_id]
        mask = to_device(np.arange(ids.shape[1]) < lengths, self._device)
        return model(input_ids=to_device(ids, self._device), attention_mask=mask)[0].float()

    @torch.no_grad()
    def _check_halves(self, bottom: nn.Module, top: nn.Module, segment: Segment) -> None:
        """An encoder that does more than stack its layers would train on other vectors than it resolves."""
        try:
            in_halves = top(inputs_embeds=self._run(bottom, [segment]))[0]
        except (TypeError, RuntimeError, IndexError):
            in_halves = None
        whole = self._run(self._encoder.model, [segment])
        if in_halves is None or not torch.allclose(in_halves, whole, atol=1e-3):
            raise ModelError(
                f"{self._encoder.source.name}: cannot be cut between its layers; add --set tuned_layers=0"
            )


def _below(model: nn.Module, top_layers: int) -> nn.Module:
    twin = shallow_copy(model)
    del stack_of(twin)[-top_layers:]
    return twin


def _above(model: nn.Module, top_layers: int) -> nn.Module:
    twin = shallow_copy(model)
    del stack_of(twin)[:-top_layers]
    twin.embeddings = _AlreadyEmbedded()
    return twin.eval()  # without dropout, attention runs as one fast step


class _AlreadyEmbedded(nn.Module):
    def forward(self, input_ids: None, inputs_embeds: Tensor, *_: object, **__: object) -> Tensor:
        return inputs_embeds
