"""A table's rows as documents."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from causegraph.errors import InputError
from causegraph.loader.dates import read_dates
from causegraph.loader.grid import Table, cell_text, folded
from causegraph.loader.text import unwrap

log = logging.getLogger(__name__)

_TEXT = ("text", "narrative", "description", "summary", "body", "content", "story", "details")
_OWNERS = ("", "report", "incident", "accident", "event", "case", "document", "doc", "record")
_ID = (*(owner + end for owner in _OWNERS for end in ("id", "number", "no") if owner), "id", "acn")
_TITLE = ("title", "headline", "subject")
_DATE = (*(f"{owner}date" for owner in _OWNERS), "dateofincident", "published", "publishedat")
_SOURCE = ("source", "url")
_PROSE_WORDS = 4  # On average, at the least.


@dataclass(frozen=True)
class Columns:
    """The user's word on a table. Several `text` columns are joined. `date_order` is dmy or mdy."""

    text: Sequence[str] = ()
    id: str | None = None
    date: str | None = None
    date_order: str | None = None

    @property
    def known(self) -> set[str]:
        given = map(folded, filter(None, (*self.text, self.id, self.date)))
        return {*given, *_TEXT, *_ID, *_TITLE, *_DATE}


def _named(table: Table, name: str, option: str) -> list[int]:
    for names, spell in (table.names, str), (table.names, folded), (table.plain, folded):
        if found := [at for at, each in enumerate(names) if spell(each) == spell(name)]:
            return found
    raise InputError(f"has no column {name}; give {option} one of: {', '.join(table.names)}")


def _column(table: Table, given: str | None, usual: Sequence[str], option: str = "") -> int | None:
    if given:
        return _named(table, given, option)[0]
    names = [folded(name) for name in table.plain]
    return next((names.index(name) for name in sorted(usual, key=len) if name in names), None)


def _evident_text(table: Table) -> int:
    """The one called text, or with the only prose, or with twice the words of any other."""
    if (named := _column(table, None, ["text"])) is not None:
        return named
    columns = [
        [re.findall(r"\w+", cell.lower()) if isinstance(cell, str) else [] for cell in column]
        for column in zip(*list(table.rows.values())[:500], strict=True)
    ]
    sizes: dict[int, int] = {}
    for at, cells in enumerate(columns):
        size, name = sum(map(len, cells)), folded(table.plain[at])
        is_prose = size >= _PROSE_WORDS * sum(map(bool, cells)) or name in _TEXT
        is_copy = any(_are_copies(cells, columns[other]) for other in sizes)
        if size and is_prose and not is_copy and name not in (*_TITLE, *_SOURCE, *_DATE, *_ID):
            sizes[at] = size
    best = sorted(sizes, key=lambda at: -sizes[at])
    if len(best) == 1 or (best and sizes[best[0]] >= 2 * sizes[best[1]]):
        return best[0]
    candidates = ", ".join([table.names[at] for at in best[:8]] or table.names)
    raise InputError(f"which column holds the text? Give --text-column one of: {candidates}")


def _are_copies(a: list[list[str]], b: list[list[str]]) -> bool:
    """Whether two columns differ in little but case and punctuation."""
    pairs = [(set(x), set(y)) for x, y in zip(a, b, strict=True)]
    return sum(len(x & y) for x, y in pairs) > 0.9 * sum(len(x | y) for x, y in pairs)


def row_fields(
    table: Table, columns: Columns, place: str, row_id: Callable[[int], str]
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row's place and its document's fields. A row with no text is counted and passed over."""
    texts = [at for name in columns.text for at in _named(table, name, "--text-column")]
    if not texts:
        texts = [_evident_text(table)]
        log.info(f'{place}: taking the text from the column "{table.names[texts[0]]}"')
    used = {
        "id": _column(table, columns.id, _ID, "--id-column"),
        "title": _column(table, None, _TITLE),
        "date": _column(table, columns.date, _DATE, "--date-column"),
        "source": _column(table, None, _SOURCE),
    }
    cells = {
        name: ["" if at is None else cell_text(row[at]) for row in table.rows.values()]
        for name, at in used.items()
    }
    dates, problem = read_dates(cells["date"], columns.date_order)
    if problem:
        log.warning(f"{place}: {problem}. Such rows have no date; the cell is in their metadata.")
    empty = []
    for order, (number, row) in enumerate(table.rows.items()):
        text = "\n\n".join(filter(None, (cell_text(row[at]) for at in dict.fromkeys(texts))))
        if not text:
            empty.append(number)
            continue
        fields = {name: values[order] or None for name, values in cells.items()}
        fields["date"] = dates[order]
        taken = {*texts, *(at for name, at in used.items() if fields[name])}
        others = {table.names[at]: cell for at, cell in enumerate(row) if at not in taken}
        metadata = {name: cell for name, cell in others.items() if cell not in ("", None)}
        fields["id"] = fields["id"] or row_id(order + 1)
        yield number, fields | {"text": unwrap(text), "metadata": metadata}
    if len(empty) == len(table.rows):
        raise InputError("its text column is empty; name another with --text-column")
    if empty:
        log.warning(f"{place}: passed over {len(empty)} rows with no text, from row {empty[0]}")
