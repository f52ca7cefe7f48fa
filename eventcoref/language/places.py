"""A small gazetteer: the other names of a place, and what lies inside what."""

from pathlib import Path
from typing import Self

from eventcoref.language.resources import resource_folder

_SUFFIXES = ("特别行政区", "自治区", "省", "市", "州", "方", "人", "籍", "s", " city", " state", " province")


def bundled_places(language: str) -> Path:
    return resource_folder(language) / "places.tsv"


class Places:
    """Continents, countries, some provinces and states, and large cities. Case and dots do not count."""

    def __init__(self, canonical: dict[str, str], outer: dict[str, list[str]]) -> None:
        self._canonical, self._outer = canonical, outer

    @classmethod
    def load(cls, path: Path) -> Self:
        """A line has a name, the places around it and its other names, between tabs; | parts a list."""
        canonical: dict[str, str] = {}
        outer: dict[str, list[str]] = {}
        for line in path.read_text(encoding="utf-8").splitlines():
            if not line.startswith("#"):
                name, around, others = line.split("\t")
                # Where a name serves several places, it means the first, but may lie wherever any does.
                outer.setdefault(name, []).extend(around.split("|") if around else ())
                for known in filter(None, (name, *others.split("|"))):
                    canonical.setdefault(_key(known), name)
        return cls(canonical, outer)

    def canonical(self, name: str) -> str | None:
        """The usual name of the place that a name, abbreviation or demonym stands for, if it is known."""
        key = _key(name)
        if key in self._canonical:
            return self._canonical[key]
        stems = (key.removesuffix(suffix) for suffix in _SUFFIXES if key.endswith(suffix))
        return next(filter(None, map(self._canonical.get, stems)), None)

    def contains(self, outer: str, inner: str) -> bool:
        """Whether one known place lies inside another. No place lies inside itself."""
        name, inner_name = self.canonical(outer), self.canonical(inner)
        return name != inner_name and name in self._outer.get(inner_name or "", ())


def _key(name: str) -> str:
    return name.lower().replace(".", "").removeprefix("the ")
