"""The classical backend behind the common interface."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from eventcoref.classical.batch import Batch, analyze
from eventcoref.classical.component import Component
from eventcoref.classical.extents import add_extents
from eventcoref.classical.feature_sets import load_feature_set
from eventcoref.classical.lexicons import Lexicons
from eventcoref.classical.pipeline import COMPONENTS, REVISION, run_component
from eventcoref.document import Document, Layer
from eventcoref.errors import ModelError, UsageError
from eventcoref.given import Draft
from eventcoref.language.analysis import Analyzer
from eventcoref.language.analyzers import load_analyzer
from eventcoref.learning.bundle import Manifest
from eventcoref.resolver import Decoding, Resolver, Training, Workspace

_FEATURES = "features.json"
_LEXICONS = "lexicons"


class ClassicalResolver(Resolver):
    """CRFs and SVMs in a pipeline. Resolving needs numpy and the analyser, and nothing that trained them."""

    def __init__(self, manifest: Manifest, analyzer: Analyzer, components: list[Component]) -> None:
        self.manifest, self._analyzer, self._components = manifest, analyzer, components

    @classmethod
    def fit(
        cls, train: Sequence[Document], dev: Sequence[Document], training: Training, workspace: Workspace
    ) -> Self:
        from eventcoref.classical.training import Trainer

        if not 0 <= training.seed < 2**32:
            raise UsageError(f"the seed is a whole number from 0 to {2**32 - 1}, not {training.seed}")
        features = load_feature_set(training)
        analyzer = load_analyzer(training.analyzer, training.language)
        trainer = Trainer(features, Lexicons.bundled(training.language), analyzer, training, workspace)
        components = trainer.train(train, dev)
        present = {layer for document in train for layer in document.layers}
        manifest = Manifest(
            backend="classical",
            language=training.language,
            layers=[layer for layer in Layer if layer in present],
            labels={name: labels for component in components for name, labels in component.labels().items()},
            settings={
                "features": training.features,
                "revision": REVISION,
                "analyzer": training.analyzer,
                "analyzer_identity": analyzer.identity,
                "seed": training.seed,
                "trained_given": [layer for layer in Layer if layer in training.given],
                "without": sorted(training.without),
            },
            data={"documents": len(train), "event_mentions": sum(len(doc.event_mentions) for doc in train)},
        )
        return cls(manifest, analyzer, components)

    @classmethod
    def read(cls, folder: Path, manifest: Manifest) -> Self:
        settings = manifest.settings
        if settings["revision"] != REVISION:
            raise ModelError(f"{folder}: its features are not those of this release; upgrade eventcoref")
        analyzer = load_analyzer(settings["analyzer"], manifest.language)
        if settings["analyzer_identity"] != analyzer.identity:
            raise ModelError(
                f"{folder}: was trained with the analyser {settings['analyzer_identity']}, but "
                f"{analyzer.identity} is installed; install that one, or train the model again"
            )
        features = json.loads((folder / _FEATURES).read_bytes())
        lexicons = Lexicons(folder / _LEXICONS, manifest.language)
        components = []
        for kind in COMPONENTS:
            if kind.applies(manifest.layers, features):
                with np.load(folder / f"{kind.name}.npz") as arrays:
                    components.append(kind.from_arrays(dict(arrays), features, lexicons))
        return cls(manifest, analyzer, components)

    def write(self, folder: Path) -> None:
        first = self._components[0]
        (folder / _FEATURES).write_text(json.dumps(first.features, indent=1) + "\n", encoding="utf-8")
        first.lexicons.copy_to(folder / _LEXICONS)
        for component in self._components:
            np.savez_compressed(folder / f"{component.name}.npz", allow_pickle=False, **component.to_arrays())

    def complete(self, drafts: Sequence[Draft], decoding: Decoding) -> None:
        analyses = analyze((draft.document for draft in drafts), self._analyzer, self.language)
        batch = Batch(drafts, analyses, self._components[0].lexicons)
        for component in self._components:
            run_component(component, batch, decoding)
        batch.stamp_times()  # the linker's were made before tenses were shared along its chains
        if not batch.is_given(Layer.MENTIONS):
            add_extents(batch)
        batch.release()
