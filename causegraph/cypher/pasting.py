"""Queries with their values written in, for a person to paste. The product never runs these."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from causegraph.cypher.connection import Row, cypher

_HOUSEKEEPING = {"library", "tally", "document_states", "document_names", "document_ids"}
_HOUSEKEEPING |= {"any_document", "moved_documents", "files_named", "filter_counts"}
_HOUSEKEEPING |= {"kind_edits", "stored_kinds", "stale_kinds", "nodes_of_no_kind"}


def literal(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    # Cypher reads a JSON string, but undoes its Unicode escapes first, even after a backslash.
    return json.dumps(round(value, 4) if isinstance(value, float) else value).replace(
        "\\\\u", "\\\\\\u0075"
    )


def pasteable(query: str, values: Mapping[str, Any]) -> str:
    comments = re.compile(r"(^//.*$)|\$(\w+)", re.MULTILINE)
    return comments.sub(lambda found: found[1] or literal(values[found[2]]), query).strip() + ";"


def behind(asked: Iterable[tuple[str, Row]]) -> str:
    """The queries that were run. Those that differ only in their `uids` are shown as one."""
    merged: dict[str, tuple[str, Row]] = {}
    for name, values in asked:
        if name not in _HOUSEKEEPING:
            key = json.dumps([name, values | {"uids": None}])
            held = merged.setdefault(key, (name, values | {"uids": []}))[1]
            held["uids"] += values.get("uids", [])
    return "\n\n".join(pasteable(cypher(name), values) for name, values in merged.values())
