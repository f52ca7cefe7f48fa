"""The choices that decide a score, and the signature that names them."""

from dataclasses import dataclass

from eventcoref.errors import UsageError
from eventcoref.version import VERSION

MATCHES = ("span", "span+subtype", "span+realis", "span+subtype+realis")


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """How chains are compared. The defaults are those of the KBP scorer."""

    name: str = "kbp"
    match: str = "span+subtype"  # what two event mentions must share to be the same one
    overlap: float = 1.0  # the Dice overlap that their spans need
    singletons: bool = True
    cai_strube: bool = False  # add and remove twinless mentions before B3 and CEAF, as scorers did in 2013
    subtypes: frozenset[str] | None = None  # score only these; None: all
    headline: str = "avg_f"  # the figure by which systems are compared

    def __post_init__(self) -> None:
        if self.match not in MATCHES:
            raise UsageError(f"{self.match!r} is no way to match mentions; choose from {', '.join(MATCHES)}")
        if not 0 < self.overlap <= 1:
            raise UsageError(f"the overlap is above 0 and at most 1, not {self.overlap}")

    @staticmethod
    def parse(scoring: "str | Scoring") -> "Scoring":
        if isinstance(scoring, Scoring):
            return scoring
        if scoring not in SCORINGS:
            raise UsageError(f"{scoring!r} is not a scoring; choose from {', '.join(SCORINGS)}")
        return SCORINGS[scoring]

    @property
    def signature(self) -> str:
        """Every setting that affects a score. Only scores with equal signatures are comparable."""
        parts = [
            self.name,
            f"match:{self.match}",
            f"singletons:{'kept' if self.singletons else 'removed'}",
            f"twinless:{'cai-strube' if self.cai_strube else 'as-given'}",
        ]
        if self.overlap < 1:
            parts.append(f"overlap:{self.overlap:g}")
        if self.subtypes is not None:
            parts.append(f"subtypes:{len(self.subtypes)}")
        return "|".join([*parts, f"version:{VERSION}"])


SCORINGS = {
    "kbp": Scoring(),
    "chen-ng": Scoring(name="chen-ng", match="span", singletons=False, cai_strube=True, headline="conll"),
}
