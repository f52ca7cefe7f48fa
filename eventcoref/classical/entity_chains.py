"""Component 4: entity coreference by sieves, with the tables that they learn."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from eventcoref.classical.batch import Batch, Lesson
from eventcoref.classical.component import Component
from eventcoref.classical.lazy import lazy
from eventcoref.classical.referents import Referent, constructs, referents
from eventcoref.classical.sieves import Rates, Sieves
from eventcoref.document import Layer
from eventcoref.learning.linear import Arrays
from eventcoref.resolver import Decoding

_LOOK_BACK = 60  # distinct heads
_JOINER = "\n"  # a mention never holds one


class EntityLinker(Component):
    name = "entity-chains"
    sections = (name,)
    needs = (Layer.MENTIONS, Layer.ENTITY_TYPES)
    adds = (Layer.ENTITY_CHAINS,)

    def tabulate(self, lessons: Sequence[Lesson]) -> Arrays:
        pairs: Counter[tuple[str, bool]] = Counter()
        patterns: Counter[tuple[str, bool]] = Counter()
        for lesson in lessons:
            for document, mentions in zip(lesson.gold, referents(lesson, lesson.gold_mentions), strict=True):
                if Layer.ENTITY_CHAINS in document.layers:
                    pairs.update(_head_pairs(mentions))
                    for first, second, found in constructs(lesson, mentions):
                        patterns.update((pattern, _corefer(first, second)) for pattern in found)
        least = self.settings["min_count"]
        return {**_rates("pairs", pairs, least), **_rates("constructs", patterns, least + 1)}

    def predict(self, batch: Batch, decoding: Decoding) -> None:
        sentences = batch.tokens("sentence").tolist()
        for mentions in referents(batch, batch.mentions):
            names: dict[int, str] = {}
            for referent, cluster in Sieves(batch, mentions, self._rates, sentences).clusters().items():
                referent.mention.chain = names.setdefault(id(cluster), f"e{len(names)}")
        for mention, text in zip(batch.mentions.items, batch.mentions.texts, strict=True):
            if mention.kind != "entity" and text:
                mention.chain = f"{mention.kind} {mention.type} {text.lower()}"
        batch.settle(Layer.ENTITY_CHAINS)

    @lazy
    def _rates(self) -> Rates:
        def read(name: str) -> dict[str, float]:
            keys = self.tables[name].tobytes().decode("utf-8", "surrogatepass").split("\0")
            return dict(zip(keys, self.tables[f"{name}_rates"].tolist(), strict=False))

        head_pairs: dict[str, dict[str, float]] = {}
        for pair, rate in read("pairs").items():
            first, _, second = pair.partition(_JOINER)
            head_pairs.setdefault(first, {})[second] = head_pairs.setdefault(second, {})[first] = rate
        return Rates(head_pairs, read("constructs"))


def _corefer(first: Referent, second: Referent) -> bool:
    return bool(first.mention.chain) and first.mention.chain == second.mention.chain


def _head_pairs(mentions: list[Referent]) -> set[tuple[str, bool]]:
    """Each head with the latest use of every other head of its type, counted once a document."""
    latest: dict[str, dict[str, Referent]] = {}
    found = set()
    for mention in mentions:
        if mention.form != "PRO":
            seen = latest.setdefault(mention.type, {})
            for other in list(seen.values())[-_LOOK_BACK:]:
                found.add((_JOINER.join(sorted((other.head, mention.head))), _corefer(other, mention)))
            seen.pop(mention.head, None)
            seen[mention.head] = mention
    return found


def _rates(name: str, counts: Counter[tuple[str, bool]], least: int) -> Arrays:
    totals = {key: counts[key, True] + counts[key, False] for key, _ in counts}
    rates = {key: counts[key, True] / (total + 0.5) for key, total in totals.items() if total >= least}
    if name == "pairs":
        rates = {key: rate for key, rate in rates.items() if rate >= 0.5 or _share_spelling(key)}
    keys = sorted(rates, key=lambda key: (-rates[key], key))
    text = "\0".join(key.replace("\0", " ") for key in keys).encode("utf-8", "surrogatepass")
    return {
        name: np.frombuffer(text, np.uint8),
        f"{name}_rates": np.array([rates[key] for key in keys], np.float32),
    }


def _share_spelling(pair: str) -> bool:
    """Only such a pair can be linked by another sieve, so only its low rate is worth keeping as a veto."""
    short, long = sorted(pair.split(_JOINER, 1), key=len)
    return short in long or (not short.isascii() and set(short) <= set(long))
