"""The numbers that a phrase states, in digits, English words or Chinese numerals."""

import re

_DIGITS = r"[0-9]{1,15}(?:,[0-9]{3}){0,5}(?:\.[0-9]{1,9})?"

_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ENGLISH_VALUES = {word: value for value, word in enumerate(f"{_UNITS} {_TEENS}".split())}
_ENGLISH_VALUES |= {word: 10 * value for value, word in enumerate(_TENS.split(), start=2)}
_ENGLISH_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 1e3,
    "million": 1e6,
    "billion": 1e9,
    "trillion": 1e12,
}
_ENGLISH_PIECE = re.compile(rf"{_DIGITS}|[a-z]+|[^\s-]")

_CHINESE_VALUES = dict(zip("零一二三四五六七八九", range(10), strict=True)) | {"〇": 0, "两": 2}
_CHINESE_SCALES = {"十": 10, "百": 100, "千": 1e3, "万": 1e4, "亿": 1e8}
_CHINESE_NUMBER = re.compile(
    rf"(?:{_DIGITS}|[零〇一二两三四五六七八九十百千万亿几数]|[多余](?=[万亿])){{1,20}}"
)
_CHINESE_PIECE = re.compile(rf"{_DIGITS}|[^多余]")


def numbers_in(text: str, language: str) -> list[float]:
    """In text order. Vague ones, such as "hundreds" and 数十, are left out."""
    if language == "en":
        return _english_numbers(_ENGLISH_PIECE.findall(text.lower()))
    found = (
        number.strip("数")
        for number in _CHINESE_NUMBER.findall(text.replace("百分之", " "))
        if _is_exact(number)
    )
    return [_chinese_number(_CHINESE_PIECE.findall(number)) for number in found if number]


def _is_exact(number: str) -> bool:
    return "几" not in number and not re.search("数[十百千万亿]|.数.", number)


def _chinese_number(pieces: list[str]) -> float:
    if all(piece in _CHINESE_VALUES for piece in pieces):  # digit by digit, as in 二〇二一
        return float("".join(str(_CHINESE_VALUES[piece]) for piece in pieces))
    terms: list[float] = []
    for piece in pieces:
        if piece in _CHINESE_SCALES:
            _scale(terms, _CHINESE_SCALES[piece])
        else:
            terms.append(_CHINESE_VALUES[piece] if piece in _CHINESE_VALUES else _digits(piece))
    if pieces[-1] in _CHINESE_VALUES and pieces[-2] in _CHINESE_SCALES:  # 三万五 is 35,000
        terms[-1] *= _CHINESE_SCALES[pieces[-2]] / 10
    return round(float(sum(terms)), 9)


def _english_numbers(pieces: list[str]) -> list[float]:
    numbers: list[list[float]] = []
    room = 0.0  # a number below this continues the last one, as "one" does after "twenty"
    for piece in pieces:
        if piece in _ENGLISH_SCALES:
            if not room:
                numbers.append([])
            room = _ENGLISH_SCALES[piece]
            _scale(numbers[-1], room)
        elif piece in _ENGLISH_VALUES or piece[0] in "0123456789":
            value = _ENGLISH_VALUES[piece] if piece in _ENGLISH_VALUES else _digits(piece)
            if value >= room or piece not in _ENGLISH_VALUES:
                numbers.append([])
            numbers[-1].append(value)
            room = 10 if piece in _ENGLISH_VALUES and value >= 20 else 1e-9
        elif piece != "and" or room < 100:
            room = 0
    return [round(float(sum(terms)), 9) for terms in numbers]


def _scale(terms: list[float], scale: float) -> None:
    """Multiply the last terms, as far back as they are smaller than the scale."""
    total = terms.pop() if terms else 0.0
    while terms and terms[-1] < scale:
        total += terms.pop()
    terms.append((total or 1) * scale)


def _digits(piece: str) -> float:
    return float(piece.replace(",", ""))
