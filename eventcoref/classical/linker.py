"""The mention-pair SVM, and the clustering that turns its scores into chains."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from eventcoref.classical.batch import Batch, Lesson
from eventcoref.classical.clustering import CLUSTERINGS
from eventcoref.classical.component import Component, Examples, Trial
from eventcoref.classical.pairs import PairTable, candidate_pairs, describe
from eventcoref.classical.profiles import Pair
from eventcoref.classical.tables import Array
from eventcoref.classical.timestamps import stamp_times
from eventcoref.document import Layer
from eventcoref.learning.linear import Arrays
from eventcoref.resolver import Decoding

_COREFERENT, _DISTINCT = "yes", "no"
_THRESHOLDS = (0.45, 0.4, 0.5, 0.35, 0.55, 0.3, 0.6)  # a tie goes to the earlier
_PAIRS_AT_ONCE = 4096


class EventLinker(Component):
    name = "chains"
    sections = (name,)
    needs = tuple(layer for layer in Layer if layer != Layer.CHAINS)
    adds = (Layer.CHAINS,)

    def examples(self, lesson: Lesson) -> dict[str, Examples]:
        """Every pair that does not corefer; of those that do, the paper keeps only each mention's closest."""
        pairs, answers = self._answered_pairs(lesson)
        kept, resolved = np.ones(len(pairs), bool), None
        for position in np.flatnonzero(answers) if self.settings["closest_positive_only"] else ():
            kept[position], resolved = pairs[position].second is not resolved, pairs[position].second
        labels = [_COREFERENT if answer else _DISTINCT for answer in answers]
        examples = Examples(self.templates.keys(PairTable(pairs).column), labels, self.settings["svm"])
        return {"pairs": examples.where(kept)}

    def tune(self, trials: Sequence[Trial]) -> Arrays:
        """Platt's scaling turns scores into probabilities. The paper links wherever the SVM says yes."""
        from sklearn.linear_model import LogisticRegression

        scored = []
        for trial in trials:
            pairs, answers = self._answered_pairs(trial.lesson)
            scored.append((trial.lesson, pairs, trial.component.margins(pairs), answers))
        margins, answers = (np.concatenate([entry[column] for entry in scored]) for column in (2, 3))
        # Two made-up pairs keep the slope positive and finite on a corpus too small to tell.
        platt = LogisticRegression().fit(
            np.append(margins, [-1, 1])[:, None], np.append(answers, [False, True])
        )
        tuned = {
            "slope": np.array(max(platt.coef_[0, 0], 0.1)).round(3),
            "offset": platt.intercept_[0].round(3),
        }
        if not self.settings["tune_threshold"]:
            return tuned | {"threshold": _chances(np.zeros(1), tuned)[0]}

        def quality(threshold: float) -> float:
            for lesson, pairs, margins, _ in scored:
                self._link(lesson, pairs, _chances(margins, tuned), threshold)
            return _average_f([lesson for lesson, *_ in scored])

        return tuned | {"threshold": np.array(max(_THRESHOLDS, key=quality))}

    def predict(self, batch: Batch, decoding: Decoding) -> None:
        pairs = self._pairs(batch)
        threshold = float(self.tuned["threshold"]) if decoding.threshold is None else decoding.threshold
        links = self._link(batch, pairs, _chances(self.margins(pairs), self.tuned), threshold)
        if decoding.explain and links:
            self._explain(links)
        batch.settle(Layer.CHAINS)

    def margins(self, pairs: list[Pair]) -> Array:
        model = self.svms.get("pairs")
        if model is None or len(model.labels) < 2 or not pairs:
            return np.full(len(pairs), 1.0 if model and model.labels == [_COREFERENT] else -1.0)
        tables = (
            PairTable(pairs[start : start + _PAIRS_AT_ONCE]) for start in range(0, len(pairs), _PAIRS_AT_ONCE)
        )
        return model.scores(keys for table in tables for keys in self.templates.blocks(table.column))[:, 1]

    def _pairs(self, batch: Batch) -> list[Pair]:
        stamp_times(batch)
        return candidate_pairs(
            batch, window=self.settings["window"], within_subtype=self.settings["within_subtype"]
        )

    def _answered_pairs(self, lesson: Lesson) -> tuple[list[Pair], Array]:
        """The pairs that lie where chains were labelled. A spurious mention corefers with nothing."""
        chains = {own: twin.chain for draft in lesson.drafts for own, twin in draft.event_twins().items()}
        labelled = lesson.labelled(Layer.CHAINS).tolist()
        pairs = [
            pair for pair in self._pairs(lesson) if labelled[pair.first.token] and labelled[pair.second.token]
        ]
        answers = [
            chains.get(pair.first.mention, "") == (chains.get(pair.second.mention) or None) for pair in pairs
        ]
        return pairs, np.array(answers, bool)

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

    def _explain(self, links: list[Pair]) -> None:
        model, table = self.svms.get("pairs"), PairTable(links)
        if model is None:
            return
        weights = model.contributions(self.templates.keys(table.column), len(model.labels) - 1)
        rows = self.templates.rows(table.column)
        for pair, own in zip(links, weights.T.tolist(), strict=True):
            reasons = [
                (describe(pair, *row), round(weight, 3))
                for row, weight in zip(rows, own, strict=True)
                if weight
            ]
            pair.second.mention.reasons = tuple(sorted(reasons, key=lambda reason: -abs(reason[1])))


def _chances(margins: Array, tuned: Arrays) -> Array:
    return 0.5 + 0.5 * np.tanh((margins.astype(np.float64) * tuned["slope"] + tuned["offset"]) / 2)


def _average_f(lessons: Sequence[Lesson]) -> float:
    from eventcoref.scoring import score

    pairs = [pair for lesson in lessons for pair in zip(lesson.gold, lesson.documents, strict=True)]
    events = frozenset((Layer.TRIGGERS, Layer.SUBTYPES, Layer.CHAINS))
    pairs = [(gold, found) for gold, found in pairs if Layer.CHAINS in gold.layers]
    keys = [replace(gold, id=str(n), layers=gold.layers & events) for n, (gold, _) in enumerate(pairs)]
    responses = [replace(found, id=str(n), layers=events) for n, (_, found) in enumerate(pairs)]
    return score(keys, responses).avg_f
