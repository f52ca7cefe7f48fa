"""A response's links set against the key's, and what the training documents say about such links."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from eventcoref.document import Document, EventMention, chains_of
from eventcoref.experiments.lexicon import Phrase, phrase
from eventcoref.experiments.study import Study
from eventcoref.experiments.words import Words
from eventcoref.given import shared_roles
from eventcoref.scoring.components import align, event_twins


class Seen:
    """The triggers and coreferent pairs of the training documents."""

    def __init__(self, train: Sequence[Document]) -> None:
        self._triggers = {phrase(m.text) for document in train for m in document.event_mentions}
        self._pairs: set[frozenset[Phrase]] = set()
        self._agreement: Counter[tuple[str | None, str]] = Counter()
        for chain in (chain for document in train for chain in chains_of(document.event_mentions)):
            for first, second in combinations(chain, 2):
                self._pairs.add(_pair(first, second))
                for role, same in shared_roles(first, second).items():
                    self._agreement[second.subtype, role] += 1 if same else -1

    def trigger(self, mention: EventMention) -> bool:
        return phrase(mention.text) in self._triggers

    def pair(self, first: EventMention, second: EventMention) -> bool:
        return _pair(first, second) in self._pairs

    def is_important(self, subtype: str | None, role: str) -> bool:
        """Whether coreferent mentions that both fill the role agree on it at least half of the time."""
        return self._agreement[subtype, role] >= 0


class Judged:
    """One test document with its response."""

    def __init__(self, key: Document, response: Document, seen: Seen, study: Study) -> None:
        self.key, self.seen, self.words = key, seen, Words(key, study.training.language)
        alignment = align(key, response, study.scoring)
        self.found = dict(event_twins(alignment, study.scoring))  # the response's twin of each key mention
        self.gold = {own: twin for twin, own in self.found.items()}
        self.chains = chains_of(alignment.keys)
        self._chain_of = {mention: chain[0] for chain in self.chains for mention in chain}
        by_id = {mention.id: mention for mention in alignment.responses}
        # Each linked response mention's antecedent: the one it names, or else the last in its chain.
        self.antecedents = {
            own: by_id.get(own.antecedent, previous) if own.antecedent else previous
            for chain in chains_of(alignment.responses)
            for previous, own in pairwise(chain)
        }

    def is_right(self, antecedent: EventMention, anaphor: EventMention) -> bool:
        """Whether two response mentions corefer in the key."""
        first, second = self.gold.get(antecedent), self.gold.get(anaphor)
        return first is not None and second is not None and self._chain_of[first] is self._chain_of[second]

    def same_lemma(self, first: EventMention, second: EventMention) -> bool:
        return phrase(first.text) == phrase(second.text) or self.words.lemma(first) == self.words.lemma(
            second
        )


def judge(study: Study, predictions: Sequence[Document]) -> Iterator[Judged]:
    for fold, responses in zip(study.folds, study.per_fold(predictions), strict=True):
        seen = Seen(fold.train)
        for key, response in zip(fold.test, responses, strict=True):
            yield Judged(key, response, seen, study)


def _pair(first: EventMention, second: EventMention) -> frozenset[Phrase]:
    return frozenset((phrase(first.text), phrase(second.text)))
