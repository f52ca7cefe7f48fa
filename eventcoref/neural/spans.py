"""From a segment's subword vectors to its spans: represent them, score them, and keep the best."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from eventcoref.document import Span
from eventcoref.neural.scorers import Dropout, Lookup, Scorer, after_none, pick, to_device
from eventcoref.neural.settings import Settings
from eventcoref.neural.subwords import Integers, Segment

WIDTH_SIZE = 20
CONTEXT_SUBWORDS = 50  # those before a span, from which its anaphoricity is judged
LEAST_LOGIT = -4.0  # a span that a mention loss puts lower is not worth labelling

Place = Span  # a span's first and last subword, both included


@dataclass(eq=False)
class SpanStates:
    """What the later heads need to know of some spans, a row for each."""

    vectors: Tensor
    priors: Tensor  # the mention score, where other scores are to carry it
    readings: Tensor  # a score for each thing that the span may be
    anaphoricity: Tensor

    def select(self, rows: Tensor) -> Self:
        return type(self)(*(pick(values, rows) for values in vars(self).values()))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(torch.cat, zip(*(vars(part).values() for part in parts), strict=True)))


@dataclass(eq=False)
class KeptSpans:
    """The spans of a batch of segments that outlast pruning."""

    places: list[list[Place]]  # for each segment, in text order; together they number the rows of `states`
    states: SpanStates
    candidates: list[tuple[Integers, Integers]]  # for each segment, the first and last subwords of all spans
    candidate_scores: Tensor


class SpanReader(nn.Module):
    """A span's vector is its first and last subwords, their attended mean and its width."""

    def __init__(self, settings: Settings, token_size: int, readings: int, anaphoricity: bool) -> None:
        super().__init__()
        self.settings = settings
        hidden, dropout, whole = settings.hidden_size, settings.dropout, 3 * token_size + WIDTH_SIZE
        self.size = settings.span_size or whole
        self.attention = nn.Linear(token_size, 1)
        self.width = Lookup(settings.span_width, WIDTH_SIZE)
        self.width_prior = Lookup(settings.span_width, 1)
        # The mention scorer's first layer, in parts that are applied to each subword instead of each span.
        self.mention_parts = nn.Linear(token_size, 3 * hidden)
        self.mention_width = nn.Linear(WIDTH_SIZE, hidden)
        self.mention = nn.Sequential(nn.ReLU(), Dropout(dropout), nn.Linear(hidden, 1))
        if settings.supervises_mentions:
            nn.init.constant_(self.mention[-1].bias, LEAST_LOGIT)  # few spans are mentions
        self.reduce = (
            nn.Sequential(nn.Linear(whole, self.size), nn.LayerNorm(self.size))
            if settings.span_size
            else nn.Identity()
        )
        self.reading = Scorer(self.size, hidden, readings - 1, dropout) if readings > 1 else None
        self.anaphoricity = Scorer(self.size + token_size, hidden, 1, dropout) if anaphoricity else None

    def forward(
        self, tokens: Tensor, segments: Sequence[Segment], needed: Sequence[Collection[Place]]
    ) -> KeptSpans:
        """`tokens` has a row for each subword of the segments. The `needed` spans of each are always kept."""
        candidates = [self._candidates(*each) for each in zip(segments, needed, strict=True)]
        sizes = [len(firsts) for firsts, _ in candidates]
        openings = np.cumsum([0, *map(len, segments)])[:-1]
        shifts = (openings - [segment.start for segment in segments]).repeat(sizes)
        firsts, lasts = (
            to_device(np.concatenate(column) + shifts, tokens.device)
            for column in zip(*candidates, strict=True)
        )
        widths = (lasts - firsts).clamp(max=self.settings.span_width - 1)
        offsets = torch.arange(self.settings.span_width, device=tokens.device)
        inside = torch.minimum(firsts[:, None] + offsets, lasts[:, None])
        attention = pick(self.attention(tokens)[:, 0], inside)
        attention = attention.masked_fill(offsets > widths[:, None], -math.inf).softmax(1)

        at_first, at_last, within = self.mention_parts(tokens).chunk(3, dim=1)
        hidden = pick(at_first, firsts) + pick(at_last, lasts) + _mean(within, inside, attention)
        scores = (self.mention(hidden + self.mention_width(self.width(widths))) + self.width_prior(widths))[
            :, 0
        ]

        places, kept = self._prune(scores.detach().cpu().numpy(), segments, candidates, needed)
        rows = to_device(kept, tokens.device)
        firsts = pick(firsts, rows)
        parts = [
            pick(tokens, firsts),
            pick(tokens, pick(lasts, rows)),
            _mean(tokens, pick(inside, rows), pick(attention, rows)),
            self.width(pick(widths, rows)),
        ]
        vectors = self.reduce(torch.cat(parts, dim=1))
        nothing = vectors.new_zeros(len(kept))
        priors = nothing if self.settings.supervises_mentions else pick(scores, rows)
        readings = vectors[:, :0] if self.reading is None else self.reading(vectors) + priors[:, None]
        anaphoricity = nothing
        if self.anaphoricity is not None:
            context = _context(tokens, firsts, to_device(openings.repeat(sizes)[kept], tokens.device))
            anaphoricity = self.anaphoricity(torch.cat([vectors, context], dim=1))[:, 0]
        return KeptSpans(
            places, SpanStates(vectors, priors, after_none(readings), anaphoricity), candidates, scores
        )

    def _candidates(self, segment: Segment, needed: Collection[Place]) -> tuple[Integers, Integers]:
        """A network that labels no spans proposes none."""
        firsts, lasts = segment.spans(0 if self.reading is None else self.settings.span_width)
        extra = np.array([first * segment.end + last for first, last in needed], dtype=np.int64)
        return np.divmod(np.union1d(firsts * segment.end + lasts, extra), segment.end)

    def _prune(
        self,
        scores: np.ndarray,
        segments: Sequence[Segment],
        candidates: Sequence[tuple[Integers, Integers]],
        needed: Sequence[Collection[Place]],
    ) -> tuple[list[list[Place]], list[int]]:
        """The places that each segment keeps, and their numbers among all candidates."""
        least = LEAST_LOGIT if self.settings.supervises_mentions else -math.inf
        places, numbers, done = [], [], 0
        for segment, (firsts, lasts), wanted in zip(segments, candidates, needed, strict=True):
            own = scores[done : done + len(firsts)]
            order = np.argsort(-own, kind="stable")[: (own > least).sum()]
            ranked = list(zip(firsts[order].tolist(), lasts[order].tolist(), strict=True))
            kept = sorted(
                {*keep_uncrossed(ranked, math.ceil(self.settings.span_ratio * len(segment))), *wanted}
            )
            keys = [first * segment.end + last for first, last in kept]
            places.append(kept)
            numbers += (done + (firsts * segment.end + lasts).searchsorted(keys)).tolist()
            done += len(firsts)
        return places, numbers


def keep_uncrossed(ranked: Sequence[Place], limit: int) -> list[Place]:
    """Take spans in order, up to a limit, skipping any that overlaps a taken one without nesting."""
    kept: list[Place] = []
    furthest_last: dict[int, int] = {}
    earliest_first: dict[int, int] = {}
    for first, last in ranked:
        if len(kept) == limit:
            break
        for position in range(first, last):
            if furthest_last.get(position + 1, last) > last or earliest_first.get(position, first) < first:
                break
        else:
            kept.append((first, last))
            furthest_last[first] = max(last, furthest_last.get(first, last))
            earliest_first[last] = min(first, earliest_first.get(last, first))
    return kept


def _mean(values: Tensor, rows: Tensor, weights: Tensor) -> Tensor:
    return nn.functional.embedding_bag(rows, values.contiguous(), per_sample_weights=weights, mode="sum")


def _context(tokens: Tensor, firsts: Tensor, openings: Tensor) -> Tensor:
    """The mean of the subwords that lead up to each span, within its segment."""
    rows = firsts[:, None] - torch.arange(CONTEXT_SUBWORDS, device=tokens.device)
    present = (rows >= openings[:, None]).float()
    return _mean(tokens, rows.clamp(min=0), present / present.sum(1, keepdim=True))
