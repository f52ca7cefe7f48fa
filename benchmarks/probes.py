"""Timings through Python. Each runs in a process of its own, so that no cache is warm, and prints JSON.

    python benchmarks/probes.py PROBE MODEL TEXTS.jsonl

The probe `spacy` runs under a Python that has spaCy and need not have eventcoref.
"""

import json
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path


def spacy_batch(model: str, warm_up: str, texts: list[str]) -> Iterable[str]:
    import spacy

    pipeline = spacy.load(model)
    pipeline(warm_up)
    return (str(len(document)) for document in pipeline.pipe(texts, batch_size=32))


def batch(model: str, warm_up: str, texts: list[str], *, singly: bool = False) -> Iterator[str]:
    import eventcoref
    from eventcoref.formats import WRITERS

    resolver, to_json = eventcoref.load(model), WRITERS["json"].render
    to_json(resolver(warm_up))
    return map(to_json, map(resolver, texts) if singly else resolver.pipe(texts))


def single_calls(model: str, warm_up: str, texts: list[str]) -> Iterator[str]:
    return batch(model, warm_up, texts, singly=True)


# Each loads its model and returns the work still to be done, which is what gets timed.
PROBES: dict[str, Callable[[str, str, list[str]], Iterable[str]]] = {
    "spacy": spacy_batch,
    "batch": batch,
    "single": single_calls,
}


def main(probe: str, model: str, path: str) -> None:
    with Path(path).open(encoding="utf-8") as lines:
        warm_up, *texts = (json.loads(line)["text"] for line in lines)
    work = PROBES[probe](model, warm_up, texts)
    started, checksum = time.perf_counter(), 0
    for output in work:
        checksum = zlib.crc32(output.encode(), checksum)
    seconds = time.perf_counter() - started
    print(json.dumps({"seconds": seconds, "characters": sum(map(len, texts)), "checksum": checksum}))


if __name__ == "__main__":
    main(*sys.argv[1:])
