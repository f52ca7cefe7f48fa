"""The day that a file's date field names."""

import re
from datetime import UTC, date, datetime

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_FORMS = (
    r"(?<!\d)(?P<y>\d{4}) ?[-/.年] ?(?P<m>\d\d?) ?[-/.月] ?(?P<d>\d\d?)(?!\d)",
    r"^(?P<y>(?:19|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)(?:\d{4}|\d{6})?(?!\d)",
    rf"(?<!\d){_DAY}[ -](?:of )?{_MONTH},?[ -](?P<y>\d{{4}})",
    rf"\b{_MONTH} {_DAY},? (?:[\d:]{{8}} \S+ )?(?P<y>\d{{4}})",
)
_YEAR_LAST = r"(?<!\d)(\d\d?)[-/.](\d\d?)[-/.](\d{4})"
_UNIX_TIME = r"(1[0-8]\d{8})(?:\d{3})?(?:\.\d+)?"  # in seconds, or in milliseconds as pandas writes dates


def iso_day(written: str) -> str | None:
    """The date as YYYY-MM-DD, or None where it is incomplete or could be either of two, as 01/02/2031."""
    written = " ".join(written[:200].lower().split())
    if found := re.fullmatch(_UNIX_TIME, written):
        return datetime.fromtimestamp(int(found[1]), UTC).date().isoformat()
    readings: list[tuple[str, str, str]] = []
    if found := next(filter(None, (re.search(form, written) for form in _FORMS)), None):
        readings = [(found["y"], found["m"], found["d"])]
    elif found := re.search(_YEAR_LAST, written):
        readings = [(found[3], found[1], found[2]), (found[3], found[2], found[1])]
    days = {_day(*reading) for reading in readings} - {None}
    return days.pop() if len(days) == 1 else None


def _day(year: str, month: str, day: str) -> str | None:
    try:
        return date(
            int(year), _MONTHS.index(month) + 1 if month in _MONTHS else int(month), int(day)
        ).isoformat()
    except ValueError:
        return None
