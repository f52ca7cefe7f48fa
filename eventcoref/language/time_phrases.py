"""What a time phrase says by itself, before the document's date is known."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from eventcoref.language.numbers import numbers_in

LONGEST_PHRASE = 80


class TimePhrase(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None  # Monday is 1
    # So many days, weeks, months or years (D, W, M, Y) from the document's date.
    unit: str | None = None
    offset: int = 0
    direction: int = 0  # -1 for "last March", 1 for "next Friday"
    is_anaphoric: bool = False  # it counts from another time in the text, as "that Friday" does


_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH_NUMBERS = {name: n for n, month in enumerate(_MONTHS, 1) for name in (month, month[:3], month[:4])}
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_WEEKDAY_NUMBERS = {
    name: n for n, day in enumerate(_WEEKDAYS, 1) for name in (day, day[:3], day[:4], day[:5])
}
_STEPS = {"last": -1, "this": 0, "next": 1, "coming": 1}
_UNITS = {"day": "D", "week": "W", "weekend": "W", "month": "M", "year": "Y"}
_UNITS |= {"天": "D", "期": "W", "周": "W", "月": "M", "年": "Y"}

_NUMERIC_DAY = re.compile(r"(?<![0-9])([12][0-9]{3})[-/.]([01]?[0-9])[-/.]([0-3]?[0-9])(?![0-9])")
_CLOCK = re.compile(
    r"(?:[+-]?\b[0-9]{1,2}(?:[:.][0-9]{2}){1,2}|\b[0-9]{1,4} ?(?:[ap]\.?m\b|utc|gmt|o'clock))"
)
_DAY = re.compile(r"[0-9]{1,2}(?:st|nd|rd|th)?")
_BARE_DAY = re.compile(r"(?:[a-z]+day )?the ([0-9]{1,2})(?:st|nd|rd|th)")
_ENGLISH_WORD = re.compile(r"[a-z]+|[0-9]+(?:st|nd|rd|th|'?s)?")
_ENGLISH_VAGUE = re.compile(
    r"\b(?:every|each|few|several|past|recent|between|through|to|later(?! (?:to|this|on|in))|consecutive)\b"
    r"|\bthe (?:last|next) |[0-9] ?[-/] ?[0-9]"
)
_ENGLISH_ANAPHORIC = re.compile(r"\b(?:that|same|following|previous)\b")
_ENGLISH_DAYS = re.compile(
    r"(day before yesterday)|(yesterday|last night|last evening)|"
    r"(today|tonight|this (?:morning|afternoon|evening))|(day after tomorrow)|(tomorrow)"
)
_ENGLISH_STEP = re.compile(r"\b(last|this|next|coming) (week|weekend|month|year)\b")
_ENGLISH_AGO = re.compile(r"(.*)\b(day|week|month|year)s? ago\b")

_NUMERAL = "[0-9零〇一二两三四五六七八九十]"
_CHINESE_VAGUE = re.compile(
    r"[每几数第]|多[年天个]|过去|未来|最近|连续|年代|世纪|周年|[日天月年][内后]$|[至到、-].*[日号月年]|农历|[天日]至"
)
_CHINESE_ANAPHORIC = re.compile(r"[当同次翌隔那该][年月周]")
_CHINESE_YEAR = re.compile(rf"(?<!{_NUMERAL})({_NUMERAL}{{4}})(?:年|$)")
_CHINESE_MONTH = re.compile(rf"({_NUMERAL}{{1,2}}|元)月")
_CHINESE_DAY = re.compile(rf"({_NUMERAL}{{1,3}})(?:[日号]|(?<=月..)(?:）|$))")
_CHINESE_WEEKDAY = re.compile(r"(?:星期|礼拜|周)([一二三四五六日天])")
_CHINESE_AGO = re.compile(rf"(?<!{_NUMERAL})({_NUMERAL}{{1,3}})(天|个?星期|周|个月|年)[之以]?前")
_CHINESE_STEPS = [
    ("大前天", "D", -3),
    ("前天|前晚", "D", -2),
    ("昨", "D", -1),
    ("今[天日早晨晚夜]|^今(?:$|[上中下凌清傍（])|即日", "D", 0),
    ("明[天日早晨晚]", "D", 1),
    ("大后天", "D", 3),
    ("后天", "D", 2),
    ("上上个?(?:周|星期|礼拜)", "W", -2),
    ("(?<![晚早])上个?(?:周|星期|礼拜)", "W", -1),
    ("[本这]个?(?:周|星期|礼拜)", "W", 0),
    ("下个?(?:周|星期|礼拜)", "W", 1),
    ("上个?月", "M", -1),
    ("[本这]个?月|^月[初中底末]", "M", 0),
    ("下个?月", "M", 1),
    ("前年", "Y", -2),
    ("去年|去岁", "Y", -1),
    ("今年|本年|^今[春夏秋冬]|^年[初中底末]", "Y", 0),
    ("明年", "Y", 1),
    ("后年", "Y", 2),
]
_CHINESE_STEP = re.compile("|".join(f"({pattern})" for pattern, _, _ in _CHINESE_STEPS))


@lru_cache(maxsize=8192)
def read_time(text: str, language: str) -> TimePhrase | None:
    """None for a duration, a range, a recurring or vague time, or a time of day alone."""
    if len(text) > LONGEST_PHRASE:
        return None
    if numeric := _NUMERIC_DAY.search(text):
        fields: dict[str, Any] = dict(zip(("year", "month", "day"), map(int, numeric.groups()), strict=True))
    else:
        fields = _chinese(text) if language == "zh" else _english(" ".join(text.lower().split()))
    phrase = TimePhrase(**fields)
    is_possible = phrase.month in (None, *range(1, 13)) and phrase.day in (None, *range(1, 32))
    is_possible = is_possible and (phrase.year is None or 1000 < phrase.year <= 2100)
    return phrase if is_possible and any(phrase[:5]) else None


def _english(text: str) -> dict[str, Any]:
    text = _CLOCK.sub("", text)
    if _ENGLISH_VAGUE.search(text):
        return {}
    if days := _ENGLISH_DAYS.search(text):
        return {"unit": "D", "offset": (-2, -1, 0, 2, 1)[(days.lastindex or 1) - 1]}
    if ago := _ENGLISH_AGO.match(text):
        counts = [1.0] if ago[1].split()[-1:] == ["a"] else numbers_in(ago[1], "en")
        return _ago(counts, _UNITS[ago[2]])
    words = _ENGLISH_WORD.findall(text)
    fields: dict[str, Any] = {"is_anaphoric": bool(_ENGLISH_ANAPHORIC.search(text))}
    if step := _ENGLISH_STEP.search(text):
        fields |= {"unit": _UNITS[step[2]], "offset": _STEPS[step[1]]}
    elif any(word.removesuffix("s") in _UNITS or word in ("hours", "minutes") for word in words[1:]):
        words = [word for word in words if len(word) == 4 or not word.isdigit()]  # they count a duration
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        name = "month" if word in _MONTH_NUMBERS else "weekday" if word in _WEEKDAY_NUMBERS else None
        if name:
            fields[name] = (_MONTH_NUMBERS if name == "month" else _WEEKDAY_NUMBERS)[word]
            if not step and before == "this" and name == "month":
                fields |= {"unit": "Y"}
            elif not step and before in _STEPS:
                fields["direction"] = _STEPS[before]
        elif word.isdigit() and len(word) == 4:
            fields["year"] = int(word)
        elif _DAY.fullmatch(word) and (before in _MONTH_NUMBERS or after in _MONTH_NUMBERS or after == "of"):
            fields.setdefault("day", int(word.rstrip("stndrh")))
    if "month" not in fields and fields.get("unit") != "M":
        fields.pop("day", None)
    if ordinal := _BARE_DAY.fullmatch(text):
        fields["day"] = int(ordinal[1])
    return fields


def _chinese(text: str) -> dict[str, Any]:
    if _CHINESE_VAGUE.search(text):
        return {}
    fields: dict[str, Any] = {"is_anaphoric": bool(_CHINESE_ANAPHORIC.search(text))}
    if ago := _CHINESE_AGO.search(text):
        fields |= _ago(numbers_in(ago[1], "zh"), _UNITS[ago[2][-1]])
        text = text[ago.end() :]
    elif step := _CHINESE_STEP.search(text):
        _, fields["unit"], fields["offset"] = _CHINESE_STEPS[(step.lastindex or 1) - 1]
    if weekday := _CHINESE_WEEKDAY.search(text):
        fields["weekday"] = min("一二三四五六日天".index(weekday[1]) + 1, 7)
        text = text.replace(weekday[0], " ")
    for name, pattern in [("year", _CHINESE_YEAR), ("month", _CHINESE_MONTH), ("day", _CHINESE_DAY)]:
        if found := pattern.search(text):
            fields[name] = int(numbers_in(found[1].replace("元", "一"), "zh")[0])
    return fields


def _ago(counts: list[float], unit: str) -> dict[str, Any]:
    return {"unit": unit, "offset": -int(counts[0])} if len(counts) == 1 and counts[0] < 1000 else {}
