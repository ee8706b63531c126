"""A column of dates as ISO dates. One that could be read in two ways is not guessed at."""

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

_YEAR_FIRST = re.compile(r"((?:1[5-9]|2[01])\d\d)(?:[-/.]?(\d\d)(?:[-/.]?(\d\d))?)?(?:[T ].*)?")
_NUMERIC = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](?:\d\d){1,2}\b.*")


def _iso(value: str, day_first: bool) -> str | None:
    """As exact as the value is: a year, a month or a day."""
    from dateutil import parser

    with suppress(ValueError, OverflowError), warnings.catch_warnings(action="ignore"):
        if parts := _YEAR_FIRST.fullmatch(value):
            year, month, day = (int(part or 1) for part in parts.groups())
            datetime(year, month, day)
            return "-".join(filter(None, parts.groups()))
        day_first = day_first and bool(_NUMERIC.fullmatch(value))
        a, b = (
            parser.parse(value, dayfirst=day_first, default=datetime(2000 + n, n, n)).date()
            for n in (1, 3)
        )
        if a.year == b.year and not value.isdigit():
            return a.isoformat()[: 4 if a.month != b.month else 7 if a.day != b.day else 10]
    return None


def read_dates(values: Sequence[str], order: str | None) -> tuple[list[str | None], str | None]:
    """Each value's date or None, and a message if some were left out.

    `order` is "dmy" or "mdy". Without it, a day above 12 anywhere in the column settles it.
    """
    pairs = [(int(m[1]), int(m[2])) for m in map(_NUMERIC.fullmatch, values) if m]
    shown = {"dmy" for a, _ in pairs if a > 12} | {"mdy" for _, b in pairs if b > 12}
    order = order or (shown.pop() if len(shown) == 1 else None)
    dates: dict[str, str | None] = {"": None}
    problem = None
    for value in dict.fromkeys(filter(None, values)):
        dates[value] = _iso(value, order == "dmy")
        if not order and dates[value] != _iso(value, True):
            dates[value] = None
            problem = problem or f"the date {value} is ambiguous; give --date-order dmy or mdy"
        elif not dates[value]:
            problem = problem or f"{value[:40]!r} is not a date; write dates as 2024-03-31"
    return [dates[value] for value in values], problem
