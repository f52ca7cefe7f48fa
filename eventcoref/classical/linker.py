"""The mention-pair SVM, and the clustering that turns its scores into chains."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from eventcoref.classical.batch import Batch, Lesson
from eventcoref.classical.clustering import CLUSTERINGS
from eventcoref.classical.component import Component, Examples, Trial
from eventcoref.classical.contradictions import clashes, learn_contradictions
from eventcoref.classical.pairs import PairTable, candidate_pairs
from eventcoref.classical.profiles import Pair
from eventcoref.classical.tables import Array
from eventcoref.document import Layer
from eventcoref.learning.linear import Arrays
from eventcoref.resolver import Decoding

_COREFERENT, _DISTINCT = "yes", "no"
_CUTS = (0.0, -0.1, 0.1, -0.2, -0.3, -0.4, -0.55, -0.7)  # SVM scores; a tie goes to the earlier
_LIKELY = -0.2
_PAIRS_AT_ONCE = 4096


class EventLinker(Component):
    name = "chains"
    sections = (name,)
    needs = tuple(layer for layer in Layer if layer != Layer.CHAINS)
    adds = (Layer.CHAINS,)

    def examples(self, lesson: Lesson) -> dict[str, Examples]:
        pairs, answers, real = self._answered_pairs(lesson)
        kept = real if self.settings["skip_spurious"] else np.ones_like(real)
        if self.settings["closest_positive_only"]:
            kept = kept & _papers_instances(pairs, answers)
        labels = [_COREFERENT if answer else _DISTINCT for answer in answers]
        keys = self.templates.keys(PairTable(lesson, pairs).column)
        return {"pairs": Examples(keys, labels, self.settings["svm"]).where(kept)}

    def tune(self, trials: Sequence[Trial]) -> Arrays:
        """Platt's scaling turns scores into probabilities. The paper links wherever the SVM says yes.

        A found trigger may be spurious and a given one is not, so each has a scale of its own.
        """
        scored = []
        for trial in trials:
            pairs, answers, real = self._answered_pairs(trial.lesson)
            scored.append((trial.lesson, pairs, trial.component.margins(trial.lesson, pairs), answers, real))
        margins, answers, real = (np.concatenate([entry[part] for entry in scored]) for part in (2, 3, 4))
        found = _platt(margins, answers)
        differences = [clashes(pair, self._groups) for entry in scored for pair in entry[1]]
        barred_if_given, barred = learn_contradictions(
            zip(differences, answers.tolist(), (margins > _LIKELY).tolist(), strict=True)
        )
        chances = [self._chances(pairs, own, found, set(barred)) for _, pairs, own, *_ in scored]

        def quality(cut: float) -> float:
            for (lesson, pairs, *_), own in zip(scored, chances, strict=True):
                self._link(lesson, pairs, own, float(_sigmoid(np.array(cut), found)))
            return _average_f([lesson for lesson, *_ in scored])

        return {
            "found": found,
            "given": _platt(margins[real], answers[real]),
            "cut": np.array(max(_CUTS, key=quality) if self.settings["tune_threshold"] else 0.0),
            "contradictions": np.array(barred, dtype=str),
            "contradictions_if_given": np.array(barred_if_given, dtype=str),
        }

    def predict(self, batch: Batch, decoding: Decoding) -> None:
        pairs, scale = self._pairs(batch), self.tuned["given" if batch.is_given(Layer.TRIGGERS) else "found"]
        usual = float(_sigmoid(self.tuned["cut"], scale))
        barred = self.tuned[
            "contradictions_if_given" if batch.is_given(Layer.ARGUMENTS) else "contradictions"
        ]
        chances = self._chances(pairs, self.margins(batch, pairs), scale, set(barred.tolist()))
        links = self._link(batch, pairs, chances, usual if decoding.threshold is None else decoding.threshold)
        if decoding.explain and links and "pairs" in self.svms:
            self._explain(batch, links)
        batch.settle(Layer.CHAINS)

    def _chances(self, pairs: list[Pair], margins: Array, scale: Array, contradictions: set[str]) -> Array:
        groups = self._groups
        allowed = [contradictions.isdisjoint(clashes(pair, groups)) for pair in pairs]
        return _sigmoid(margins, scale) * allowed

    @property
    def _groups(self) -> Container[str]:
        """The groups of features whose clashes can bar a link."""
        return self.settings["groups"] if self.settings["contradictions"] else ()

    def margins(self, batch: Batch, pairs: list[Pair]) -> Array:
        model = self.svms.get("pairs")
        if model is None or len(model.labels) < 2 or not pairs:
            return np.full(len(pairs), 1.0 if model and model.labels == [_COREFERENT] else -1.0)
        starts = range(0, len(pairs), _PAIRS_AT_ONCE)
        tables = (PairTable(batch, pairs[start : start + _PAIRS_AT_ONCE]) for start in starts)
        return model.scores(keys for table in tables for keys in self.templates.blocks(table.column))[:, 1]

    def _pairs(self, batch: Batch) -> list[Pair]:
        batch.stamp_times()
        return candidate_pairs(
            batch, window=self.settings["window"], within_subtype=self.settings["within_subtype"]
        )

    def _answered_pairs(self, lesson: Lesson) -> tuple[list[Pair], Array, Array]:
        """The pairs where chains were labelled, which of them corefer, and which have two real mentions."""
        chains = {own: twin.chain for own, twin in lesson.event_twins().items()}
        labelled = lesson.labelled(Layer.CHAINS).tolist()
        pairs = [
            pair for pair in self._pairs(lesson) if labelled[pair.first.token] and labelled[pair.second.token]
        ]
        answers = [
            chains.get(pair.first.mention, "") == (chains.get(pair.second.mention) or None) for pair in pairs
        ]
        real = [pair.first.mention in chains and pair.second.mention in chains for pair in pairs]
        return pairs, np.array(answers, bool), np.array(real, bool)

    def _link(self, batch: Batch, pairs: list[Pair], chances: Array, threshold: float) -> list[Pair]:
        choose, mentions = CLUSTERINGS[self.settings["clustering"]], batch.triggers.items
        options: list[list[tuple[Pair, float]]] = [[] for _ in mentions]
        for pair, chance in zip(pairs, chances.tolist(), strict=True):
            options[pair.second.index].append((pair, chance))
        chains, links = list(range(len(mentions))), []
        for draft, (left, right) in zip(batch.drafts, pairwise(batch.triggers.bounds), strict=True):
            for index in range(left, right):
                mention, required = mentions[index], draft.must_link(mentions[index])
                allowed = [] if required is False else options[index]
                allowed = [option for option in allowed if draft.may_link(option[0].first.mention, mention)]
                candidates = [(pair.first.index, chance) for pair, chance in allowed]
                chosen = choose(candidates, chains, threshold)
                if chosen is None and required and allowed:
                    chosen = max(range(len(allowed)), key=lambda position: candidates[position][1])
                mention.antecedent = mention.link_score = None
                if chosen is not None:
                    pair, chance = allowed[chosen]
                    chains[index] = chains[pair.first.index]
                    mention.antecedent, mention.link_score = pair.first.mention.id, round(chance, 4)
                    links.append(pair)
                mention.id, mention.chain = f"t{index}", f"v{chains[index]}"
        return links

    def _explain(self, batch: Batch, links: list[Pair]) -> None:
        model, table = self.svms["pairs"], PairTable(batch, links)
        weights = model.contributions(self.templates.keys(table.column), len(model.labels) - 1)
        features = self.templates.rows(table.column)
        for row, own in enumerate(weights.T.tolist()):
            reasons: dict[str, float] = defaultdict(float)
            for feature, weight in zip(features, own, strict=True):
                if weight:
                    reasons[table.describe(row, *feature)] += weight
            strongest = sorted(reasons, key=lambda name: (-abs(reasons[name]), name))
            links[row].second.mention.reasons = tuple((name, round(reasons[name], 3)) for name in strongest)


def _papers_instances(pairs: list[Pair], answers: Array) -> Array:
    """Each anaphoric mention with its closest antecedent, and with the earlier mentions that are not one."""
    later = np.array([pair.second.index for pair in pairs], np.int64)
    anaphors, closest = np.unique(later[answers], return_index=True)
    chosen = np.isin(later, anaphors) & ~answers
    chosen[np.flatnonzero(answers)[closest]] = True
    return chosen


def _platt(margins: Array, answers: Array) -> Array:
    """The slope and offset of the sigmoid that fits the answers."""
    from sklearn.linear_model import LogisticRegression

    # Two made-up pairs keep the fit defined on a corpus too small to have both answers.
    fitted = LogisticRegression().fit(np.append(margins, [-1, 1])[:, None], np.append(answers, [False, True]))
    return np.array([max(fitted.coef_[0, 0], 0.1), fitted.intercept_[0]]).round(3)


def _sigmoid(margins: Array, scale: Array) -> Array:
    return 0.5 + 0.5 * np.tanh((margins.astype(np.float64) * scale[0] + scale[1]) / 2)


def _average_f(lessons: Sequence[Lesson]) -> float:
    from eventcoref.scoring import Scoring, score

    pairs = [pair for lesson in lessons for pair in zip(lesson.gold, lesson.documents, strict=True)]
    events = frozenset((Layer.TRIGGERS, Layer.SUBTYPES, Layer.CHAINS))
    pairs = [(gold, found) for gold, found in pairs if Layer.CHAINS in gold.layers]
    keys = [replace(gold, id=str(n), layers=gold.layers & events) for n, (gold, _) in enumerate(pairs)]
    responses = [replace(found, id=str(n), layers=events) for n, (_, found) in enumerate(pairs)]
    # The tuning documents may have subtypes that the training documents could not teach.
    typed = any(mention.subtype for found in responses for mention in found.event_mentions)
    return score(keys, responses, "kbp" if typed else Scoring(match="span")).avg_f
