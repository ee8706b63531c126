"""JSON Lines as documents. They are streamed, and their text is kept exactly."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from causegraph.errors import InputError, OnError
from causegraph.loader.date_columns import likeliest_date_column
from causegraph.loader.dates import DateReader
from causegraph.loader.grid import cell_text, folded
from causegraph.loader.json_tables import flattened
from causegraph.loader.paths import records
from causegraph.loader.records import checked_document, parse_object, record_fields, text_id
from causegraph.loader.tables import Columns
from causegraph.loader.text import decode
from causegraph.records.graph import Document

log = logging.getLogger(__name__)

Lines = Callable[[], Iterable[bytes]]


def _key(cells: dict[str, Any], name: str) -> str | None:
    return name if name in cells else next((k for k in cells if folded(k) == folded(name)), None)


class JsonLines:
    """`again` gives the lines once more, and is called only to settle the order of a date."""

    def __init__(self, origin: str, columns: Columns, again: Lines = list) -> None:
        self._origin, self._columns, self._again = origin, columns, again
        self._readers: dict[str, DateReader] = {}
        self._has_warned = False

    def documents(self, lines: Iterable[bytes], on_error: OnError) -> Iterator[Document]:
        return records(lines, self._origin, self._document, on_error)

    def _document(self, line: str, origin: str, fallback_id: str | None) -> Document:
        record = parse_object(line)
        cells = flattened(record)

        def take(name: str) -> Any:
            key = _key(cells, name)
            return key and record.pop(key, cells[key])

        parts = (take(name) for name in self._columns.text or ["text"])
        texts = (cell_text(each) if isinstance(each, list) else each for each in parts)
        if not (text := "\n\n".join(each for each in texts if isinstance(each, str))).strip():
            raise InputError(
                'no text; give the document as a string under "text", '
                f"or give `Columns.text` one of: {', '.join(cells)}"
            )
        for field, name in ("id", self._columns.id or "id"), ("title", "title"):
            if (value := take(name)) is not None:
                record[field] = value
        key = _key(cells, self._columns.date or "date") or likeliest_date_column(
            (name, [cell_text(cell)]) for name, cell in cells.items() if cell and name != "text"
        )
        stated = cell_text(cells[key]) if key else ""
        date = self._date(key, stated) if key and stated else None
        other = record.pop("date", None)
        fields = record_fields(record) | {"text": text, "origin": origin, "date": date}
        if other not in (None, "", date) and isinstance(held := fields.get("metadata") or {}, dict):
            fields["metadata"] = {"date": other} | held  # It may say more, or be no date.
        fields["date_source"] = date and f"column {key}"
        if fields.get("id") in (None, ""):
            fields["id"] = fallback_id or text_id(text)
        return checked_document(fields, self._columns.date_order)

    def _column(self, key: str) -> Iterator[str]:
        for line in self._again():
            with suppress(InputError):
                yield cell_text(flattened(parse_object(decode(line))).get(key))

    def _date(self, key: str, stated: str) -> str | None:
        if key not in self._readers:
            self._readers[key] = DateReader(self._columns.date_order, partial(self._column, key))
        try:
            return self._readers[key](stated)
        except InputError as error:
            if not self._has_warned:
                log.warning(f"{self._origin}: {error}. Such a value is kept only as metadata.")
            self._has_warned = True
            return None
