"""Find the records in a JSON file, however they are nested, and make a table of their paths."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from causegraph.errors import InputError
from causegraph.loader.grid import Table

Object = dict[str, Any]

_PROSE_WORDS = 4
_MOST_COLUMNS = 500  # The rarest paths beyond these share a cell, or each row would have them all.


def _rich_text(node: Any) -> str:
    """Jira and other editors keep a text as a tree of paragraphs and runs."""
    if not isinstance(node, dict):
        return ""
    if isinstance(marks := node.get("marks"), list) and {"type": "strike"} in marks:
        return ""
    if isinstance(text := node.get("text"), str):
        return text
    parts = node.get("content")
    inside = "".join(map(_rich_text, parts)) if isinstance(parts, list) else " "
    return inside + "\n\n" * (node.get("type") in ("paragraph", "heading", "codeBlock"))


def flattened(record: Object, prefix: str = "") -> Object:
    """Its values by their dotted paths. A path through a list has the list of what it reaches."""
    cells: Object = {}
    for key, value in record.items():
        path = f"{prefix}{key}"
        if isinstance(value, dict) and value.get("type") == "doc":
            cells[path] = _rich_text(value).strip()
        elif isinstance(value, dict):
            cells |= flattened(value, f"{path}.")
        elif _is_records(value):
            reached = defaultdict(list)
            for item in value:
                for name, cell in flattened(item, f"{path}.").items():
                    reached[name].append(cell)
            cells |= reached
        else:
            cells[path] = value
    return cells


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _prose(value: Any) -> int:
    """The number of words in its strings that are long enough to be sentences."""
    if isinstance(value, dict | list):
        return sum(map(_prose, value.values() if isinstance(value, dict) else value))
    words = len(value.split()) if isinstance(value, str) else 0
    return words if words >= _PROSE_WORDS else 0


def _keyed_records(box: Object) -> list[Object]:
    """The records of an object that is keyed by their ids, or by column and row as in pandas."""
    values, has_ids = list(box.values()), all(re.search(r"\d", key) for key in box)
    if values and has_ids and all(isinstance(value, str) and _prose(value) for value in values):
        return [{"id": key, "text": value} for key, value in box.items()]
    if not _is_records(values) or not all(values):
        return []
    if not has_ids and all(key.isdigit() for value in values for key in value):
        return [{name: cells.get(row) for name, cells in box.items()} for row in values[0]]
    are_alike = all(2 * len(value.keys() & values[0].keys()) > len(value) for value in values)
    is_keyed = has_ids or (len(values) > 1 and are_alike)
    has_texts = any(isinstance(cell, str) for cell in flattened(values[0]).values())
    return [{"id": key} | value for key, value in box.items()] if is_keyed and has_texts else []


def _collections(value: Any) -> Iterator[list[Object]]:
    if isinstance(value, list):
        if records := [item for item in value if isinstance(item, dict)]:
            yield records
    elif isinstance(value, dict) and value.get("type") != "doc":
        if records := _keyed_records(value):
            yield records
        else:
            for inner in value.values():
                yield from _collections(inner)


def _records(parsed: Any) -> list[Object]:
    """The collection with most prose, and any others of its form; or else the object itself."""
    if isinstance(parsed, list):
        records = [{"text": item} if isinstance(item, str) else item for item in parsed]
        return records if _is_records(records) else []
    if not isinstance(parsed, dict):
        return []
    found = [] if isinstance(parsed.get("text"), str) else list(_collections(parsed))
    best = max(found, key=_prose, default=[])
    own = _prose([value for value in parsed.values() if isinstance(value, str)])
    if "id" in parsed:
        own = _prose(parsed) - _prose(found)
    if not best or _prose(best) < own:
        return [parsed]
    form = best[0].keys()
    alike = (each for each in found if 2 * len(each[0].keys() & form) > len(form) and _prose(each))
    return [record for each in alike for record in each] or best


def json_table(parsed: Any) -> Table:
    if not (records := _records(parsed)):
        raise InputError('not a list of objects; write it as [{"id": ..., "text": ...}, ...]')
    rows = []
    for record in records:
        own = record.pop("metadata") if isinstance(record.get("metadata"), dict) else {}
        rows.append(own | flattened(record))
    counts = Counter(key for row in rows for key in row)
    common = {key for key, _ in counts.most_common(_MOST_COLUMNS)}
    names = [key for key in counts if key in common]
    if len(names) < len(counts):
        names.append("other fields")
        for row in rows:
            row["other fields"] = {key: row[key] for key in row if key not in common} or None
    return Table(names, names, {n: [row.get(k) for k in names] for n, row in enumerate(rows, 1)})
