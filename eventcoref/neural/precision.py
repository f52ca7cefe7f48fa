"""Which device and arithmetic to use, and the encoder rebuilt in them for resolving on a processor."""

import copy
import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

import torch
from torch import Tensor, nn

from eventcoref.errors import UsageError

PRECISIONS = ("int8", "bf16", "fp32")
VARIABLE = "EVENTCOREF_PRECISION"
# Without VNNI, sums of products of full bytes overflow, so inputs get seven bits.
INPUT_LEVELS = 63
WEIGHT_LEVELS = 127
SMOOTHING = 0.5


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware itself multiplies in bf16. Emulated, it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def training_precision(device: torch.device, is_training: bool) -> AbstractContextManager[None]:
    return torch.autocast(device.type, torch.bfloat16, enabled=is_training and has_bf16(device))


def chosen_precision() -> str:
    """The user's choice, or int8 on an x86 processor and fp32 on any other."""
    has_int8 = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith(
        "AVX"
    )
    offered = PRECISIONS if has_int8 else PRECISIONS[1:]
    chosen = os.environ.get(VARIABLE) or ("int8" if has_int8 else "fp32")
    if chosen not in offered:
        raise UsageError(f"{VARIABLE} is {chosen!r}; on this processor choose from {', '.join(offered)}")
    return chosen


class Int8Linear(nn.Module):
    """A linear layer in bytes. Each subword has a scale of its own, so no text affects another's result.

    A few input channels of a BERT are far larger than the rest and would leave them no levels. As in
    SmoothQuant (Xiao et al., 2023), part of each channel's size moves into the weights.
    """

    def __init__(self, weight: Tensor, bias: Tensor, input_ranges: Tensor) -> None:
        super().__init__()
        sizes = input_ranges.clamp(min=1e-3) ** SMOOTHING / weight.abs().amax(0).clamp(min=1e-3) ** (
            1 - SMOOTHING
        )
        weight = weight * sizes
        self.shrink, self.offset = 1 / sizes, bias
        self.scales = weight.abs().amax(1).clamp(min=1e-8) / WEIGHT_LEVELS
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.packed = torch.ops.onednn.qlinear_prepack(
            (weight / self.scales[:, None]).round().to(torch.int8), None
        )

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2) * self.shrink
        steps = (
            torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-8)
            / INPUT_LEVELS
        )
        levels = rows.div_(steps).add_(INPUT_LEVELS + 1.5).to(torch.int8).view(torch.uint8)
        sums = torch.ops.onednn.qlinear_pointwise(
            levels,
            1.0,
            INPUT_LEVELS + 1,
            self.packed,
            self.scales,
            self.zeros,
            None,
            1.0,
            0,
            torch.float32,
            "none",
            [],
            "",
        )
        return torch.addcmul(self.offset, sums, steps, out=sums).view(*inputs.shape[:-1], -1)


def measure_ranges(encoder: nn.Module, run: Callable[[], object]) -> list[Tensor]:
    """The largest value that each channel of each linear layer receives while `run` uses the encoder."""
    ranges = {layer: torch.zeros(layer.in_features) for layer in _linear_layers(encoder).values()}

    def note(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        largest = inputs[0].flatten(0, -2).abs().amax(0)
        ranges[layer] = torch.maximum(ranges[layer].to(largest), largest)

    hooks = [layer.register_forward_pre_hook(note) for layer in ranges]
    with torch.no_grad():
        run()
    for hook in hooks:
        hook.remove()
    return [values.cpu() for values in ranges.values()]


@torch.no_grad()
def rebuilt(encoder: nn.Module, precision: str, ranges: Sequence[Tensor]) -> nn.Module:
    """A copy for resolving, with the adapters merged. The original stays as it is, to be saved."""
    twin = copy.deepcopy(encoder, {id(weights): weights for weights in encoder.parameters()})
    for (name, layer), input_ranges in zip(_linear_layers(twin).items(), ranges, strict=True):
        weight = layer.weight + (layer.get_delta_weight("default") if hasattr(layer, "base_layer") else 0)
        bias = torch.zeros(len(weight)) if layer.bias is None else layer.bias.detach()
        if precision == "int8":
            twin.set_submodule(name, Int8Linear(weight, bias, input_ranges))
        else:
            twin.set_submodule(
                name, FloatLinear(weight, bias, torch.bfloat16 if precision == "bf16" else torch.float32)
            )
    return twin


class FloatLinear(nn.Module):
    """A linear layer that multiplies in some precision, between layers that stay in fp32."""

    def __init__(self, weight: Tensor, bias: Tensor, dtype: torch.dtype) -> None:
        super().__init__()
        self.factors, self.offset = weight.to(dtype), bias.to(dtype)

    def forward(self, inputs: Tensor) -> Tensor:
        return nn.functional.linear(inputs.to(self.factors.dtype), self.factors, self.offset).float()


def _linear_layers(encoder: nn.Module) -> dict[str, nn.Module]:
    """By name, in a fixed order. One with an adapter counts as a whole."""
    modules = dict(encoder.named_modules())
    adapted = {name: layer for name, layer in modules.items() if hasattr(layer, "base_layer")}
    return adapted or {name: layer for name, layer in modules.items() if isinstance(layer, nn.Linear)}
