"""From the probabilities of pairs to one antecedent for each mention."""

from collections.abc import Callable, Sequence

# A mention's candidates, nearest first: each is an earlier mention's number and the pair's probability.
Candidates = Sequence[tuple[int, float]]
# Gives the position of the chosen candidate, if any. The list holds the chain of each earlier mention.
Clustering = Callable[[Candidates, list[int], float], int | None]

_BEST_LINK_SHARE = 0.4


def closest_first(candidates: Candidates, chains: list[int], threshold: float) -> int | None:
    """The nearest candidate that is likely enough (Soon et al. 2001)."""
    return next((position for position, (_, chance) in enumerate(candidates) if chance > threshold), None)


def best_chain(candidates: Candidates, chains: list[int], threshold: float) -> int | None:
    """The best candidate of the chain that fits best as a whole, so that one link cannot outvote the rest.

    A chain is ruled out by any one member whose probability is 0.
    """
    members: dict[int, list[tuple[float, int]]] = {}
    for position, (earlier, chance) in enumerate(candidates):
        members.setdefault(chains[earlier], []).append((chance, -position))
    chosen = None
    for links in members.values():
        best, position = max(links)
        mean = sum(chance for chance, _ in links) / len(links)
        fit = _BEST_LINK_SHARE * best + (1 - _BEST_LINK_SHARE) * mean
        if fit > threshold and min(links)[0] > 0:
            chosen, threshold = -position, fit
    return chosen


CLUSTERINGS: dict[str, Clustering] = {"closest-first": closest_first, "best-chain": best_chain}
