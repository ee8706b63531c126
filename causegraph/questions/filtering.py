"""The documents that pass a filter."""

import json
import logging
from dataclasses import replace

from causegraph.cypher.database import Database
from causegraph.errors import EMPTY, InputError
from causegraph.records.filter import Filter, folded_value

log = logging.getLogger(__name__)


def passing_documents(only: Filter, database: Database) -> list[str] | None:
    """The ids of the documents that pass, or None if all do. If none does, it says why."""
    if not (only.since or only.until or only.source or only.where):
        return None
    limits = {"since": only.since, "until": only.until, "source": only.source}
    rows = database.read("filtered_documents", **limits, metadata=bool(only.where))
    wanted = {folded_value(key): folded_value(value) for key, value in only.where.items()}
    columns: dict[str, str] = {}
    passed = []
    for row in rows:
        metadata = json.loads(row["metadata"] or "{}")
        columns |= {folded_value(key): key for key in metadata}
        if (
            wanted.items()
            <= {folded_value(k): folded_value(v) for k, v in metadata.items()}.items()
        ):
            passed.append(row["id"])
    for unknown in sorted(wanted.keys() - columns) if rows else []:
        known = ", ".join(list(columns.values())[:40]) or "none"
        raise InputError(f"No document has a column {unknown}. Their metadata has: {known}.")
    if not passed:
        log.info(_why_none_passes(only, database))
    return passed


def _why_none_passes(only: Filter, database: Database) -> str:
    rows = database.read("filter_counts", source=only.source)
    if not (rows and rows[0]["documents"]):
        return EMPTY
    counts, by_date = rows[0], only.since or only.until
    none = f"The filters leave nothing: none of {counts['documents']:,} documents"
    if by_date and not counts["dated"]:
        return f"{none} has a date."
    if only.source and not counts["sourced"]:
        return f'{none} has "{only.source}" in its source.'
    dates = f" {counts['dated']:,} have a date, from {counts['first']} to {counts['last']}."
    conditions = replace(only, type=None, exclude=())
    return f"{none} meets them ({conditions}).{dates if by_date else ''}"
