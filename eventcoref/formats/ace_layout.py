"""The LDC's folders for ACE 2005, and the lists that divide its documents."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eventcoref.formats.corpus import Corpus

LANGUAGE_FOLDERS = {"zh": "zh", "chinese": "zh", "cmn": "zh", "en": "en", "english": "en", "eng": "en"}
_OTHER_LANGUAGES = {"arabic", "spa"}
_STAGES = ("timex2norm", "adj", "fp1", "fp2")  # the most finished first; only English has timex2norm
_ENGLISH_SPLITS = {"train": "train", "dev": "dev-28", "test": "test"}
_CHINESE_FOLDS = 5
_IDS_NAMED = 10


def wanted_folders(parent: Path, names: list[str], language: str | None) -> list[str]:
    """Of a folder's subfolders, those that hold its documents, each once and in the right language."""
    lowered = {name.lower(): name for name in names}
    if stages := [lowered[stage] for stage in _STAGES if stage in lowered]:
        return [name for name in names if name == stages[0] or name.lower() not in _STAGES]
    if "data" in lowered and lowered.keys() & {"dtd", "dtds"}:
        return [lowered["data"]]
    if not lowered.keys() & LANGUAGE_FOLDERS.keys():
        return names
    unwanted = _OTHER_LANGUAGES | {
        name for name, code in LANGUAGE_FOLDERS.items() if code != (language or code)
    }
    if "inline" in lowered and any((parent / lowered["inline"] / name).is_dir() for name in names):
        unwanted.add("inline")  # the same documents again, in the form in which they were labelled
    return [name for name in names if name.lower() not in unwanted]


def arrange(corpus: "Corpus") -> None:
    """Divide ACE's documents as the papers do. Ids that aren't on the lists change nothing."""
    by_id = {document.id: document for document in corpus.documents}
    english = {split: _listed("en", name) for split, name in _ENGLISH_SPLITS.items()}
    chinese = [_listed("zh", f"fold{number}") for number in range(_CHINESE_FOLDS)]
    is_english, is_chinese = (
        any(id in by_id for ids in lists for id in ids) for lists in (english.values(), chinese)
    )
    if is_english == is_chinese:
        return
    lists = list(english.values()) if is_english else chinese
    parts = [[by_id[id] for id in ids if id in by_id] for ids in lists]
    listed = {id for ids in lists for id in ids}
    if missing := sorted(listed - by_id.keys()):
        more = f" and {len(missing) - _IDS_NAMED} more" if len(missing) > _IDS_NAMED else ""
        corpus.report.note(
            f"missing from the ACE 2005 lists' documents: {', '.join(missing[:_IDS_NAMED])}{more}"
        )
    corpus.name, corpus.missing = "ace2005", missing
    if is_english:
        corpus.splits = {split: part for split, part in zip(english, parts, strict=True) if part}
        listed.update(_listed("en", "dev-30"))  # two more, which the usual split leaves out
    elif all(parts):
        corpus.folds = parts
    if others := [document for document in corpus.documents if document.id not in listed]:
        corpus.report.add("documents outside the ACE 2005 lists, used for training only", len(others))
        if is_english:
            corpus.splits.setdefault("train", []).extend(others)


def _listed(language: str, name: str) -> list[str]:
    from importlib.resources import files

    return (
        (files("eventcoref.corpora") / "splits" / f"ace2005-{language}" / f"{name}.txt")
        .read_text("ascii")
        .split()
    )
