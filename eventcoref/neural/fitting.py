"""Train a model's networks in turn, and tune its triggers and links on dev."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import torch

from eventcoref.document import Document, Layer
from eventcoref.errors import InputError
from eventcoref.given import Draft, Given, twins_of_events
from eventcoref.neural.checkpoints import Checkpoint
from eventcoref.neural.encoder import fetch_encoder
from eventcoref.neural.examples import Example, make_example, step_loss
from eventcoref.neural.labels import Inventory
from eventcoref.neural.linking import Calibration, logit
from eventcoref.neural.network import Network
from eventcoref.neural.passes import Memory
from eventcoref.neural.precision import chosen_precision
from eventcoref.neural.prediction import Job, link_events, predict
from eventcoref.neural.settings import Settings
from eventcoref.neural.storage import restore_weights, stored_weights
from eventcoref.neural.tasks import LAYERS, Task, layers_of, plan_stages
from eventcoref.neural.training import Trainer
from eventcoref.resolver import Training, Workspace
from eventcoref.scoring import Scores, score

_EVEN_ODDS = 0.5
MEASURED_SEGMENTS = 24


@dataclass(eq=False)
class Fitted:
    """The networks, and what dev says of them."""

    networks: list[Network]
    layers: frozenset[Layer]
    calibration: Calibration
    threshold: float
    history: dict[str, list[float]]  # each network's score on dev, epoch by epoch


class Fitter:
    """In a pipeline, each network learns from the mentions that the earlier ones find."""

    def __init__(
        self, train: Sequence[Document], dev: Sequence[Document], settings: Settings, training: Training
    ) -> None:
        self._settings, self._training, self._key = settings, training, list(dev)
        self._train, self._dev = list(train), list(dev)
        self._inventory = Inventory.gather(train)
        present = frozenset().union(*(document.layers for document in train))
        self._stages = plan_stages(settings, present)
        self._layers = present & layers_of(frozenset().union(*self._stages))
        self._given = training.given & self._layers - {Layer.CHAINS}
        self._dev_so_far: list[Job] = []  # as a pipeline's earlier networks have left it
        self._memory: Memory = {}  # a pipeline's networks all start from one encoder

    def fit(self, workspace: Workspace) -> Fitted:
        networks, history = [], {}
        # A GPU whose driver is too old is counted, but fails when it is asked for its random state.
        gpus = range(torch.cuda.device_count() if torch.cuda.is_available() else 0)
        for number, tasks in enumerate(self._stages, 1):
            name = "joint model" if self._settings.joint else " and ".join(sorted(tasks))
            with torch.random.fork_rng(devices=gpus):
                network, history[name] = self._train_network(tasks, name, workspace)
            networks.append(network)
            if number < len(self._stages):
                self._dev_so_far = self._predict_dev(network)
                if network.proposes:
                    self._hand_on(network)
            network.passes.make_ready()
        calibration, threshold = Calibration(), self._settings.thresholds[0]
        if Layer.CHAINS in self._layers and any(Layer.CHAINS in document.layers for document in self._key):
            calibration, threshold = self._tune(networks[-1])
        return Fitted(networks, self._layers, calibration, threshold, history)

    def _train_network(
        self, tasks: frozenset[Task], name: str, workspace: Workspace
    ) -> tuple[Network, list[float]]:
        settings, training = self._settings, self._training
        torch.manual_seed(training.seed)
        encoder = fetch_encoder(settings.encoder, settings.depth)
        network = Network(encoder, training.language, settings, tasks, self._inventory)
        examples = self._examples(network, self._train)
        if not examples:
            raise InputError("no training document has labelled text; check the corpus's regions")
        if network.heads.surface is not None:
            network.heads.surface.learn_rarity([example[0].segment.subwords for example in examples])
        sample = [example[0].segment for example in examples[:: len(examples) // MEASURED_SEGMENTS + 1]]
        if not settings.encoder_rate:
            network.passes.remember(self._memory, 0, sample)
        elif settings.tuned_layers:
            network.passes.remember(self._memory, settings.tuned_layers, sample)
        recipe = (
            settings,
            encoder.source,
            training.language,
            training.seed,
            chosen_precision(),
            sorted(tasks),
            sorted(self._given),
        )
        checkpoint = Checkpoint(workspace.folder, (recipe, len(self._train)), self._train + self._dev)
        dev_score = partial(self._dev_score, network)
        if not tasks & {Task.TRIGGERS, Task.CHAINS}:
            dev_score = partial(self._dev_fit, network, self._examples(network, self._dev))
        report = partial(workspace.progress, f"training the {name}" if settings.joint else f"training {name}")
        history = Trainer(network, checkpoint, training.seed).run(examples, self._given, dev_score, report)
        if Task.TRIGGERS in tasks:
            network.favour_triggers(self._best_bias(network))
        if settings.encoder_rate:
            network.passes.measure_ranges(sample)
        restore_weights(network, stored_weights(network))  # so that saving and loading change no result
        return network, history

    def _examples(self, network: Network, documents: Sequence[Document]) -> list[Example]:
        return [example for document in documents if (example := make_example(network, document))]

    def _hand_on(self, network: Network) -> None:
        """Replace the documents' spans with a network's. Those that are right keep their other labels."""
        own = frozenset(LAYERS[Task.TRIGGERS if Task.TRIGGERS in network.tasks else Task.ENTITIES])
        if own & self._given & {Layer.TRIGGERS, Layer.MENTIONS}:
            return
        for documents in (self._train, self._dev):
            jobs = [Job(Draft(document, Given(document.layers - own))) for document in documents]
            predict(network, jobs, self._layers)
            documents[:] = [
                replace(job.draft.finish(), layers=document.layers)
                for job, document in zip(jobs, documents, strict=True)
            ]

    def _predict_dev(self, network: Network) -> list[Job]:
        jobs = self._dev_so_far or [Job(Draft(key, Given(self._given & key.layers))) for key in self._key]
        predict(network, jobs, self._layers)
        return jobs

    def _score(self, jobs: Sequence[Job], threshold: float | None) -> Scores:
        for job in jobs if threshold is not None else ():
            link_events(job, self._settings, Calibration(), threshold or 0)
        return score(self._key, [job.draft.document for job in jobs])

    def _dev_score(self, network: Network) -> float:
        """AVG-F, or trigger F1 for a network that forms no chains."""
        links = Task.CHAINS in network.tasks
        scores = self._score(self._predict_dev(network), _EVEN_ODDS if links else None)
        return scores[scores.headline if links else "trigger"].f1

    @torch.no_grad()
    def _dev_fit(self, network: Network, examples: Sequence[Example]) -> float:
        """The loss, negated, for a network whose own output no headline figure measures."""
        network.eval()
        segments = self._settings.training_segments
        return -float(sum(step_loss(network, [example[:segments]], self._given) for example in examples))

    def _best_bias(self, network: Network) -> float:
        """Where labels are uncertain, F1 peaks when spans of less than even odds count as triggers too."""

        def trigger_f1(bias: float) -> float:
            network.favour_triggers(bias)
            scores = self._score(self._predict_dev(network), None)
            network.favour_triggers(-bias)
            return scores["trigger"].f1

        biases = self._settings.trigger_biases
        can_tell = any(Layer.TRIGGERS in key.layers - self._given for key in self._key)
        return max(biases, key=trigger_f1) if can_tell and len(biases) > 1 else biases[0]

    def _tune(self, network: Network) -> tuple[Calibration, float]:
        """Choose the threshold, and turn margins into the share of such links that are right on dev."""
        jobs = self._predict_dev(network)
        threshold = max(self._settings.thresholds, key=lambda each: self._score(jobs, each).avg_f)
        margins, right = [], []
        for job, key in zip(jobs, self._key, strict=True):
            twins = twins_of_events(job.draft.document.event_mentions, key.event_mentions)
            for antecedent, anaphor, margin, _ in link_events(job, self._settings, Calibration(), threshold):
                if (
                    Layer.CHAINS in key.layers
                    and key.is_labelled(*antecedent.span)
                    and key.is_labelled(*anaphor.span)
                ):
                    chains = [
                        twins[mention].chain if mention in twins else "" for mention in (antecedent, anaphor)
                    ]
                    margins.append(margin)
                    right.append(chains[0] == chains[1] != "")
        calibration = Calibration.fit(margins, right)
        return calibration, calibration(logit(threshold))
