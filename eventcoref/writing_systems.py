"""Check a stated language against the characters of the text."""

import re

_HAN = re.compile("[\u3400-\u9fff]")
_LATIN = re.compile("[A-Za-zＡ-Ｚａ-ｚ]")
_SAMPLE = 5000
_CLEAR_MAJORITY = 20


def script_contradicts(text: str, language: str) -> bool:
    """Whether a text said to be in "zh" or "en" is plainly in the other's script."""
    sample = text[:_SAMPLE]
    # Chinese quotes English at length, in many more letters than it needs itself; the reverse is rare.
    if not _HAN.search(sample):
        return language == "zh" and len(_LATIN.findall(sample)) >= _CLEAR_MAJORITY
    if language == "zh":
        return False
    han = len(_HAN.findall(sample))
    return han >= _CLEAR_MAJORITY and han > len(_LATIN.findall(sample))
