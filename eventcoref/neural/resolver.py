"""The neural backend behind the common interface."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import peft  # noqa: F401 (so that a missing part of the extra is told at once, not after a download)

from eventcoref.document import Document, Layer
from eventcoref.errors import UsageError
from eventcoref.given import Draft
from eventcoref.learning.bundle import Manifest
from eventcoref.neural import storage
from eventcoref.neural.encoder import Source, fetch_encoder, fetch_same_encoder
from eventcoref.neural.labels import Inventory
from eventcoref.neural.linking import Calibration
from eventcoref.neural.network import Network
from eventcoref.neural.precision import best_device, explaining_full_gpu
from eventcoref.neural.prediction import Job, link_events, predict
from eventcoref.neural.settings import Settings, settings_for
from eventcoref.neural.tasks import Task
from eventcoref.resolver import Decoding, Resolver, Training, Workspace
from eventcoref.splitting import hold_out

LABELS = "labels.json"


@dataclass(eq=False, repr=False)
class NeuralResolver(Resolver):
    """The span model of Lu and Ng (2021): one joint network, or a pipeline of them."""

    manifest: Manifest
    networks: list[Network]

    @classmethod
    def uses_gpu(cls) -> bool:
        return best_device().type != "cpu"

    @classmethod
    @explaining_full_gpu()
    def fit(
        cls, train: Sequence[Document], dev: Sequence[Document], training: Training, workspace: Workspace
    ) -> Self:
        from eventcoref.neural.fitting import Fitter

        if training.without:
            raise UsageError(
                "the neural backend has no groups of features to leave out; use the classical one"
            )
        settings = settings_for(training)
        if not dev:
            train, dev = hold_out(train, training.seed)
        fitted = Fitter(train, dev, settings, training).fit(workspace)
        first = fitted.networks[0]
        manifest = Manifest(
            backend="neural",
            language=training.language,
            layers=[layer.value for layer in Layer if layer in fitted.layers],
            labels=first.inventory.summary(),
            settings={
                "preset": training.preset or "default",
                "seed": training.seed,
                "given": [layer.value for layer in Layer if layer in training.given],
                "encoder": asdict(first.encoder.source),
                "networks": [sorted(task.value for task in network.tasks) for network in fitted.networks],
                "calibration": asdict(fitted.calibration),
                "threshold": fitted.threshold,
                "model": asdict(settings),
            },
            data={
                "documents": len(train),
                "event_mentions": sum(len(document.event_mentions) for document in train),
                "dev_documents": len(dev),
            },
            scores={
                "dev_by_epoch": {name: [round(s, 2) for s in all_] for name, all_ in fitted.history.items()}
            },
        )
        return cls(manifest, fitted.networks)

    @classmethod
    @explaining_full_gpu()
    def read(cls, folder: Path, manifest: Manifest) -> Self:
        settings, source = Settings(**manifest.settings["model"]), Source(**manifest.settings["encoder"])
        known = {task.value: task for task in Task}
        stages = [frozenset(known[name] for name in tasks) for tasks in manifest.settings["networks"]]
        inventory = Inventory.from_json(json.loads((folder / LABELS).read_bytes()))
        networks = []
        for number, tasks in enumerate(stages, 1):
            if settings.tunes_whole_encoder:
                encoder = fetch_encoder(str(storage.encoder_path(folder, number)))
            else:
                encoder = fetch_same_encoder(source, settings.depth)
            network = Network(encoder, manifest.language, settings, tasks, inventory)
            storage.read_weights(network, folder, number)
            network.passes.make_ready()
            networks.append(network)
        return cls(manifest, networks)

    def write(self, folder: Path) -> None:
        labels = json.dumps(asdict(self.networks[0].inventory), ensure_ascii=False)
        (folder / LABELS).write_text(labels + "\n", encoding="utf-8")
        for number, network in enumerate(self.networks, 1):
            storage.write_network(network, folder, number)

    @explaining_full_gpu()
    def complete(self, drafts: Sequence[Draft], decoding: Decoding) -> None:
        jobs, layers = [Job(draft) for draft in drafts], frozenset(map(Layer, self.manifest.layers))
        for network in self.networks:
            predict(network, jobs, layers)
        if Layer.CHAINS in layers:
            calibration = Calibration(**self.manifest.settings["calibration"])
            threshold = (
                self.manifest.settings["threshold"] if decoding.threshold is None else decoding.threshold
            )
            for job in jobs:
                if decoding.threshold is not None:  # a pipeline's filter would leave it nothing to decide
                    job.is_anaphoric.clear()
                link_events(job, self.networks[-1].settings, calibration, threshold)
