"""A table's rows as documents."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from causegraph.errors import InputError
from causegraph.loader.date_columns import likeliest_date_column
from causegraph.loader.dates import DateReader
from causegraph.loader.grid import Table, cell_text, folded
from causegraph.loader.markup import without_markup
from causegraph.loader.text import as_seen, unwrap

log = logging.getLogger(__name__)

_TEXT = ("text", "narrative", "description", "summary", "body", "content", "story", "details")
_OWNERS = ("", "report", "incident", "accident", "event", "case", "document", "doc", "record")
_ID = (*(owner + end for owner in _OWNERS for end in ("id", "number", "no") if owner), "id", "acn")
_TITLE = ("title", "headline", "subject")
_DATE = (*(f"{owner}date" for owner in _OWNERS), "dateofincident", "published", "publishedat")
_SOURCE = ("source", "url")
_PROSE_WORDS = 4  # On average, at the least.
_SAMPLE = 50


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

    @property
    def text_names(self) -> set[str]:
        return {*map(folded, self.text), *_TEXT}


def _last_step(path: str) -> str:
    return folded(path.rpartition(".")[2])


def _named(table: Table, name: str, option: str) -> list[int]:
    spellings = (table.names, str), (table.names, folded), (table.plain, folded)
    for names, spell in (*spellings, (table.plain, _last_step)):
        wanted = name if spell is str else folded(name)
        if found := [at for at, each in enumerate(names) if spell(each) == wanted]:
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
    sample = list(zip(*islice(table.rows.values(), 500), strict=True))
    columns = [[re.findall(r"\w+", cell_text(cell).lower()) for cell in each] for each in sample]
    sizes: dict[int, int] = {}
    for at, cells in enumerate(columns):
        size, name = sum(map(len, cells)), folded(table.plain[at])
        words = sum(not word[0].isdigit() for cell in cells for word in cell)
        is_prose = words >= _PROSE_WORDS * sum(map(bool, cells)) or name in _TEXT
        is_copy = any(_are_copies(cells, columns[other]) for other in sizes)
        if size and is_prose and not is_copy and name not in (*_TITLE, *_SOURCE, *_DATE, *_ID):
            sizes[at] = size
    listed = {at for at in sizes if any(isinstance(cell, list) for cell in sample[at])}
    if any(_last_step(table.plain[at]) in _TEXT for at in sizes.keys() - listed):
        sizes = {at: size for at, size in sizes.items() if at not in listed}  # Such as comments.
    best = sorted(sizes, key=lambda at: -sizes[at])
    if len(best) == 1 or (best and sizes[best[0]] >= 2 * sizes[best[1]]):
        return best[0]
    if len(named_so := [at for at in best if table.plain[at].endswith(".text")]) == 1:
        return named_so[0]
    candidates = ", ".join([table.names[at] for at in best[:8]] or table.names)
    raise InputError(f"which column holds the text? Give `Columns.text` one of: {candidates}")


def _are_copies(a: list[list[str]], b: list[list[str]]) -> bool:
    """Whether two columns differ in little but case and punctuation."""
    pairs = [(set(x), set(y)) for x, y in zip(a, b, strict=True)]
    return sum(len(x & y) for x, y in pairs) > 0.9 * sum(len(x | y) for x, y in pairs)


def _guessed_date(table: Table) -> int | None:
    def some_cells(at: int) -> list[str]:
        cells = (cell_text(row[at]) for row in islice(table.rows.values(), 20 * _SAMPLE))
        return list(islice(filter(None, cells), _SAMPLE))

    name = likeliest_date_column((name, some_cells(at)) for at, name in enumerate(table.names))
    return None if name is None else table.names.index(name)


def _dates(table: Table, at: int, order: str | None, place: str) -> dict[int, str]:
    """Those that can be read, by their row."""
    cells = {number: cell_text(row[at]) for number, row in table.rows.items()}
    read, dates, faults = DateReader(order, cells.values), dict[int, str](), []
    for number, cell in cells.items():
        try:
            dates |= {number: read(cell)} if cell else {}
        except InputError as error:
            faults.append(error)
    if faults:
        log.warning(
            f"{place}: {faults[0]}. In {len(faults)} rows the cell is kept only as metadata."
        )
    return dates


def row_fields(
    table: Table, columns: Columns, place: str, row_id: Callable[[int], str]
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row's place and its document's fields. A row with no text is counted and passed over."""
    if not any(table.plain):
        log.info(f"{place}: it has no header, so its columns are called column 1, column 2 ...")
    texts = [at for name in columns.text for at in _named(table, name, "`Columns.text`")]
    if not texts:
        texts = [_evident_text(table)]
        log.info(f'{place}: taking the text from the column "{table.names[texts[0]]}"')
    used = {
        "id": _column(table, columns.id, _ID, "`Columns.id`"),
        "title": _column(table, None, _TITLE),
        "date": _column(table, columns.date, _DATE, "`Columns.date`"),
        "source": _column(table, None, _SOURCE),
    }
    # A column that is only guessed to be the date stays in the metadata too.
    if (dated := used["date"]) is None and (dated := _guessed_date(table)) is not None:
        log.info(f'{place}: taking the dates from the column "{table.names[dated]}"')
    dates = {} if dated is None else _dates(table, dated, columns.date_order, place)
    empty = []
    for order, (number, row) in enumerate(table.rows.items(), 1):
        parts = (without_markup(cell_text(row[at])) for at in dict.fromkeys(texts))
        if not (text := "\n\n".join(filter(None, parts))):
            empty.append(number)
            continue
        fields = {name: None if at is None else cell_text(row[at]) for name, at in used.items()}
        fields["date"] = dates.get(number)
        taken = {*texts, *(at for name, at in used.items() if fields[name])}
        others = {table.names[at]: cell for at, cell in enumerate(row) if at not in taken}
        yield (
            number,
            {
                "id": fields["id"] or row_id(order),
                "title": without_markup(fields["title"] or "") or None,
                "text": unwrap(as_seen(text)),
                "source": fields["source"],
                "date": fields["date"],
                "date_source": fields["date"] and f"column {table.names[dated or 0]}",
                "metadata": {name: cell for name, cell in others.items() if cell not in ("", None)},
            },
        )
    if len(empty) == len(table.rows):
        raise InputError("its text column is empty; name another with `Columns.text`")
    if empty:
        log.warning(f"{place}: passed over {len(empty)} rows with no text, from row {empty[0]}")
