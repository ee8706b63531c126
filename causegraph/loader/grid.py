"""Cells as a table: find the delimiter of a CSV file, and the header among a sheet's first rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date, datetime, time
from itertools import islice
from typing import Any, NamedTuple

from causegraph.errors import InputError
from causegraph.limits import FILE_BYTES

_LONGEST_NAME = 8  # Words. A longer cell is prose.
_TOP_ROWS = 30


class Table(NamedTuple):
    """`rows` is keyed by each row's place in its file. `plain` has the names as written."""

    names: list[str]
    plain: list[str]
    rows: dict[int, list[Any]]


def folded(name: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def cell_text(cell: Any) -> str:
    if isinstance(cell, datetime) and cell.time() == time():
        cell = cell.date()
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell).replace("_x000D_", "").strip()


def csv_rows(text: str) -> list[list[str]]:
    """The delimiter is the one that gives most rows the same number of cells."""
    csv.field_size_limit(FILE_BYTES)

    def reader(delimiter: str, strict: bool = False) -> Any:
        lines = io.StringIO(text)
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)

    def regularity(delimiter: str) -> tuple[int, int]:
        widths = [len(row) for row in islice(filter(any, reader(delimiter)), 200)]
        width, count = Counter(widths).most_common(1)[0] if widths else (0, 0)
        is_header_short = widths[:1] == [1] and count < 0.5 * len(widths)
        return (count, width) if width > 1 and not is_header_short else (0, 0)

    delimiter = max(",;\t|", key=regularity)
    rows = reader(delimiter, strict=True)
    found: list[list[str]] = []
    try:
        found.extend(rows)
    except csv.Error as error:
        if "end of data" in str(error):
            raise InputError(
                f"a quotation mark in row {len(found) + 1} is never closed; close or double it"
            ) from error
        return list(reader(delimiter))  # A stray mark inside a cell does no harm.
    return found


def _is_data(cell: str) -> bool:
    return len(cell.split()) > _LONGEST_NAME or not re.search(r"[^\W\d_]", cell)


def find_table(grid: Sequence[Sequence[Any]], known: Collection[str]) -> Table:
    """The header is the early row with most `known` names, and then most different names."""
    rows = {number: [cell_text(cell) for cell in row] for number, row in enumerate(grid, 1)}
    rows = {number: row for number, row in rows.items() if any(row)}
    if not rows:
        raise InputError("holds no row; remove it or fill it in")
    merits = {}
    for number, row in islice(rows.items(), _TOP_ROWS):
        cells = set(filter(None, row))
        named, data = len(set(map(folded, cells)) & set(known)), sum(map(_is_data, cells))
        if named or data < len(cells) / 3:
            merits[number] = named, len(cells) - data
        elif len(cells) > 2 and merits:
            break
    if not merits:
        raise InputError("has no header; add a first row that names the columns")
    at = max(merits, key=lambda number: merits[number])
    body = {n: row for n, row in rows.items() if n > at and row != rows[at]}
    if not body:
        raise InputError("has a header and no row under it; fill it in")
    width = max(map(len, [rows[at], *body.values()]))
    plain, above = (row + [""] * (width - len(row)) for row in (rows[at], rows.get(at - 1, [])))
    names: list[str] = []
    for column, name in enumerate(plain):
        if name and plain.count(name) > 1:  # A row above may say which group each is in.
            name = f"{above[column]} {name}".strip()
        name = " ".join(name.split()) or f"column {column + 1}"
        names.append(f"{name} {column + 1}" if name in names else name)
    return Table(names, plain, {n: row + [""] * (width - len(row)) for n, row in body.items()})
