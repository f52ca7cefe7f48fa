"""Features as named templates that yield integer keys for a whole batch.

A column holds one code for each item. A template such as "word[-1] tag" names the columns, or atoms, whose
values together make one feature. Stored models depend on the arithmetic here: it must never change.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from hashlib import blake2b
from itertools import chain
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

# One code an item, or for a bag of values one row a slot, padded with ABSENT.
Column = NDArray[np.int64]
# One row a feature and one column an item; 0 stands for no feature.
Keys = NDArray[np.uint64]
Columns = Callable[[str], NDArray[Any]]

ABSENT = -1  # a template with an absent atom yields no feature
_BLOCK = 1024  # items at a time, so that the intermediate arrays stay in the processor's cache

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """A bounded cache whose hits cost one dict look-up, for use with `map`."""

    def __init__(self, compute: Callable[[Key], Value], limit: int = 100_000) -> None:
        self._compute, self._limit = compute, limit

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self._compute(key)
        return value


def _code(value: Hashable) -> int:
    if isinstance(value, str):
        data = value.encode("utf-8", "surrogatepass")
    elif value is None:
        return ABSENT
    elif isinstance(value, tuple):
        data = b"\xff" + repr([code(part) for part in value]).encode()
    elif isinstance(value, Integral | np.bool_):
        return int(value)
    else:
        raise TypeError(f"a feature's value cannot be a {type(value).__name__}")
    return int.from_bytes(blake2b(data, digest_size=8).digest()) >> 1


code: Callable[[Hashable], int] = Memo(_code).__getitem__
EDGE = code("<edge>")  # what lies beyond a sentence


def encode(values: Iterable[Hashable]) -> Column:
    """The column of strings, whole numbers or tuples of them. None is absent."""
    return np.fromiter(map(code, values), np.int64)


def encode_bags(bags: Sequence[Sequence[Hashable]]) -> Column:
    """The column of items that each have any number of values."""
    sizes = np.fromiter(map(len, bags), np.int64, len(bags))
    column = np.full((len(bags), sizes.max(initial=0)), ABSENT)
    column[np.arange(column.shape[1]) < sizes[:, None]] = encode(chain.from_iterable(bags))
    return column.T


def scramble(codes: NDArray[Any], salt: int | Keys = 0) -> Keys:
    """Spread codes over the odd 64-bit numbers, so that products of them rarely collide."""
    mixed: NDArray[Any] = codes.astype(np.uint64) + salt
    mixed *= 0xBF58476D1CE4E5B9
    mixed ^= mixed >> 31
    mixed *= 0x94D049BB133111EB
    mixed ^= mixed >> 29
    mixed |= 1
    return mixed


class Templates:
    """A list of templates, compiled. Each is atom names between spaces, of which one may be a bag."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)
        self.atoms = list(dict.fromkeys(atom for name in self.names for atom in name.split()))
        self._plans: dict[tuple[int, ...], tuple[Keys, NDArray[np.intp], list[tuple[str, int]]]] = {}

    def blocks(self, columns: Columns) -> Iterator[Keys]:
        """The keys of every item, a block of items at a time."""
        values = list(map(columns, self.atoms))
        salts, factors, _ = self._plan(values)
        size = values[0].shape[-1]
        for start in range(0, max(size, 1), _BLOCK):
            block = values if size <= _BLOCK else [column[..., start : start + _BLOCK] for column in values]
            codes = np.concatenate(block, axis=None, dtype=np.int64).reshape(len(salts), block[0].shape[-1])
            atoms = np.ones((len(codes) + 1, codes.shape[1]), np.uint64)
            np.multiply(scramble(codes, salts), codes != ABSENT, out=atoms[:-1])
            keys = atoms[factors[0]]
            for rows in factors[1:]:
                keys *= atoms[rows]
            yield keys

    def keys(self, columns: Columns) -> Keys:
        return np.concatenate(list(self.blocks(columns)), axis=1)

    def rows(self, columns: Columns) -> list[tuple[str, int]]:
        """The template, and the slot of its bag, behind each row of `keys`."""
        return self._plan(list(map(columns, self.atoms)))[2]

    def _plan(self, values: list[NDArray[Any]]) -> tuple[Keys, NDArray[np.intp], list[tuple[str, int]]]:
        slots = tuple([len(column) if column.ndim > 1 else 1 for column in values])
        plan = self._plans.get(slots)  # read once: another thread may clear the cache
        if plan is None:
            if len(self._plans) > 1000:
                self._plans.clear()
            size = dict(zip(self.atoms, slots, strict=True))
            first = dict(zip(self.atoms, np.cumsum([0, *slots]).tolist(), strict=False))
            arity = max(len(name.split()) for name in self.names)
            rows, factors = [], []
            for name in self.names:
                atoms = name.split()
                for slot in range(next((size[atom] for atom in atoms if size[atom] != 1), 1)):
                    rows.append((name, slot))
                    own = [first[atom] + (slot if size[atom] > 1 else 0) for atom in atoms]
                    factors.append(own + [-1] * (arity - len(own)))  # the last row of atoms is all ones
            salts = np.repeat(encode(self.atoms), slots).astype(np.uint64)[:, None]
            plan = self._plans[slots] = salts, np.array(factors, np.intp).reshape(-1, arity).T, rows
        return plan


@cache
def split_atom(atom: str) -> tuple[str, int]:
    """Read "word[-1]" as the column "word" at offset -1."""
    name, _, offset = atom.partition("[")
    return name, int(offset[:-1]) if offset else 0


def sequence_columns(columns: Columns, sequences: NDArray[np.int64]) -> Columns:
    """Let atoms such as "word[-1]" read a neighbour. `sequences` says which sequence each item is in."""
    neighbours: dict[int, tuple[NDArray[np.intp], NDArray[np.intp]]] = {}
    found: dict[str, NDArray[Any]] = {}

    def shifted(atom: str) -> NDArray[Any]:
        name, offset = split_atom(atom)
        if not offset:
            return columns(name)
        if offset not in neighbours:
            items = np.arange(offset, len(sequences) + offset)
            outside = (items < 0) | (items >= len(items)) | (sequences.take(items, mode="clip") != sequences)
            neighbours[offset] = items, outside.nonzero()[0]
        if atom not in found:
            items, outside = neighbours[offset]
            found[atom] = columns(name).astype(np.int64, copy=False).take(items, mode="clip")
            found[atom][outside] = EDGE
        return found[atom]

    return shifted


def join_keys(parts: Sequence[Keys]) -> Keys:
    """Put the items of several batches side by side, although their bags differ in size."""
    height = max(len(keys) for keys in parts)
    return np.concatenate([np.pad(keys, ((0, height - len(keys)), (0, 0))) for keys in parts], axis=1)
