"""Read a feature set from features/: the templates and settings of every classical model."""

import math
import tomllib
from importlib.resources import files
from typing import Any

from eventcoref.classical.clustering import CLUSTERINGS
from eventcoref.document import LANGUAGES
from eventcoref.errors import UsageError
from eventcoref.language.analyzers import ANALYZERS
from eventcoref.resolver import Training

FEATURE_SETS = ("paper", "extended")
_ABOVE_ZERO = ("cost", "detector_cost", "max_iterations", "min_count", "window")

Settings = dict[str, Any]
FeatureSet = dict[str, Settings]


def load_feature_set(training: Training) -> FeatureSet:
    """The settings of each section, for one language and analyser, with the user's changes made."""
    if training.features not in FEATURE_SETS:
        raise UsageError(f"{training.features!r} is not a feature set; choose from {', '.join(FEATURE_SETS)}")
    if training.preset or training.encoder:
        raise UsageError("a preset or an encoder is for the neural backend; add --backend neural")
    sections = _read(training.features, (training.language, training.analyzer))
    for key, value in training.options.items():
        _override(sections, key, value)
    if sections["chains"]["clustering"] not in CLUSTERINGS:
        raise UsageError(f"chains.clustering must be one of {', '.join(CLUSTERINGS)}")
    groups = sections["chains"]["groups"]
    if unknown := sorted(training.without - groups.keys()):
        raise UsageError(f"{unknown[0]!r} is not a group of features; choose from {', '.join(groups)}")
    for group in training.without:
        del groups[group]
    if not groups:
        raise UsageError("every group of features is left out; keep at least one")
    sections["chains"]["templates"] = [template for templates in groups.values() for template in templates]
    return sections


def _read(name: str, variants: tuple[str, ...]) -> FeatureSet:
    own = tomllib.loads((files("eventcoref.features") / f"{name}.toml").read_text(encoding="utf-8"))
    sections = _read(own.pop("extends"), variants) if "extends" in own else {}
    for section, settings in own.items():
        special = {variant: settings.pop(variant, {}) for variant in (*LANGUAGES, *ANALYZERS)}
        for more in (settings, *(special[variant] for variant in variants if variant in special)):
            _merge(sections.setdefault(section, {}), more)
    return sections


def _merge(settings: Settings, more: Settings) -> None:
    """Lists of templates add up; any other setting is replaced."""
    for key, value in more.items():
        if isinstance(value, dict):
            _merge(settings.setdefault(key, {}), value)
        elif isinstance(value, list):
            settings[key] = list(dict.fromkeys([*settings.get(key, []), *value]))
        else:
            settings[key] = value


def _override(sections: FeatureSet, key: str, value: object) -> None:
    places = {
        f"{section}.{name}": (table, name)
        for section, settings in sections.items()
        for table in (settings, settings.get("svm", {}), settings.get("crf", {}))
        for name, default in table.items()
        if not isinstance(default, list | dict)
    }
    if key not in places:
        raise UsageError(
            f"{key!r} is not a setting of the classical backend; choose from {', '.join(places)}"
        )
    table, name = places[key]
    kind = type(table[name])
    if type(value) is not kind and (kind, type(value)) != (float, int):
        raise UsageError(f"{key} takes a value like {table[name]!r}, not {value!r}")
    if isinstance(value, int | float):
        if name in _ABOVE_ZERO and not 0 < value < math.inf:
            raise UsageError(f"{key} must be above 0, not {value!r}")
        if not 0 <= value < math.inf:
            raise UsageError(f"{key} must be 0 or more, not {value!r}")
    table[name] = kind(value)
