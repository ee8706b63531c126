"""Cells as a table: find the header among a sheet's first rows, if there is one."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date, datetime, time
from itertools import islice
from statistics import median_low
from typing import Any, NamedTuple

from causegraph.errors import InputError

_LONGEST_NAME = 8  # Words. A longer cell is prose.
_TOP_ROWS = 30


class Table(NamedTuple):
    """`rows` is keyed by each row's place in its file. `plain` has the names as written, if any."""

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
    if isinstance(cell, dict):
        return ""
    if isinstance(cell, list):
        return "\n\n".join(filter(None, map(cell_text, cell)))
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell).replace("_x000D_", "").strip()


def shape(cell: str) -> str:
    """ "OPS-12" and "QA-7" have the same one."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", cell.strip()))


def is_data(cell: str) -> bool:
    return len(cell.split()) > _LONGEST_NAME or not re.search(r"[^\W\d_]", cell)


def _is_like_rows_below(row: list[str], below: list[list[str]]) -> bool:
    """A header has words where its column has numbers, and a name where that has sentences."""
    is_like = is_header = False
    for at, cell in enumerate(row):
        column = [each[at] for each in below if at < len(each) and each[at]]
        if not (cell and column):
            continue
        if all("9" in shape(each) and len(each.split()) < 4 for each in column):
            if shape(cell) in map(shape, column):
                is_like = True
            elif "9" not in shape(cell) or not any("a" in shape(each) for each in column):
                is_header |= "a" in shape(cell)
        elif len(cell.split()) >= 4 and not cell.endswith(("?", ":")):
            shortest = min(len(each.split()) for each in column)
            is_like |= cell.endswith(".") or len(cell.split()) >= max(5, shortest - 1)
    return is_like and not is_header


def _header_row(rows: dict[int, list[str]], known: Collection[str]) -> int | None:
    """The early row with most `known` names, and then most different names."""
    merits, usual = {}, median_low(map(_filled, islice(rows.values(), _TOP_ROWS)))
    for number, row in islice(rows.items(), _TOP_ROWS):
        cells = set(filter(None, row))
        named, data = len(set(map(folded, cells)) & set(known)), sum(map(is_data, cells))
        below = list(islice((each for n, each in rows.items() if n > number), _TOP_ROWS))
        if named or (data < len(cells) / 3 and not _is_like_rows_below(row, below)):
            merits[number] = named, len(cells) - data
        elif len(cells) > 2 and merits:
            break
        elif len(cells) >= min(usual, 2) and not merits and _is_like_rows_below(row, below):
            named_below = (set(map(folded, each)) & set(known) for each in below[:5])
            if not any(named_below):
                break
    return max(merits, key=lambda number: merits[number], default=None)


def _filled(row: Sequence[Any]) -> int:
    return next((at for at in range(len(row), 0, -1) if cell_text(row[at - 1])), 0)


def _prose_in(pieces: Sequence[str]) -> tuple[int, int]:
    return sum(piece.count(" ") for piece in pieces), len(pieces[0])


def _rejoined(rows: dict[int, Sequence[str]], width: int, delimiter: str) -> dict[int, list[str]]:
    """The rows that are too wide, with the text that an unquoted delimiter cut made whole again.

    If all rows are as wide, and not cut before a space, the header only lacks a name.
    """
    sizes = Counter(map(len, rows.values()))
    mended = {}
    for number, row in rows.items():
        cells = list(row[: max(_filled(row), len(row) if sizes[width] else 0)])
        if (surplus := len(cells) - width) <= 0:
            continue
        cuts = [at for at in range(1, len(cells)) if re.match(r" +\S", cells[at])]
        if not cuts and (_filled(row) <= width or sizes[len(row)] > max(1, 0.8 * len(rows))):
            continue
        if len(cuts) != surplus:
            start = max(range(width), key=lambda at: _prose_in(cells[at : at + surplus + 1]))
            cuts = list(range(start + 1, start + surplus + 1))
        for at in reversed(cuts):
            cells[at - 1 : at + 1] = [cells[at - 1] + delimiter + cells[at]]
        mended[number] = [cell.strip() for cell in cells]
    return mended


def find_table(grid: Sequence[Sequence[Any]], known: Collection[str], delimiter: str = "") -> Table:
    """`known` has names that a header is likely to have. `delimiter` is that of a text file."""
    rows = {number: [cell_text(cell) for cell in row] for number, row in enumerate(grid, 1)}
    rows = {number: row for number, row in rows.items() if any(row)}
    if not rows:
        raise InputError("holds no row; remove it or fill it in")
    at = _header_row(rows, known) or 0
    header = rows.get(at, [])
    body = {n: row for n, row in rows.items() if n > at and row != header}
    if not body:
        raise InputError("has a header and no row under it; fill it in")
    if delimiter:
        usual = Counter(map(len, body.values()))
        width = len(header) or max(usual, key=lambda size: (usual[size], -size))
        body |= _rejoined({n: grid[n - 1] for n in body}, width, delimiter)
    width = max(map(_filled, [header, *body.values()]))

    def padded(row: list[str]) -> list[str]:
        return row[:width] + [""] * (width - len(row))

    plain, above = padded(header), padded(rows.get(at - 1, []))
    names: list[str] = []
    for column, name in enumerate(plain):
        if name and plain.count(name) > 1:  # A row above may say which group each is in.
            name = f"{above[column]} {name}".strip()
        name = " ".join(name.split()) or f"column {column + 1}"
        names.append(f"{name} {column + 1}" if name in names else name)
    return Table(names, plain, {number: padded(row) for number, row in body.items()})
