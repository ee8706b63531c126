"""Count cases by year, by month or by a column, with an interval for each share."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping

from causegraph.errors import InputError
from causegraph.limits import GROUPS
from causegraph.records.filter import folded_value
from causegraph.records.story import Story
from causegraph.records.summaries import Share

_DATE_PARTS = {"year": 4, "month": 7}
_NONE = "(none)"
_Z = 1.96


class Grouping:
    """Values that differ only in case or spacing are one group, as they are for a filter."""

    def __init__(self, by: str) -> None:
        self._by = folded_value(by)
        self._columns: dict[str, str] = {}
        self._spellings: dict[str, str] = {}

    def group_of(self, story: Story) -> str:
        """A date goes before a column that is called year or month."""
        size, date = _DATE_PARTS.get(self._by), story.date or ""
        if size and len(date) >= size and date[:4].isdigit():
            return date[:size]
        cells = json.loads(story.cells)
        self._columns |= {folded_value(name): name for name in cells}
        value = next((cells[name] for name in cells if folded_value(name) == self._by), None)
        if value is None or not (key := folded_value(value)):
            return _NONE
        return self._spellings.setdefault(key, " ".join(str(value).split()))

    def sizes(self, groups: Iterable[str]) -> dict[str, int]:
        """In order, with numbers by their size."""
        counts = Counter(groups)
        if set(counts) == {_NONE} and self._by not in self._columns:
            lack = "a date" if self._by in _DATE_PARTS else f"a column {self._by}"
            known = ", ".join(list(self._columns.values())[:40]) or "none"
            raise InputError(f"No case has {lack} to count `by`. Their columns are: {known}.")
        if len(counts) > GROUPS:
            raise InputError(
                f"That makes {len(counts):,} groups, and {GROUPS:,} is the most. "
                "Count `by` a column with fewer values, or add a filter."
            )
        order = sorted(counts, key=lambda g: (g == _NONE, g.isdigit() * len(g), g.casefold()))
        return {group: counts[group] for group in order}


def shares(groups: Iterable[str | None], sizes: Mapping[str, int]) -> list[Share]:
    counts = Counter(groups)
    return [_share(group, counts[group], cases) for group, cases in sizes.items()]


def _share(group: str, documents: int, cases: int) -> Share:
    """With Wilson's interval, which holds for small counts too."""
    share, spread = documents / cases, _Z**2 / cases
    middle = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    low, high = (round(abs(middle + side * half), 3) for side in (-1, 1))
    return Share(
        group=group, documents=documents, cases=cases, share=round(share, 3), low=low, high=high
    )
