"""Find the column that dates a table's rows, when none has one of the usual names."""

import re
from collections.abc import Iterable, Sequence

from causegraph.loader.dates import iso

_DATE_WORDS = {"date", "dt", "day", "datetime", "timestamp", "time", "when", "on", "at"}
_EVENT_WORDS = ("accident", "incident", "event", "occur", "start", "happen", "injury", "loss")
_FILING_WORDS = ("creat", "report", "open", "publi", "receiv", "submit", "file", "enter")
_OTHER_WORDS = (
    "birth", "dob", "hire", "updat", "modif", "due", "expir", "clos", "resol", "end", "return",
    "manufactur", "install", "export", "last", "next", "deadline", "review",
)  # fmt: skip
_WHOLE_DATE = re.compile(r"\d{8}|(?=.*\b\d{4}\b)\w+\W+\w+\W+\w+.*")


def _merit(column: str) -> int | None:
    """How well a column's name says "the day of the event". None if it names some other day."""
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", column)]
    if any(word.startswith(_OTHER_WORDS) or word in ("id", "no", "number") for word in words):
        return None
    says_date = any(word in _DATE_WORDS or word.endswith("date") for word in words)
    is_filed = any(word.startswith(_FILING_WORDS) for word in words)
    if is_filed or any(word.startswith(_EVENT_WORDS) for word in words):
        is_dated = says_date or words[-1].endswith(("ed", "start"))
        return 0 if not is_dated else 1 if is_filed else 3
    return 2 if says_date else 0


def _holds_dates(cells: Sequence[str], is_named: bool) -> bool:
    """A column whose name does not say so must hold nothing but whole dates."""
    if is_named:
        return 2 * sum(len(iso(cell) or "") > 4 for cell in cells) > len(cells)
    return all(_WHOLE_DATE.fullmatch(cell) and len(iso(cell) or "") == 10 for cell in cells)


def likeliest_date_column(columns: Iterable[tuple[str, Sequence[str]]]) -> str | None:
    """Each column is a name and some cells. The day of the event beats that of its report."""
    merits = {
        name: merit
        for name, cells in columns
        if (merit := _merit(name)) is not None and cells and _holds_dates(cells, merit > 0)
    }
    return max(merits, key=lambda name: merits[name], default=None)
