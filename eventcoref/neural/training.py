"""The loop that trains one network."""

import random
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import torch

from eventcoref.document import Layer
from eventcoref.neural.checkpoints import Checkpoint, State
from eventcoref.neural.examples import Example, plan_epoch, step_loss
from eventcoref.neural.network import Network

WARM_UP = 0.1
WEIGHT_DECAY = 0.01
GRADIENT_NORM = 1.0
SECONDS_BETWEEN_SAVES = 120  # the most that is lost if the process is killed outright
STEPS_SHOWN_AN_EPOCH = 100


class Trainer:
    """Runs epochs until the score on dev stops rising, and leaves the network with its best weights."""

    def __init__(self, network: Network, checkpoint: Checkpoint, seed: int) -> None:
        self._network, self._checkpoint, self._seed = network, checkpoint, seed
        settings = network.settings
        encoder = {f"encoder.{n}": p for n, p in network.encoder.model.named_parameters() if p.requires_grad}
        heads = dict(network.named_parameters())
        self._weights = encoder | heads
        self._rates = settings.encoder_rate, settings.task_rate
        groups = [
            {"params": list(encoder.values()), "weight_decay": WEIGHT_DECAY},
            {"params": list(heads.values()), "weight_decay": 0},
        ]
        self._optimizer = torch.optim.AdamW(groups, fused=True)
        self._state = checkpoint.read()
        self._is_consistent = True
        self._saved_at = time.monotonic()

    def run(
        self,
        examples: Sequence[Example],
        given: Collection[Layer],
        dev_score: Callable[[], float],
        report: Callable[[int, int], None],
    ) -> list[float]:
        """Train, or go on training, and return each epoch's score on dev."""
        state, settings = self._state, self._network.settings
        self._restore(state.weights)
        if state.optimizer:
            self._optimizer.load_state_dict(state.optimizer)
        total = settings.epochs * STEPS_SHOWN_AN_EPOCH
        try:
            while not state.is_finished:
                chance = random.Random(f"{self._seed} {state.epoch}")
                steps = plan_epoch(examples, settings.training_segments, settings.batch_tokens, chance)
                while state.step < len(steps):
                    epochs_done = state.epoch + (state.step + 0.5) / len(steps)
                    report(int(epochs_done * STEPS_SHOWN_AN_EPOCH), total)
                    self._step(steps[state.step], given, epochs_done / settings.epochs)
                self._end_epoch(dev_score() if settings.patience else None)
        except BaseException:
            if self._is_consistent:
                self._save()
            raise
        report(total, total)
        self._optimizer.zero_grad()
        return state.dev_scores

    def _step(self, examples: Sequence[Example], given: Collection[Layer], share_done: float) -> None:
        state = self._state
        torch.manual_seed(random.Random(f"{self._seed} {state.epoch} {state.step}").getrandbits(63))
        self._network.train()
        self._optimizer.zero_grad()
        loss = step_loss(self._network, examples, given)
        if loss.requires_grad:
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self._weights.values(), GRADIENT_NORM)
        for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * min(share_done / WARM_UP, (1 - share_done) / (1 - WARM_UP))
        self._is_consistent = False  # an interruption now would leave half a step
        self._optimizer.step()
        state.step += 1
        self._is_consistent = True
        if time.monotonic() - self._saved_at > SECONDS_BETWEEN_SAVES:
            self._save()

    def _end_epoch(self, score: float | None) -> None:
        state, settings = self._state, self._network.settings
        self._is_consistent = False
        state.epoch, state.step = state.epoch + 1, 0
        state.is_finished = state.epoch == settings.epochs
        if score is not None:
            state.dev_scores.append(score)
            best = max(state.dev_scores)
            if score == best:
                state.best_weights = {
                    name: weights.detach().to("cpu", copy=True) for name, weights in self._weights.items()
                }
            # The latest of equal scores counts, so a model that has yet to find anything is not stopped.
            state.is_finished |= state.dev_scores[::-1].index(best) >= settings.patience
        if state.is_finished:
            self._restore(state.best_weights)
            self._checkpoint.write(
                State(is_finished=True, dev_scores=state.dev_scores, weights=self._weights)
            )
        else:
            self._is_consistent = True

    def _save(self) -> None:
        self._checkpoint.write(
            replace(self._state, weights=self._weights, optimizer=self._optimizer.state_dict())
        )
        self._saved_at = time.monotonic()

    @torch.no_grad()
    def _restore(self, saved: dict[str, torch.Tensor]) -> None:
        for name, weights in saved.items():
            self._weights[name].copy_(weights)
