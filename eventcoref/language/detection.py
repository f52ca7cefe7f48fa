"""Tell Chinese from English, and both from other languages, by a sample of the text."""

import re

from eventcoref.document import LANGUAGES, Document
from eventcoref.errors import LanguageError
from eventcoref.language.characters import code_points, fold, text_of
from eventcoref.language.lexicon import english_lexicon

NAMES = {"zh": "Chinese", "en": "English"}
WINDOW = 200  # a sample is three such stretches

_LETTER = re.compile(r"[^\W\d_]")
_HAN = re.compile(r"[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+")
_KANA = re.compile(r"[\u3041-\u3096\u30a1-\u30fa\uff66-\uff9d]+")
_LATIN = re.compile(r"[A-Za-z\xc0-\u024f\u1e00-\u1eff]+")
_OTHER_SCRIPTS = re.compile(r"[\u0370-\u1dff\u1f00-\u1fff\ua000-\ud7a3\ufb1d-\ufdff\ufe70-\ufefc]+")
_ADDRESS = re.compile(r"https?://[!-~]*")
_WORD_BREAKS = str.maketrans(dict.fromkeys(',;:!?"()', " "))


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Common words of English that no neighbouring language shares, and the reverse.
_ENGLISH = _words(
    """the and that with from this his they their have has been were said says which who would after are not
    but it its she you by for to of at be about when there what than into over out up our how why will"""
)
_FOREIGN = _words(
    """le les un une des du et est dans pour sur qui que au aux avec été ont il elle à ce cette pas sont par
    der das und ist nicht ein eine einen einem einer mit von den dem im auf für sich wurde wurden zu bei nach
    am hat die el la los las una y en por con para del se fue ha su sus de lo como más es
    um uma os não foi em da dos ao na pelo pela di che è della nel gli sono stato alla ed ieri
    het een van op niet zijn werd voor te bij heeft och att är på som av det til og ikke har
    yang dan dengan untuk dari ini itu pada tidak ke oleh telah seorang akan dalam
    w z się nie jest że przez je ve bir bu için ile și în cu pe fost và của là các đã trong một người
    ja oli että ei az és hogy egy ya wa kwa katika ang ng mga sa"""
)
# These also stand in the names that English text has.
_PARTICLES = _words("de del der den di da dos du la las le los el van von y en ed w z die des")


def detect_language(document: Document) -> str:
    """The document's language, "zh" or "en". Text without letters counts as English."""
    return _language(document) or "en"


def require_language(document: Document, language: str) -> None:
    """Raise `LanguageError` unless a model of this language can read the document."""
    found = _language(document)
    if found not in (None, language):
        raise LanguageError(
            f"{document.name}: is in {NAMES[found]}, but the model reads {NAMES[language]}; "
            f"use a model for {NAMES[found]}, such as '{found}'"
        )


def _language(document: Document) -> str | None:
    found = document.language or _guess(_sample(document))
    if found is not None and found not in LANGUAGES:
        raise LanguageError(
            f"{document.name}: is in neither Chinese nor English, the languages that eventcoref reads; "
            "if it is in one of them after all, state its language (--lang)"
        )
    return found


def _sample(document: Document) -> str:
    text = document.text
    if document.prose is not None:
        text = "\n".join(text[start:end] for start, end in document.prose)
    first = _LETTER.search(text)
    if first is None:
        return ""
    start, step = first.start(), max(WINDOW, (len(text) - first.start()) // 3)
    sample = "".join(text[left : left + WINDOW] for left in range(start, start + 3 * step, step))
    return sample if sample.isascii() else text_of(fold(code_points(sample), "en"))


def _guess(sample: str) -> str | None:
    """One of "zh", "en" and "other"; None for text without letters."""
    if not sample:
        return None
    words = sample.translate(_WORD_BREAKS).replace(". ", " ").rstrip(".").split()
    english = sum(word.lower() in _ENGLISH for word in words)
    if not sample.isascii():
        han, kana, other = (len("".join(run.findall(sample))) for run in (_HAN, _KANA, _OTHER_SCRIPTS))
        latin = _LATIN.findall(_ADDRESS.sub("", sample))
        if other > 2 * han + sum(map(len, latin)):
            return "other"
        # Names in Latin letters say little about the language around them; lower-case words say more.
        lower = sum(word.isascii() and word.isalpha() and word.islower() for word in words)
        if han + kana > min(3 * max(english, lower), 2 * len(latin)) and 5 * (han + kana) >= len(latin):
            return "other" if 4 * kana > han + 4 or not han else "zh"
    return "other" if _is_foreign(words, english) else "en"


def _is_foreign(words: list[str], english: int) -> bool:
    """Whether text in Latin letters is not English."""
    if 8 * english >= len(words):
        return False
    found = [word for word in map(str.lower, words) if word in _FOREIGN]
    kinds = set(found)
    if len(kinds) >= 3 and not kinds <= _PARTICLES and len(found) > max(2 * english, len(words) / 12):
        return True
    # Where names have capitals, the other words are English unless the text is not.
    common = {word for word in words if len(word) > 3 and word.islower() and word.isalpha()} - _ENGLISH
    if len(common) < 4 or not any(word.istitle() for word in words) or 20 * english > len(words):
        return False
    known = sum(bool(english_lexicon().readings(word)) for word in common)
    return 5 * known < len(common)
