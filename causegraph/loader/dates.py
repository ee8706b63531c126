"""Dates as ISO dates, from cells, file names and openings. An ambiguous one is not guessed at."""

import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cached_property, lru_cache

from dateutil import parser

from causegraph.errors import InputError

_YEAR = r"(?:1[5-9]|2[01])\d\d"
_YEAR_FIRST = re.compile(rf"({_YEAR})(?:[-/.]?(\d\d)(?:[-/.]?(\d\d)(?:[T ].*|\d{{4,6}})?)?)?")
_NUMERIC = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](?:\d\d){1,2}\b.*")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
_SPREADSHEET_DAY = re.compile(r"([2-4]\d{4})(?:\.\d+)?")
_LONGEST = 60  # Characters.
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_IN_TEXT = re.compile(
    rf"(?<![\w/.-])(?:{_MONTH} ?{_DAY}(?:, ?| ){_YEAR}|{_DAY}[ -](?:of )?{_MONTH},?[ -]{_YEAR}"
    rf"|{_YEAR}(?:[-/]\d\d[-/]\d\d| {_MONTH} {_DAY})|\d\d?[-/.]\d\d?[-/.]{_YEAR}|\d\d?/\d\d?/\d\d"
    rf"|(?<=^in ){_MONTH} {_YEAR})(?![\w/]|[.-]\d)",
    re.IGNORECASE,
)
_OF_SOMETHING_ELSE = re.compile(  # As in "born on", "last inspected on" or "Printed:".
    r"\b(?:born|birth|dob|since|until|due|expir\w+|hired|built|installed|manufactured|last \w+"
    r"|updated|modified|revised|printed|retrieved|accessed)\b[^.\n]{0,15}$",
    re.IGNORECASE,
)
_OPENING = 400  # Characters.
_IN_NAME = re.compile(
    rf"({_YEAR})([-_. ]?)(\d\d)\2(\d\d)(?!\d|[A-SU-Z]\d)|({_YEAR})-(\d\d)(?!-?\d)"
)


@lru_cache(1 << 14)
def iso(value: str, day_first: bool = False) -> str | None:
    """As exact as the value is: a year, a month or a day. A year of two digits is in the past."""
    with suppress(ValueError, OverflowError), warnings.catch_warnings(action="ignore"):
        if seconds := _UNIX_TIME.fullmatch(value):
            return datetime.fromtimestamp(int(seconds[1]), UTC).date().isoformat()
        if parts := _YEAR_FIRST.fullmatch(value):
            year, month, day = (int(part or 1) for part in parts.groups())
            datetime(year, month, day)
            return "-".join(filter(None, parts.groups()))
        if len(value) > _LONGEST or re.fullmatch(r"[\d.,]{1,5}|-?\d+\.?\d*", value):
            return None
        day_first = day_first and bool(_NUMERIC.fullmatch(value))
        a, b = (
            parser.parse(value, dayfirst=day_first, default=datetime(2000 + n, n, n)).date()
            for n in (1, 3)
        )
        if a.year == b.year >= 1500:
            size = 4 if a.month != b.month else 7 if a.day != b.day else 10
            if a.year > date.today().year and str(a.year) not in value:
                a = a.replace(year=a.year - 100)
            return a.isoformat()[:size]
    return None


class DateReader:
    """For one column. `order` is dmy or mdy; without it, a day above 12 in `column` decides."""

    def __init__(self, order: str | None = None, column: Callable[[], Iterable[str]] = list):
        self._given, self._column = order, column

    @cached_property
    def _order(self) -> str | None:
        if self._given:
            return self._given
        pairs = [(int(m[1]), int(m[2])) for m in map(_NUMERIC.fullmatch, self._column()) if m]
        shown = {"dmy" for a, _ in pairs if a > 12} | {"mdy" for _, b in pairs if b > 12}
        return shown.pop() if len(shown) == 1 else None

    def __call__(self, value: str) -> str:
        if days := _SPREADSHEET_DAY.fullmatch(value):
            return (date(1899, 12, 30) + timedelta(int(days[1]))).isoformat()
        if not (found := iso(value)):
            raise InputError(f"{value[:40]!r} is not a date; write dates as 2024-03-31")
        if (swapped := iso(value, True) or found) != found and not self._order:
            raise InputError(f"the date {value} is ambiguous; give `Columns.date_order` dmy or mdy")
        return swapped if swapped != found and self._order == "dmy" else found


def date_in_name(name: str) -> str | None:
    """A case number such as 20240331A007 is none."""
    found = _IN_NAME.match(name)
    return found and iso("-".join(filter(None, found.group(1, 3, 4, 5, 6))))


def date_in_opening(text: str, order: str | None) -> str | None:
    """The first whole date. Of 3/4/2016 it is the year, unless another date shows the order."""
    opening = re.sub(r"[^\S\n]+", " ", text[: _OPENING + 20])
    read = DateReader(order, lambda: _IN_TEXT.findall(text))
    for found in _IN_TEXT.finditer(opening):
        if found.start() > _OPENING or _OF_SOMETHING_ELSE.search(opening[: found.start()]):
            continue
        value = re.sub(r"(?i)(?<=[a-z])(?=\d)|,|\.(?= )", " ", found[0])
        if (either := iso(value)) and either <= f"{date.today().year + 1}":
            with suppress(InputError):
                return read(value)
            return either[:4]
    return None
