"""The settings of a neural model: a preset from features/presets, with the user's changes laid over it."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from eventcoref.errors import UsageError
from eventcoref.resolver import Training


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Lengths and widths count subwords. A model's manifest stores these under the same names."""

    encoder: str
    depth: float  # the share of the encoder's layers to keep, from the bottom
    adapter_rank: int  # 0 fine-tunes and stores the whole encoder
    tuned_layers: int  # how many learn, from the top; 0 stands for all, and the embeddings
    joint: bool  # one network for all tasks, or a pipeline of networks
    rich: bool  # all six tasks, or triggers and event coreference alone
    segment_length: int
    span_width: int
    span_ratio: float  # the most spans kept for each subword
    antecedents: int  # candidates kept for each span
    fillers: int  # candidate arguments kept for each trigger
    subword_size: int  # what a subword's output and embedding are mixed into; 0 takes the output alone
    span_size: int  # what a span's vector is reduced to; 0 leaves it whole
    hidden_size: int
    dropout: float
    loss: str  # "hinge", which weighs mistakes by `costs`, or "softmax"
    evidence: bool  # score links from shared words, labels and arguments as well as from span vectors
    linking: str  # join the best "antecedent", or the "chain" that is best on average
    one_subtype: bool  # never link events of different subtypes, even in a joint model
    trigger_biases: list[float]  # those to try on dev, added to the score of being a trigger
    thresholds: list[float]  # those to try on dev; the first wins a tie
    core_roles: list[str]  # the roles whose fillers must corefer; none stands for all
    epochs: int
    patience: int  # epochs without a gain on dev before stopping; 0 runs them all and keeps the last
    training_segments: int  # a longer document is cut to a random run of this many
    batch_tokens: int  # 0 takes one document a step
    encoder_rate: float  # 0 leaves the encoder as it is, so that it reads each segment only once
    task_rate: float
    costs: dict[str, list[float]]  # of a wrong, a spurious and a missed label
    weights: dict[str, float]  # of each loss
    penalties: dict[str, float]  # of each cross-task constraint

    @property
    def has_adapters(self) -> bool:
        return self.encoder_rate > 0 and self.adapter_rank > 0

    @property
    def tunes_whole_encoder(self) -> bool:
        return self.encoder_rate > 0 and self.adapter_rank == 0

    def is_core(self, role: str) -> bool:
        """Whether a role's fillers must corefer. ACE writes "Victim" where ERE writes "victim"."""
        return not self.core_roles or role.casefold() in map(str.casefold, self.core_roles)

    @property
    def supervises_mentions(self) -> bool:
        """Whether finding mentions has a loss of its own. If not, every other score carries the span's."""
        return self.weights["mentions"] > 0


_CHOICES = {"loss": ("hinge", "softmax"), "linking": ("antecedent", "chain")}
_RANGES: dict[str, tuple[float, float]] = {
    "depth": (0.01, 1),
    "segment_length": (8, 4096),
    "span_ratio": (0.01, 1),
    "dropout": (0, 0.9),
    "thresholds": (0, 1),
    "trigger_biases": (-10, 10),
    **dict.fromkeys(
        ("span_width", "antecedents", "fillers", "hidden_size", "epochs", "training_segments"), (1, math.inf)
    ),
}


def settings_for(training: Training) -> Settings:
    """The preset's settings, changed by the options. A dot reaches into a table, as in `weights.links`."""
    name = training.preset or "default"
    if name not in presets():
        raise UsageError(f"{name!r} is not a preset; choose from {', '.join(presets())}")
    values = _flattened(name)
    encoders = {key: values.pop(key) for key in list(values) if key.startswith("encoder.")}
    for key, value in training.options.items():
        if key not in values:
            raise UsageError(
                f"{key!r} is not a setting of the neural backend; choose from {', '.join(values)}"
            )
        _check(key, value)
        values[key] = value
    nested: dict[str, Any] = {"encoder": training.encoder or encoders[f"encoder.{training.language}"]}
    for key, value in values.items():
        table, _, entry = key.rpartition(".")
        (nested.setdefault(table, {}) if table else nested)[entry] = value
    return Settings(**nested)


@cache
def presets() -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for path in sorted((files("eventcoref.features") / "presets").iterdir(), key=str):
        found |= tomllib.loads(path.read_text(encoding="utf-8"))
    return found


def _flattened(name: str) -> dict[str, Any]:
    preset = dict(presets()[name])
    values = _flattened(preset.pop("like")) if "like" in preset else {}
    for key, value in preset.items():
        is_table = isinstance(value, Mapping)
        values |= {f"{key}.{entry}": value[entry] for entry in value} if is_table else {key: value}
    return values


def _check(key: str, value: Any) -> None:
    name = key.partition(".")[0]
    kind = Settings.__annotations__[name]
    low, high = _RANGES.get(name, (0, math.inf))
    bounds = f"from {low} to {high}" if high < math.inf else f"of {low} or more"

    def is_number(item: Any) -> bool:
        return type(item) in ((int,) if kind is int else (int, float)) and low <= item <= high

    if name in _CHOICES:
        fits, wanted = value in _CHOICES[name], " or ".join(_CHOICES[name])
    elif kind is bool:
        fits, wanted = isinstance(value, bool), "true or false"
    elif name == "core_roles":
        fits, wanted = isinstance(value, list) and all(isinstance(v, str) for v in value), "a list of roles"
    elif name in ("costs", "thresholds", "trigger_biases"):
        fits = isinstance(value, list) and all(map(is_number, value))
        fits = fits and (len(value) == 3 if name == "costs" else len(value) > 0)
        wanted = f"a list of {'three ' if name == 'costs' else ''}numbers {bounds}"
    else:
        fits, wanted = is_number(value), f"a {'whole ' if kind is int else ''}number {bounds}"
    if not fits:
        raise UsageError(f"the setting {key} is {wanted}, not {value!r}")
