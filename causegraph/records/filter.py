"""Narrow a question to some documents, or to events of some type."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from causegraph.errors import InputError
from causegraph.records.event_types import lineage

_DATE = re.compile(r"\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?")


def folded_value(value: object) -> str:
    return " ".join(str(value).casefold().split())


@dataclass(frozen=True)
class Filter:
    """`since` and `until` are a year, a month or a day, as in 2019-03, and both are included.

    `source` is part of a document's source or path. `where` has the values that metadata must have.
    `type` is that of the event asked about, or one above it. Events whose names have all the words
    of an `exclude` are not taken as the question.
    """

    since: str | None = None
    until: str | None = None
    source: str | None = None
    where: Mapping[str, object] = field(default_factory=dict)
    type: str | None = None
    exclude: Sequence[str] = ()

    def __post_init__(self) -> None:
        for date in self.since, self.until:
            if date is not None and not _DATE.fullmatch(date):
                raise InputError(f"{date} is not a date. Write it as 2019, 2019-03 or 2019-03-31.")

    def takes_type(self, type: str | None) -> bool:
        return not self.type or folded_value(self.type) in map(
            folded_value, lineage(type) if type else []
        )

    def __str__(self) -> str:
        """Its conditions, in words."""
        named = {"from": self.since, "until": self.until, "source has": self.source}
        named |= {f"{column} is": str(value) for column, value in self.where.items()}
        named |= {"event type is": self.type, "events without": " or ".join(self.exclude)}
        return ", ".join(f"{name} {value}" for name, value in named.items() if value)
