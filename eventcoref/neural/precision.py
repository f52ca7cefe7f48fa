"""Which device and arithmetic to use, and the encoder rebuilt in them for resolving on a processor."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

import torch
from torch import Tensor, nn

from eventcoref.errors import EventcorefError
from eventcoref.neural.encoder import shallow_copy

PRECISIONS = ("int8", "bf16", "fp32")
VARIABLE = "EVENTCOREF_PRECISION"
# Without VNNI, sums of products of full bytes overflow, so the weights get seven bits.
INPUT_LEVELS = 127
WEIGHT_LEVELS = 63


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def explaining_full_gpu() -> Iterator[None]:
    try:
        yield
    except torch.cuda.OutOfMemoryError as error:
        raise EventcorefError(
            "the GPU ran out of memory; try --jobs 1 or a smaller model, "
            "or set CUDA_VISIBLE_DEVICES=-1 to use the processor"
        ) from error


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
        raise EventcorefError(f"{VARIABLE} is {chosen!r}; on this processor choose from {', '.join(offered)}")
    return chosen


class Int8Linear(nn.Module):
    """A linear layer in bytes. Each subword has a scale of its own, so no text affects another's result.

    A few input channels of a BERT are far larger than the rest and would leave them no levels. So each
    channel's mean moves into the bias and, as in SmoothQuant (Xiao et al., 2023), part of its size into the
    weights.
    """

    def __init__(self, weight: Tensor, bias: Tensor, input_ranges: Tensor) -> None:
        super().__init__()
        means, reaches = input_ranges
        sizes = (reaches.clamp(min=1e-3) / weight.abs().amax(0).clamp(min=1e-3)).sqrt()
        self.shift, self.shrink, self.offset = -means / sizes, 1 / sizes, bias + weight @ means
        weight = weight * sizes
        self.scales = weight.abs().amax(1).clamp(min=1e-8) / WEIGHT_LEVELS
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.packed = torch.ops.onednn.qlinear_prepack(
            (weight / self.scales[:, None]).round().to(torch.int8), None
        )

    def forward(self, inputs: Tensor) -> Tensor:
        rows = torch.addcmul(self.shift, inputs.flatten(0, -2), self.shrink)
        steps = (
            torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-8)
            / INPUT_LEVELS
        )
        zero = INPUT_LEVELS + 1
        levels = rows.mul_(1 / steps).add_(zero + 0.5).to(torch.uint8)  # which truncates, and so rounds
        operands = levels, 1.0, zero, self.packed, self.scales, self.zeros
        sums = torch.ops.onednn.qlinear_pointwise(*operands, None, 1.0, 0, torch.float32, "none", [], "")
        return torch.addcmul(self.offset, sums, steps, out=sums).view(*inputs.shape[:-1], -1)


def measure_ranges(encoder: nn.Module, run: Callable[[], object]) -> list[Tensor]:
    """For each linear layer, the mean of each input channel and how far it strays, during a `run`."""
    seen: dict[nn.Module, list[Tensor]] = {layer: [] for layer in linear_layers(encoder).values()}

    def note(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        rows = inputs[0].flatten(0, -2)
        seen[layer].append(torch.stack([rows.mean(0), rows.amin(0), rows.amax(0)]))

    hooks = [layer.register_forward_pre_hook(note) for layer in seen]
    with torch.no_grad():
        run()
    for hook in hooks:
        hook.remove()
    summaries = [torch.stack(passes).cpu() for passes in seen.values()]
    means = [summary[:, 0].mean(0) for summary in summaries]
    return [torch.stack([m, (s - m).abs().amax((0, 1))]) for s, m in zip(summaries, means, strict=True)]


@torch.no_grad()
def rebuilt(encoder: nn.Module, precision: str, ranges: Sequence[Tensor]) -> nn.Module:
    """A copy of an encoder or its lower layers, adapters merged. The original stays as it is, to be saved."""
    twin = shallow_copy(encoder)
    for (name, layer), input_ranges in zip(linear_layers(twin).items(), ranges, strict=True):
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


def linear_layers(encoder: nn.Module) -> dict[str, nn.Module]:
    """By name, in a fixed order. One with an adapter counts as a whole."""
    modules = dict(encoder.named_modules())
    adapted = tuple(f"{name}." for name, layer in modules.items() if hasattr(layer, "base_layer"))
    return {
        name: layer
        for name, layer in modules.items()
        if f"{name}." in adapted or (isinstance(layer, nn.Linear) and not name.startswith(adapted))
    }
