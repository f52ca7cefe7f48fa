"""Analysers by name."""

from functools import cache

from eventcoref.errors import UsageError
from eventcoref.language.analysis import Analyzer

ANALYZERS = ("builtin", "stanza")


@cache
def load_analyzer(name: str, language: str) -> Analyzer:
    """The analyser of a language, loaded once in a process."""
    if name not in ANALYZERS:
        raise UsageError(f"there is no analyser '{name}'; choose from {', '.join(ANALYZERS)}")
    if name == "stanza":
        from eventcoref.language.stanza import StanzaAnalyzer

        return StanzaAnalyzer(language)
    if language == "zh":
        from eventcoref.language.chinese import ChineseAnalyzer

        return ChineseAnalyzer()
    from eventcoref.language.english import EnglishAnalyzer

    return EnglishAnalyzer()
