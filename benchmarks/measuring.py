"""Run a process and measure it, and supply the news that it runs on."""

import json
import os
import random
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import eventcoref

# Real news that no score is reserved for, in the folder of outside corpora.
NEWS = {
    "zh": ("opennews/zh", "unlabelled/pool/zh"),
    "en": ("opennews/en", "unlabelled/pool/en", "casie/data/annotation"),
}
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# A process starts with its parent's peak memory as its own, so a small one starts and measures each.
LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - started, usage.ru_maxrss, file=sys.stderr)
sys.exit(bool(status))
"""


@dataclass(frozen=True)
class Run:
    seconds: float  # by the clock, from the process's start to its end
    megabytes: float  # the peak resident memory of its largest process
    output: str


@dataclass(frozen=True)
class Probe:
    """The part of a run that `probes.py` timed, with loading left out."""

    seconds: float
    characters: int
    checksum: int
    run: Run

    @property
    def rate(self) -> float:
        return self.characters / self.seconds


def run(*words: object, one_thread: bool = True) -> Run:
    environment = os.environ | (ONE_THREAD if one_thread else {})
    call = [sys.executable, "-S", "-c", LAUNCHER, *map(str, words)]
    result = subprocess.run(call, env=environment, capture_output=True, encoding="utf-8")
    if result.returncode:
        sys.exit(f"{' '.join(call[4:])} failed:\n{result.stderr}")
    seconds, peak = map(float, result.stderr.split()[-2:])
    return Run(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6, result.stdout)


def command(*words: object, one_thread: bool = True) -> Run:
    return run(sys.executable, "-m", "eventcoref", *words, one_thread=one_thread)


def probe(
    name: str, model: str, texts: Path, *, python: str = sys.executable, one_thread: bool = True
) -> Probe:
    whole = run(python, Path(__file__).with_name("probes.py"), name, model, texts, one_thread=one_thread)
    return Probe(**json.loads(whole.output), run=whole)


def news(corpora: Path, language: str) -> list[str]:
    """Every text once, shuffled, so that any slice is a fair sample."""
    documents = eventcoref.read([corpora / folder for folder in NEWS[language]])
    texts = list(dict.fromkeys(map(_prose, documents)))
    random.Random(0).shuffle(texts)
    return texts


def save(path: Path, texts: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as stream:
        stream.writelines(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)
    return path


def _prose(document: eventcoref.Document) -> str:
    spans = document.prose or [(0, len(document.text))]
    return "\n\n".join(document.text[start:end].strip() for start, end in spans)
