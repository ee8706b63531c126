"""An event or a schema, with what leads up to it on one side and what follows on the other."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Part = Literal["cause", "omission", "failed", "fix", "proposal", "aftermath"]
LEFT: tuple[Part, ...] = ("cause", "omission", "failed")
RIGHT: tuple[Part, ...] = ("fix", "proposal", "aftermath")

FEW_CASES = 5  # A period with fewer is drawn pale, and does not set the scale of a trend.
_MOST_PERIODS = 12


class Witness(NamedTuple):
    """One document behind a count. `place` is the id of the link or node that it counts by."""

    document: str
    title: str | None
    date: str | None
    words: str
    quote: str
    pages: Sequence[int] = ()
    place: str | None = None


@dataclass
class Count:
    """A kind or a step with its `cases`. It has `level` wider counts above it."""

    name: str
    part: Part
    cases: list[Witness]
    sign: int = 1
    level: int = 0


@dataclass
class BowTie:
    """`spokes` do not repeat each other. `bars` are the rows of one summary, which may nest."""

    name: str
    cases: list[Witness]
    spokes: list[Count]
    bars: list[Count]
    bars_title: str = "Causes"
    remarks: list[str] = field(default_factory=list)


class Period(NamedTuple):
    """The dates that begin with `first`, with `last`, or with anything between."""

    first: str
    last: str

    def __str__(self) -> str:
        return self.first if self.first == self.last else f"{self.first} to {self.last}"


def _month(date: str) -> int | None:
    is_month = len(date) >= 7 and (date[:4] + date[5:7]).isdecimal()
    return 12 * int(date[:4]) + int(date[5:7]) - 1 if is_month else None


def periods_of(cases: Iterable[Witness]) -> list[Period]:
    """Equal stretches of years, or of months if the cases span under three years.

    There are none unless half of the cases have a date, and those lie in several periods.
    """
    every = [case.date or "" for case in cases]
    dates = [date for date in every if len(date) >= 4 and date[:4].isdecimal()]
    if not dates or 2 * len(dates) < len(every):
        return []
    numbers, months = [int(date[:4]) for date in dates], list(map(_month, dates))
    is_monthly = max(numbers) - min(numbers) < 3 and None not in months
    numbers = [month or 0 for month in months] if is_monthly else numbers

    def written(number: int) -> str:
        return f"{number // 12:04}-{number % 12 + 1:02}" if is_monthly else f"{number:04}"

    first, last = min(numbers), max(numbers)
    step = (last - first) // _MOST_PERIODS + 1
    starts = range(first, last + 1, step) if last > first else ()
    return [Period(written(at), written(min(at + step - 1, last))) for at in starts]


def tally(cases: Iterable[Witness], periods: Sequence[Period]) -> list[int]:
    """How many of the cases lie in each period."""
    size = len(periods[0].first) if periods else 0
    dates = Counter((case.date or "")[:size] for case in cases)
    return [sum(n for date, n in dates.items() if first <= date <= last) for first, last in periods]
