"""Time eventcoref on real news, beside spaCy's small pipelines. docs/scaling.md gives the method.

EVENTCOREF_CORPORA=FOLDER SPACY_PYTHON=PYTHON python -m benchmarks.speed [SECTION...]
"""

import argparse
import filecmp
import os
import platform
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path

import eventcoref
from benchmarks.measuring import Run, command, news, probe, run, save
from eventcoref.archive.rendering import SUFFIXES
from eventcoref.document import LANGUAGES
from eventcoref.parallel import cores

SPACY_MODELS = {"zh": "zh_core_web_sm", "en": "en_core_web_sm"}
SPACY_STEP = 4  # spaCy reads every fourth text, which keeps the run short
NEURAL_STEP = 20
LENGTHS = (35_000, 350_000)


@dataclass(frozen=True)
class Row:
    what: str
    result: str
    goal: str = ""
    run: Run | None = None

    def __str__(self) -> str:
        memory = f"{self.run.megabytes:,.0f} MB" if self.run else ""
        return f"| {self.what} | {self.result} | {self.goal} | {memory} |"


@dataclass
class Bench:
    corpora: Path
    scratch: Path
    spacy: str | None
    share: float

    @cached_property
    def texts(self) -> dict[str, list[str]]:
        every = {language: news(self.corpora, language) for language in LANGUAGES}
        return {language: texts[: max(8, self.part(len(texts)))] for language, texts in every.items()}

    def part(self, number: int) -> int:
        return max(1, round(number * self.share))

    def file(self, texts: list[str]) -> Path:
        return save(self.scratch / "texts.jsonl", texts)

    def article(self, language: str) -> str:
        """The one of median length."""
        return sorted(self.texts[language], key=len)[len(self.texts[language]) // 2]

    def long_text(self, language: str, length: int) -> str:
        return "\n\n".join(self.texts[language])[-self.part(length) :]

    def resolve(self, path: Path, *words: object, out: str = "out.jsonl", one_thread: bool = True) -> Run:
        return command("resolve", path, "-o", self.scratch / out, *words, one_thread=one_thread)


def throughput(bench: Bench) -> Iterator[Row]:
    """Raw text to JSON on one core. The command's time includes starting up; Python's and spaCy's don't."""
    for language, texts in bench.texts.items():
        characters, yardstick = sum(map(len, texts)), None
        if bench.spacy:
            spacy = probe(
                "spacy", SPACY_MODELS[language], bench.file(texts[::SPACY_STEP]), python=bench.spacy
            )
            yardstick = spacy.rate
            yield Row(f"{language}: spaCy's {SPACY_MODELS[language]}", _rate(spacy.rate), run=spacy.run)
        whole = bench.resolve(bench.file(texts))
        what = f"{language}: the command, {len(texts):,} articles, {characters:,} characters"
        yield Row(what, _rate(characters / whole.seconds, yardstick), "5 × spaCy; 400 MB", whole)
        python = probe("batch", language, bench.file(texts))
        yield Row(f"{language}: Python, the same", _rate(python.rate, yardstick), "5 × spaCy", python.run)
        yield Row(
            f"{language}: a million such articles",
            f"{whole.seconds / len(texts) * 1e6 / 3600:.1f} core-hours",
        )


def start(bench: Bench) -> Iterator[Row]:
    """From a new process to the result for one article: the median of five."""
    yield Row("--help", _time(_median(lambda: command("--help"))), "0.2 s")
    for language, goal in (("zh", "1.2 s"), ("en", "1 s")):
        article = bench.file([bench.article(language)])
        cold = _median(command, "resolve", article)
        yield Row(f"{language}: one article, the command", _time(cold), goal, cold)
        cold = _median(lambda *words: probe("batch", *words).run, language, article)
        yield Row(f"{language}: one article, Python", _time(cold), goal, cold)
        if bench.spacy:
            cold = probe("spacy", SPACY_MODELS[language], article, python=bench.spacy).run
            yield Row(f"{language}: one article, spaCy (once)", _time(cold), run=cold)


def jobs(bench: Bench) -> Iterator[Row]:
    """Both languages in one file. Memory should not grow from a quarter of it to the whole."""
    texts = [text for texts in bench.texts.values() for text in texts]
    random.Random(0).shuffle(texts)
    quarter = bench.resolve(bench.file(texts[::4]))
    yield Row("both languages, a quarter of the articles", _time(quarter), "400 MB", quarter)
    one = bench.resolve(bench.file(texts), out="one.jsonl")
    yield Row(f"both languages, {len(texts):,} articles", _time(one), "400 MB", one)
    two = bench.resolve(bench.file(texts), "--jobs", 2, out="two.jsonl")
    same = _sameness(filecmp.cmp(bench.scratch / "one.jsonl", bench.scratch / "two.jsonl", shallow=False))
    yield Row("the same with --jobs 2", f"{one.seconds / two.seconds:.2f} × as fast, {same}", "1.8 ×", two)


def calls(bench: Bench) -> Iterator[Row]:
    """100 single calls against one batch."""
    for language, texts in bench.texts.items():
        single, batch = (probe(name, language, bench.file(texts[:101])) for name in ("single", "batch"))
        result = (
            f"{single.seconds / batch.seconds:.2f} × the time, {_sameness(single.checksum == batch.checksum)}"
        )
        yield Row(
            f"{language}: {len(texts[1:101])} single calls against one batch", result, "2 ×", single.run
        )


def length(bench: Bench) -> Iterator[Row]:
    """One very long document against a tenth of it."""
    for language in LANGUAGES:
        pairs = [[bench.article(language), bench.long_text(language, size)] for size in LENGTHS]
        short, long = (probe("batch", language, bench.file(pair)) for pair in pairs)
        what = f"{language}: one document of {long.characters:,} characters"
        yield Row(
            f"{what} against {short.characters:,}", f"{long.seconds / short.seconds:.1f} × the time", "12 ×"
        )
        whole = bench.resolve(bench.file(pairs[1][1:]))
        yield Row(f"{what}, the command", _time(whole), run=whole)


def formats(bench: Bench) -> Iterator[Row]:
    """Resolved articles converted to each format, and resolving with explanations. Start-up is included."""
    texts = [text for texts in bench.texts.values() for text in texts[:150]]
    for words in (["--explain"], []):
        resolved = bench.resolve(bench.file(texts), *words)
        yield Row(" ".join(["resolve", *words, f"on {len(texts)} articles"]), _time(resolved), run=resolved)
    for name in SUFFIXES:
        converted = command(
            "convert", bench.scratch / "out.jsonl", "--format", name, "-o", bench.scratch / name
        )
        yield Row(f"convert those to {name}", _time(converted), run=converted)


def scoring(bench: Bench) -> Iterator[Row]:
    """Every metric and component. No labelled corpus is this large, so documents repeat under new ids."""
    keys = list(eventcoref.read([bench.corpora / "opennews" / language / "dev" for language in LANGUAGES]))
    number, paths = bench.part(10_000), [bench.scratch / "key.jsonl", bench.scratch / "response.jsonl"]
    eventcoref.write(keys, paths[0])
    bench.resolve(paths[0], out=paths[1].name)
    sides = [
        [replace(doc, id=f"d{n}", source=None) for n, doc in enumerate(islice(cycle(documents), number))]
        for documents in (keys, list(eventcoref.read(paths[1])))
    ]
    started = time.perf_counter()
    eventcoref.score(*sides)
    yield Row(
        f"score {number:,} documents in memory, Python", f"{time.perf_counter() - started:.2f} s", "10 s"
    )
    for path, documents in zip(paths, sides, strict=True):
        eventcoref.write(documents, path)
    scored = command("score", *paths, "--json")
    yield Row("the same from JSON files, the command", _time(scored), "10 s", scored)


def training(bench: Bench) -> Iterator[Row]:
    """Chinese on opennews, on two cores."""
    for name, goal in (("train", "180 s"), ("crossval", "600 s")):
        words = ["--lang", "zh", "--corpus", bench.corpora / "opennews", "--jobs", 2]
        trained = command(name, *words, "--out", bench.scratch / name)
        yield Row(f"zh: {name} on opennews, two jobs", _time(trained), goal, trained)


def neural(bench: Bench) -> Iterator[Row]:
    """The bundled neural models on all cores. neural_speed.py compares them with a plain forward pass."""
    for language, texts in bench.texts.items():
        model, article = f"{language}-neural", bench.article(language)
        inputs = {"one article": [article], "a corpus": texts[::NEURAL_STEP]}
        inputs["one long document"] = [bench.long_text(language, LENGTHS[0])]
        bench.resolve(bench.file([article]), "--model", model, one_thread=False)  # fetches the encoder
        for what, sample in inputs.items():
            whole = bench.resolve(bench.file(sample), "--model", model, one_thread=False)
            size = f"{sum(map(len, sample)):,} characters"
            yield Row(f"{model}: {what}, {size}, the command", _time(whole), "2,000 MB", whole)
        python = probe("batch", model, bench.file([article, *texts[::NEURAL_STEP]]), one_thread=False)
        yield Row(f"{model}: a corpus, Python", _rate(python.rate), "2,000 MB", python.run)


def _median(measure: Callable[..., Run], *words: object) -> Run:
    return sorted((measure(*words) for _ in range(5)), key=lambda run: run.seconds)[2]


def _time(run: Run) -> str:
    return f"{run.seconds:.2f} s"


def _rate(rate: float, yardstick: float | None = None) -> str:
    return f"{rate:,.0f} characters/s" + (f", {rate / yardstick:.1f} × spaCy" if yardstick else "")


def _sameness(same: bool) -> str:
    return "same output" if same else "DIFFERENT OUTPUT"


QUICK = {section.__name__: section for section in (throughput, start, jobs, calls, length, formats, scoring)}
SECTIONS = QUICK | {"training": training, "neural": neural}


def main() -> None:
    parser = argparse.ArgumentParser(description="Time eventcoref, and print a table in Markdown.")
    parser.add_argument(
        "sections", nargs="*", help=f"of {', '.join(SECTIONS)} (default: all but the last two)"
    )
    parser.add_argument(
        "--share", type=float, default=1.0, help="of the text to use, for a trial (default: 1)"
    )
    args = parser.parse_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"{', '.join(sorted(unknown))}: no such section; choose from {', '.join(SECTIONS)}")
    corpora, spacy = Path(os.environ.get("EVENTCOREF_CORPORA", "")), os.environ.get("SPACY_PYTHON")
    if not (corpora / "opennews").is_dir():
        parser.error("set EVENTCOREF_CORPORA to the folder of outside corpora; see docs/scaling.md")
    if spacy:
        version = run(spacy, "-c", "from importlib.metadata import version; print(version('spacy'))").output
    else:
        version = "left out, as SPACY_PYTHON is not set"
    machine = f"{platform.machine()}, {cores()} cores, Python {platform.python_version()}"
    print(f"eventcoref {eventcoref.__version__}; {machine}; spaCy {version.strip()}\n")
    print("| measurement | result | goal | peak memory |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(corpora, Path(scratch), spacy, args.share)
        for name in args.sections or QUICK:
            for row in SECTIONS[name](bench):
                print(row, flush=True)


if __name__ == "__main__":
    try:
        main()
    except eventcoref.EventcorefError as error:
        sys.exit(str(error))
