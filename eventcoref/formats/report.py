"""Counts of what had to be repaired or dropped while reading."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Report:
    """Prints as one line, such as "spans moved to fit their text: 3". It is false while it is empty."""

    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def add(self, what: str, count: int = 1) -> None:
        """Count something. `what` is a plural phrase that says what happened to it."""
        if count:
            self.counts[what] += count

    def note(self, remark: str) -> None:
        """Say something once."""
        if remark not in self.notes:
            self.notes.append(remark)

    def extend(self, other: "Report") -> None:
        self.counts.update(other.counts)
        for remark in other.notes:
            self.note(remark)

    def __bool__(self) -> bool:
        return bool(self.counts or self.notes)

    def __str__(self) -> str:
        return "; ".join([*(f"{what}: {count:,}" for what, count in self.counts.items()), *self.notes])
