"""Score a system's files against a key's."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from os import PathLike
from pathlib import Path

from eventcoref import formats
from eventcoref.document import Document
from eventcoref.errors import InputError
from eventcoref.formats.excerpts import Excerpt, excerpts
from eventcoref.parallel import ordered_map
from eventcoref.scoring import Scores, Scoring, score
from eventcoref.scoring.scorer import Survey, survey

LARGE_BYTES = 2_000_000  # a smaller key is read whole
BYTES_A_JOB = 15_000_000  # of the key; a worker would take longer to start than to score less
DOCUMENTS_A_PART = 50


def score_files(
    key: str | PathLike[str],
    response: str | PathLike[str],
    scoring: str | Scoring = "kbp",
    *,
    options: formats.ReadOptions | None = None,
    report: formats.Report | None = None,
    jobs: int = 1,
) -> Scores:
    """Score the labels in one file or folder against those in another, in any formats."""
    options = replace(options or formats.ReadOptions(), needs_text=False)
    report = formats.Report() if report is None else report
    if scores := _score_in_parts(Path(key), Path(response), scoring, options, report, jobs):
        return scores
    with _without_collections():
        return _score(_labelled(key, options, report), _labelled(response, options, report), scoring)


def _score_in_parts(
    key: Path,
    response: Path,
    scoring: str | Scoring,
    options: formats.ReadOptions,
    report: formats.Report,
    jobs: int,
) -> Scores | None:
    """Stream two large files of JSON lines that have the same documents in the same order.

    None for any other input, a faulty one included: only reading it whole can pair it or word the error.
    """
    if not (key.is_file() and response.is_file()) or (size := key.stat().st_size) < LARGE_BYTES:
        return None
    pairs = zip_longest(*(excerpts(path, DOCUMENTS_A_PART, options) for path in (key, response)))
    jobs = min(jobs, size // BYTES_A_JOB)
    parts, surveys, repairs = [], set(), formats.Report()
    try:
        for scores, surveyed, repaired in ordered_map(partial(_score_part, scoring), pairs, jobs=jobs):
            parts.append(scores)
            surveys.add(surveyed)
            repairs.extend(repaired)
            if len(surveys) > 1:  # the parts were scored by different rules
                return None
    except InputError:
        return None
    report.extend(repairs)
    return Scores.join(parts)


def _score_part(
    scoring: str | Scoring, pair: tuple[Excerpt | None, Excerpt | None]
) -> tuple[Scores, Survey, formats.Report]:
    report = formats.Report()
    with _without_collections():
        keys, responses = (excerpt.documents(report) if excerpt else [] for excerpt in pair)
        if [key.id for key in keys] != [response.id for response in responses]:
            raise InputError("the response has other documents than the key, or another order")
        if not any(response.layers for response in responses):
            raise InputError("the response has no labels here")
        result = _score(keys, responses, scoring), survey(keys, responses), report
        del keys, responses  # before the collector is back
    return result


def _score(keys: list[Document], responses: list[Document], scoring: str | Scoring) -> Scores:
    if all(document.fields.get("format") == "conll" for document in (*keys, *responses)):
        from eventcoref.formats.conll import by_token

        keys, responses = list(map(by_token, keys)), list(map(by_token, responses))
    return score(keys, responses, scoring)


def _labelled(
    path: str | PathLike[str], options: formats.ReadOptions, report: formats.Report
) -> list[Document]:
    documents = [doc for file in formats.find_inputs([path]) for doc in formats.read(file, options, report)]
    if not any(document.layers for document in documents):
        raise InputError(f"{path}: holds no labels to score; give JSON, APF, CoNLL or TBF files")
    return documents


@contextmanager
def _without_collections() -> Iterator[None]:
    """Documents hold no cycles, so the garbage collector would only walk them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
