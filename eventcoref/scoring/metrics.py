"""The coreference metrics for one document, as counts that add up over a corpus."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping

import numpy as np

# Recall's numerator and denominator, then precision's.
Counts = tuple[float, float, float, float]
# Each mention's chain. A mention that is on both sides has the same key in both.
Partition = Mapping[Hashable, Hashable]
ChainPair = tuple[Hashable, Hashable]

_PAIRS_SOLVED_AT_ONCE = 100  # so few are solved sooner than they are divided into groups


class Overlap:
    """How many mentions each key chain shares with each response chain. Every metric follows from that."""

    def __init__(self, key: Partition, response: Partition) -> None:
        self.key_sizes = Counter(key.values())
        self.response_sizes = Counter(response.values())
        self.shared = Counter([(chain, response[item]) for item, chain in key.items() if item in response])
        self.in_key, self.in_response, self.in_both = len(key), len(response), self.shared.total()

    def mentions(self) -> Counts:
        return self.in_both, self.in_key, self.in_both, self.in_response

    def singletons(self) -> Counts:
        keys, responses = self.key_sizes, self.response_sizes
        found = sum(keys[key] == 1 == responses[response] for key, response in self.shared)
        return found, list(keys.values()).count(1), found, list(responses.values()).count(1)

    def muc(self) -> Counts:
        """Vilain et al. (1995)."""
        links = self.in_both - len(self.shared)
        return links, self.in_key - len(self.key_sizes), links, self.in_response - len(self.response_sizes)

    def b3(self) -> Counts:
        """Bagga and Baldwin (1998)."""
        recall = precision = 0.0
        for (key, response), shared in self.shared.items():
            recall += shared * shared / self.key_sizes[key]
            precision += shared * shared / self.response_sizes[response]
        return recall, self.in_key, precision, self.in_response

    def ceafm(self) -> Counts:
        """Luo (2005), by mentions."""
        best = best_pairing(self.shared)
        return best, self.in_key, best, self.in_response

    def ceafe(self) -> Counts:
        """Luo (2005), by chains."""
        keys, responses = self.key_sizes, self.response_sizes
        best = best_pairing({(k, r): 2 * n / (keys[k] + responses[r]) for (k, r), n in self.shared.items()})
        return best, len(keys), best, len(responses)

    def lea(self) -> Counts:
        """Moosavi and Strube (2016). A singleton has one link, to itself."""
        recall = precision = float(self.singletons()[0])
        for (key, response), shared in self.shared.items():
            if shared > 1:
                recall += shared * (shared - 1) / (self.key_sizes[key] - 1)
                precision += shared * (shared - 1) / (self.response_sizes[response] - 1)
        return recall, self.in_key, precision, self.in_response

    def blanc(self) -> tuple[Counts, Counts]:
        """Luo et al. (2014): the pairs of mentions within chains, and those across chains."""
        by_key: dict[Hashable, int] = defaultdict(int)
        by_response: dict[Hashable, int] = defaultdict(int)
        for (key, response), shared in self.shared.items():
            by_key[key] += shared
            by_response[response] += shared
        within = _pairs_within(self.shared)
        across = _pairs(self.in_both) - _pairs_within(by_key) - _pairs_within(by_response) + within
        in_key, in_response = _pairs_within(self.key_sizes), _pairs_within(self.response_sizes)
        return (
            (within, in_key, within, in_response),
            (across, _pairs(self.in_key) - in_key, across, _pairs(self.in_response) - in_response),
        )


def coreference_counts(
    key: Partition, response: Partition, *, singletons: bool = True, cai_strube: bool = False
) -> dict[str, Counts]:
    """Every metric's counts for one document."""
    overlap = Overlap(key, response)
    counts = {"singletons": overlap.singletons()}
    if not singletons:
        key, response = _without_singletons(key), _without_singletons(response)
        overlap = Overlap(key, response)
    counts.update(mentions=overlap.mentions(), muc=overlap.muc(), lea=overlap.lea())
    counts["blanc_within"], counts["blanc_across"] = overlap.blanc()
    sides = _cai_strube(key, response) if cai_strube else (overlap,)
    for name, metric in (("b3", Overlap.b3), ("ceafm", Overlap.ceafm), ("ceafe", Overlap.ceafe)):
        found = [metric(side) for side in sides]
        counts[name] = found[0][:2] + found[-1][2:]
    return counts


def best_pairing(similarity: Mapping[ChainPair, float]) -> float:
    """The highest total similarity of any one-to-one pairing of key and response chains."""
    if len({key for key, _ in similarity}) == len(similarity) == len({r for _, r in similarity}):
        return sum(similarity.values())
    if len(similarity) <= _PAIRS_SOLVED_AT_ONCE:
        return _assignment(similarity)
    return sum(_assignment({pair: similarity[pair] for pair in pairs}) for pairs in _connected(similarity))


def _assignment(similarity: Mapping[ChainPair, float]) -> float:
    if len(similarity) == 1:
        return sum(similarity.values())
    from scipy.optimize import linear_sum_assignment

    rows: dict[Hashable, int] = {}
    columns: dict[Hashable, int] = {}
    row_of = [rows.setdefault(key, len(rows)) for key, _ in similarity]
    column_of = [columns.setdefault(response, len(columns)) for _, response in similarity]
    matrix = np.zeros((len(rows), len(columns)))
    matrix[row_of, column_of] = list(similarity.values())
    return sum(matrix[linear_sum_assignment(matrix, maximize=True)].tolist())


def _connected(pairs: Mapping[ChainPair, float]) -> Iterator[list[ChainPair]]:
    """Groups of pairs that compete for chains. Solving each alone keeps a long document's cost linear."""
    responses_of, keys_of = defaultdict(list), defaultdict(list)
    for key, response in pairs:
        responses_of[key].append(response)
        keys_of[response].append(key)
    while responses_of:
        group, waiting = [], [responses_of.popitem()]
        while waiting:
            key, responses = waiting.pop()
            for response in responses:
                group.append((key, response))
                for rival in keys_of.pop(response, ()):
                    if rival in responses_of:
                        waiting.append((rival, responses_of.pop(rival)))
        yield group


def _cai_strube(key: Partition, response: Partition) -> tuple[Overlap, Overlap]:
    """The partitions on which Cai and Strube (2010) measure recall, and those for precision."""
    sizes = Counter(response.values())
    spurious = {item: chain for item, chain in response.items() if item not in key and sizes[chain] > 1}
    on_key = {item: response.get(item, ("missed", item)) for item in key}
    widened = {**key, **{item: ("spurious", item) for item in spurious}}
    return Overlap(key, on_key), Overlap(widened, on_key | spurious)


def _without_singletons(partition: Partition) -> Partition:
    sizes = Counter(partition.values())
    return {item: chain for item, chain in partition.items() if sizes[chain] > 1}


def _pairs(size: int) -> int:
    return size * (size - 1) // 2


def _pairs_within(sizes: Mapping) -> int:
    return sum([size * (size - 1) for size in sizes.values() if size > 1]) // 2
