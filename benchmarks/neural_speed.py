"""How fast the neural models resolve on a processor, against a plain forward pass of their encoder.

    EVENTCOREF_CORPORA=... python -m benchmarks.neural_speed [MODEL...] [--precision int8 fp32] [--split dev]

Each precision runs in a process of its own, on one thread and without a GPU. Times are CPU times.
"""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from benchmarks.measuring import run
from eventcoref import formats
from eventcoref.backends import load_model
from eventcoref.display.cells import table
from eventcoref.document import Document
from eventcoref.learning.bundle import find_bundle, read_manifest
from eventcoref.scoring import score

PLAIN = "plain"
Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    started = time.process_time()
    return work(), time.process_time() - started


def plain_pass(model: str, documents: list[Document]) -> dict[str, float]:
    """The whole encoder in fp32 over the same segments, one at a time and so without padding."""
    import torch

    from eventcoref.neural.encoder import fetch_encoder
    from eventcoref.neural.subwords import Splitter

    manifest = read_manifest(find_bundle(model))
    encoder = fetch_encoder(manifest.settings["encoder"]["name"])
    split = Splitter(encoder.tokenizer, manifest.language, manifest.settings["model"]["segment_length"])
    opening, closing = encoder.tokenizer.cls_token_id, encoder.tokenizer.sep_token_id
    segments = [segment for document in documents for segment in split(document).segments()]
    inputs = [torch.tensor([[opening, *s.ids.tolist(), closing]]) for s in segments]
    with torch.inference_mode():
        encoder.model(inputs[0])
        return {"seconds": timed(lambda: [encoder.model(ids) and None for ids in inputs])[1]}


def resolving(model: str, documents: list[Document]) -> dict[str, float]:
    """Everything from raw text to chains."""
    resolver = load_model(model)
    resolver(documents[0])
    found, seconds = timed(lambda: list(resolver.pipe(documents)))
    return {"seconds": seconds, "avg_f": score(documents, found).avg_f}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", nargs="*", default=["zh-neural", "en-neural"], metavar="MODEL")
    parser.add_argument("--precision", nargs="+", default=["int8", "fp32"], choices=["int8", "bf16", "fp32"])
    parser.add_argument("--split", default="test", choices=["dev", "test"], help="of opennews")
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if "EVENTCOREF_CORPORA" not in os.environ:
        sys.exit("set EVENTCOREF_CORPORA to the folder of outside corpora")
    rows = []
    for model in args.models:
        language = read_manifest(find_bundle(model)).language
        documents = formats.read_corpus(
            [Path(os.environ["EVENTCOREF_CORPORA"], "opennews", language, args.split)]
        ).documents
        if args.measure:
            print(json.dumps((plain_pass if args.measure == PLAIN else resolving)(model, documents)))
            return
        characters = sum(end - start for d in documents for start, end in d.prose or [(0, len(d.text))])
        for name in (PLAIN, *args.precision):
            os.environ.update(CUDA_VISIBLE_DEVICES="", EVENTCOREF_PRECISION=name)
            child = run(sys.executable, "-m", __spec__.name, model, "--split", args.split, "--measure", name)
            found = json.loads(child.output)
            if name == PLAIN:
                plain_seconds = found["seconds"]
            speed = f"{characters / found['seconds']:,.0f}", f"{plain_seconds / found['seconds']:.2f}"
            quality = f"{found['avg_f']:.1f}" if "avg_f" in found else ""
            rows.append([model, name, *speed, quality, f"{child.megabytes:,.0f}"])
    print(table(["model", "arithmetic", "characters/s", "times plain", "AVG-F", "peak MB"], rows))


if __name__ == "__main__":
    main()
