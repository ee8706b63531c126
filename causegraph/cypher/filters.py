"""Narrow a question to some documents, or to events of some type."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from causegraph.cypher.connection import Connection
from causegraph.errors import InputError
from causegraph.hierarchy import lineage

_DATE = re.compile(r"\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?")


def _plain(value: object) -> str:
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
        return not self.type or _plain(self.type) in map(_plain, lineage(type) if type else [])

    def documents(self, connection: Connection) -> list[str] | None:
        """The ids of the documents that pass, or None if all do."""
        if not (self.since or self.until or self.source or self.where):
            return None
        limits = {"since": self.since, "until": self.until, "source": self.source}
        rows = connection.read("filtered_documents", **limits, metadata=bool(self.where))
        wanted = {_plain(key): _plain(value) for key, value in self.where.items()}
        columns: dict[str, str] = {}
        passed = []
        for row in rows:
            metadata = json.loads(row["metadata"] or "{}")
            columns |= {_plain(key): key for key in metadata}
            if wanted.items() <= {_plain(k): _plain(v) for k, v in metadata.items()}.items():
                passed.append(row["id"])
        for unknown in sorted(wanted.keys() - columns) if rows else []:
            known = ", ".join(list(columns.values())[:40]) or "none"
            raise InputError(f"No document has a column {unknown}. Their metadata has: {known}.")
        return passed
