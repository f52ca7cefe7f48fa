"""What each backend offers to vary. The analyses look it up here, and know no backend themselves."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from eventcoref.errors import UsageError
from eventcoref.experiments.perturbations import Lean
from eventcoref.experiments.study import Run, Study
from eventcoref.given import Given
from eventcoref.resolver import Training

Variants = Iterator[tuple[str, Run]]


class Choices(NamedTuple):
    variants: Callable[[Study, Sequence[str]], Variants]  # given a small and a large encoder, or none
    feature_groups: Callable[[Training], list[str]]  # those that `Training.without` may name


def _span_variants(study: Study, encoders: Sequence[str]) -> Variants:
    """Without a preset, each variant gets the paper's settings for it: KBP's if the corpus has realis."""
    base = study.training
    sizes: dict[str, str | None] = dict(zip(("base", "large"), encoders, strict=False))
    if not sizes:
        sizes = {"base": base.encoder} if base.encoder or base.preset else {"base": None, "large": None}
    has_realis = any("realis" in event.attributes for key in study.keys for event in key.event_mentions)
    for joining, knowledge, size in product(("pipeline", "joint"), ("lean", "rich"), sizes):
        preset = base.preset or f"{'kbp' if has_realis else 'ace'}-{joining}-{knowledge}-{size}"
        options = {**base.options, "joint": joining == "joint", "rich": knowledge == "rich"}
        training = replace(base, preset=preset, encoder=sizes[size], options=options)
        yield f"{joining}, {knowledge}, {size}", Run(training, study.given)


def _pair_variants(study: Study, encoders: Sequence[str]) -> Variants:
    """A pipeline has no joint form and no encoder; its feature sets stand for the small and the large."""
    if encoders:
        raise UsageError("--encoders is not for the classical backend; add --backend neural")
    for knowledge, features in product(("lean", "rich"), ("paper", "extended")):
        run = Run(replace(study.training, features=features), study.given)
        if knowledge == "lean":
            training = replace(run.training, given=run.training.given & Lean().layers)
            run = Run(training, Given(study.given.layers & Lean().layers), Lean())
        yield f"pipeline, {knowledge}, {features}", run


def _pair_feature_groups(training: Training) -> list[str]:
    from eventcoref.classical.feature_sets import load_feature_set

    return list(load_feature_set(training)["chains"]["groups"])


CHOICES = {
    "classical": Choices(_pair_variants, _pair_feature_groups),
    "neural": Choices(_span_variants, lambda training: []),
}
