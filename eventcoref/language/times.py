"""Time phrases on the calendar, and whether two of them can be the same time."""

import datetime
import re
from calendar import monthrange
from functools import lru_cache

from eventcoref.language.time_phrases import TimePhrase, read_time

# News looks back, but a date that is just ahead is likelier to be coming than to be nearly a round old.
_MONTHS_AHEAD = 2
_DAYS_AHEAD = 7

_VALUE = re.compile(
    r"(?:(?P<unit>[DWMY])(?P<offset>[+-]\d+)/)?(?:(?P<year>\d{4})|XXXX)"
    r"(?:-W(?:(?P<week>\d\d)|XX)(?:-(?P<weekday>\d))?|-(?:(?P<month>\d\d)|XX)(?:-(?P<day>\d\d))?)?(?:T.*)?"
)


@lru_cache(maxsize=8192)
def normalize_time(text: str, language: str, date: str | None, future: bool = False) -> str | None:
    """A phrase of a working text in ISO 8601, as far as it is known; None for durations and vague times.

    The forms are 2021-02-22, 2021-W08, 2021-02 and 2021, with X for what is unknown: XXXX-02-22, and
    XXXX-WXX-1 for a Monday. `date` is the document's day. `future` says that a bare weekday, day or month
    lies ahead of it.
    """
    phrase = read_time(text, language)
    if phrase is None:
        return None
    today = None if phrase.is_anaphoric or phrase.year else _day(date)
    try:
        return _iso(phrase) if today is None else _resolved(phrase, today, future)
    except (ValueError, OverflowError):  # 30 February, or beyond the calendar
        return None


def time_key(text: str, language: str) -> str | None:
    """What `times_clash` can compare within a document that has no date, such as "D-1/XXXX" for yesterday."""
    phrase = read_time(text, language)
    if phrase is None:
        return None
    value = normalize_time(text, language, None)
    return f"{phrase.unit}{phrase.offset:+}/{value or 'XXXX'}" if phrase.unit else value


@lru_cache(maxsize=8192)
def times_clash(first: str | None, second: str | None) -> bool | None:
    """Whether two values or keys cannot be one time. None where they have nothing to compare."""
    one, other = _fields(first), _fields(second)
    days, other_days = _days(one), _days(other)
    if days and other_days:
        return days[1] < other_days[0] or other_days[1] < days[0]
    for fields, span in [(one, days), (other, other_days)]:
        if span and span[0] == span[1]:
            fields["weekday"] = span[0].isoweekday()
    shared = one.keys() & other.keys()
    return any(one[name] != other[name] for name in shared) if shared else None


def _day(date: str | None) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat((date or "")[:10])
    except ValueError:
        return None


def _iso(phrase: TimePhrase) -> str | None:
    year, month, day = phrase[:3]
    if month and day:
        datetime.date(year or 2000, month, day)  # raises for a day that does not exist
    if day and (month or not year):
        return f"{year or 'XXXX'}-{f'{month:02}' if month else 'XX'}-{day:02}"
    if month:
        return f"{year or 'XXXX'}-{month:02}"
    if year:
        return f"{year:04}"
    return f"XXXX-WXX-{phrase.weekday}" if phrase.weekday else None


def _resolved(phrase: TimePhrase, today: datetime.date, future: bool) -> str | None:
    direction = phrase.direction
    if phrase.unit == "Y":
        year = datetime.date(today.year + phrase.offset, 1, 1).year
        return _iso(phrase._replace(year=year))
    if phrase.month:
        ahead = phrase.month - today.month
        earliest = {-1: -12, 1: 1}.get(direction, 0 if future else _MONTHS_AHEAD - 11)
        return _in_month(phrase, today, (ahead - earliest) % 12 + earliest)
    if phrase.unit == "M":
        return _in_month(phrase, today, phrase.offset)
    if phrase.unit == "D":
        return (today + datetime.timedelta(phrase.offset)).isoformat()
    if phrase.day:
        ahead = phrase.day - today.day
        return _in_month(phrase, today, int(ahead < 0) if future else -int(ahead > _DAYS_AHEAD))
    ahead = (phrase.weekday or today.isoweekday()) - today.isoweekday()
    if phrase.unit == "W":
        day = today + datetime.timedelta(7 * phrase.offset + ahead)
        return day.isoformat() if phrase.weekday else "{:04}-W{:02}".format(*day.isocalendar())
    earliest = {-1: -7, 1: 1}.get(direction, 0 if future else -6)
    return (today + datetime.timedelta((ahead - earliest) % 7 + earliest)).isoformat()


def _in_month(phrase: TimePhrase, today: datetime.date, months_ahead: int) -> str | None:
    year, month = divmod(12 * today.year + today.month - 1 + months_ahead, 12)
    return _iso(phrase._replace(year=year, month=month + 1))


def _fields(value: str | None) -> dict[str, int]:
    match = _VALUE.fullmatch(value or "")
    found = {name: part for name, part in match.groupdict().items() if part} if match else {}
    if "unit" in found:
        unit = found.pop("unit")
        found[unit] = found.pop("offset")
    return {name: int(part) for name, part in found.items()}


def _days(fields: dict[str, int]) -> tuple[datetime.date, datetime.date] | None:
    """The first and last day of a time whose year is known."""
    if "year" not in fields:
        return None
    year = fields["year"]
    try:
        if "week" in fields:
            first, last = fields.get("weekday", 1), fields.get("weekday", 7)
            on = datetime.date.fromisocalendar
            return on(year, fields["week"], first), on(year, fields["week"], last)
        last_month = fields.get("month", 12)
        last_day = fields.get("day", monthrange(year, last_month)[1])
        return datetime.date(year, fields.get("month", 1), fields.get("day", 1)), datetime.date(
            year, last_month, last_day
        )
    except ValueError:
        return None
