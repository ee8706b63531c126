"""The documents of one file's bytes, by the reader for its extension."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import chain
from pathlib import PurePath
from typing import Any

from causegraph.errors import InputError, OnError
from causegraph.loader import delimited, packed
from causegraph.loader.dates import DateReader, date_in_name
from causegraph.loader.grid import Table, find_table
from causegraph.loader.json_lines import JsonLines
from causegraph.loader.json_tables import json_table
from causegraph.loader.paths import JSON_LINES, blaming, check_size, is_hidden, naming, pass_over
from causegraph.loader.prose import Prose, assemble
from causegraph.loader.records import checked_document, parse_json
from causegraph.loader.tables import Columns, row_fields
from causegraph.loader.text import as_seen, block_as_seen, check_length, decode, plain_prose
from causegraph.records.graph import Document

log = logging.getLogger(__name__)

_MARKUP = {
    **dict.fromkeys((".md", ".markdown", ".qmd"), "markdown"),
    **dict.fromkeys((".html", ".htm"), "html"),
    ".rst": "rst",
}
_OFFICE = {".docx": "office.read_docx", ".odt": "office.read_odt", ".pptx": "slides.read"}
_WORKBOOKS = {".xlsx": "sheets.read_xlsx", ".xls": "sheets.read_xls"}
SUFFIXES = (
    ".txt", *_MARKUP, ".pdf", *_OFFICE, ".eml", ".csv", ".tsv", *_WORKBOOKS, ".json", *JSON_LINES,
    ".zip",
)  # fmt: skip
_EMBEDDED = re.compile(r"(?<=;base64,)[\w+/=]+")  # Pictures and fonts.
_MOST_HOLDERS = 4  # Mails within mails.


def _reader(name: str) -> Any:
    """The formats' libraries are slow to import, and most runs need few."""
    module, function = name.split(".")
    return getattr(import_module(f"{__package__}.{module}"), function)


@dataclass(frozen=True)
class File:
    """`name` is for messages, and `origin` is its resolved path.

    One that is in a zip file or a mail has that file's path before its own, as if in a folder, and
    the extensions of those `holders`.
    """

    name: str
    origin: str
    columns: Columns
    on_error: OnError
    holders: tuple[str, ...] = ()

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def documents(self, data: bytes) -> Iterator[Document]:
        suffix = self.suffix
        if suffix == ".zip":
            yield from self._zipped(data)
        elif suffix == ".eml":
            yield from self._mail(data)
        elif suffix == ".pdf":
            yield self._whole(_reader("pdf.read")(data, self.name))
        elif suffix in _OFFICE:
            yield self._whole(_reader(_OFFICE[suffix])(data))
        elif suffix in _WORKBOOKS:
            yield from self._workbook(_reader(_WORKBOOKS[suffix])(data))
        elif suffix in JSON_LINES:
            lines = decode(data).encode(errors="replace").split(b"\n")
            reader = JsonLines(self.origin, self.columns, lines.copy)
            yield from reader.documents(lines, self.on_error)
        else:
            yield from self._text(as_seen(decode(data)))

    def _text(self, text: str) -> Iterator[Document]:
        if self.suffix in _MARKUP:
            text = _EMBEDDED.sub("", text)
            check_length(len(text), slack=20 if "htm" in self.suffix else 2)
            yield self._whole(_reader(f"{_MARKUP[self.suffix]}.read")(text))
        elif self.suffix == ".json":
            cure = "if it has an object on each line, give it the extension .jsonl"
            yield from self._rows(json_table(parse_json(text, cure)))
        elif self.suffix != ".txt" or delimited.is_table(text, self.columns.text_names):
            delimiter = delimited.find_delimiter(text)
            grid = delimited.read_rows(text, delimiter)
            yield from self._rows(find_table(grid, self.columns.known, delimiter))
        else:
            check_length(len(text), slack=2)
            yield self._whole(plain_prose(text))

    def _whole(self, prose: Prose) -> Document:
        text, headings, page_starts = assemble(map(block_as_seen, prose.blocks))
        stem, date, source = PurePath(self.name).stem, None, prose.date_source
        try:
            date = prose.date and DateReader(self.columns.date_order)(prose.date)
        except InputError as error:
            log.warning(f"{self.name}: {error}")
        if not date:
            date, source = date_in_name(stem), "file name"
        fields = dict.fromkeys(("id", "source", "origin"), self.origin) | {
            "title": prose.title or prose.opening_heading() or stem,
            "text": text,
            "date": date,
            "date_source": date and source,
            "metadata": {"page_starts": page_starts} if page_starts else {},
        }
        marked = {} if self.suffix in (".txt", ".eml") and not headings else {"headings": headings}
        return checked_document(fields | marked, self.columns.date_order)

    def _rows(self, table: Table, sheet: str = "") -> Iterator[Document]:
        """A fault of the whole table is raised at once, and that of a row when it is reached."""
        place = f"{self.name}, sheet {sheet}" if sheet else self.name
        prefix = f"{self.origin}#{sheet}!" if sheet else f"{self.origin}#"
        rows = row_fields(table, self.columns, place, lambda row: f"{prefix}{row}")
        return self._row_documents(chain([next(rows)], rows), place)

    def _row_documents(
        self, rows: Iterator[tuple[int, dict[str, Any]]], place: str
    ) -> Iterator[Document]:
        for number, fields in rows:
            with naming(f"{place}, row {number}", self.on_error):
                more = {"source": fields["source"] or self.origin, "origin": self.origin}
                yield checked_document(fields | more, self.columns.date_order)

    def _workbook(self, grids: dict[str, list[list[Any]]]) -> Iterator[Document]:
        sheets = {name: grid for name, grid in grids.items() if any(map(any, grid))}
        faults = []
        for number, (name, grid) in enumerate(sheets.items()):
            try:  # The first sheet's ids do not change when another is added.
                table = find_table(grid, self.columns.known)
                if len(sheets) > 1 and not any(table.plain):
                    raise InputError("has no header; add a first row that names the columns")
                documents = self._rows(table, name if number else "")
            except InputError as error:
                faults.append(f"sheet {name}: {error}")
            else:
                yield from documents
        if len(faults) == len(sheets):
            raise InputError("; ".join(faults) or "holds no row; remove it or fill it in")
        for fault in faults:  # A sheet of notes beside the data is no failure.
            log.warning(f"{self.name}: passed over {fault}")

    def _inner(self, names: Sequence[str]) -> dict[int, "File"]:
        """The files in this one that can be read, by their place. A zip in a zip is not opened."""
        holders, inner, others = (*self.holders, self.suffix), {}, []
        for at, name in enumerate(names):
            name = name.replace("\\", "/").strip("/")
            suffix = PurePath(name).suffix.lower()
            is_too_deep = len(holders) > _MOST_HOLDERS or (suffix == ".zip" and suffix in holders)
            if suffix in SUFFIXES and not is_too_deep:
                name, origin = f"{self.name}/{name}", f"{self.origin}/{name}"
                inner[at] = File(
                    name, origin, self.columns, blaming(origin, self.on_error), holders
                )
            else:
                others.append(name)
        pass_over(self.name, others, self.on_error)
        return inner

    def _zipped(self, data: bytes) -> Iterator[Document]:
        archive = packed.open_zip(data, "ZIP")
        parts = sorted(archive.infolist(), key=lambda part: part.filename)
        parts = [
            part
            for part in parts
            if not (part.is_dir() or any(map(is_hidden, PurePath(part.filename).parts)))
        ]
        if not (inner := self._inner([part.filename for part in parts])):
            raise InputError(f"holds no {', '.join(SUFFIXES[:-1])} file; check what is in it")
        for at, file in inner.items():
            with naming(file.name, file.on_error):
                check_size(parts[at].file_size)
                yield from file.documents(packed.unpack(archive, parts[at]))

    def _mail(self, data: bytes) -> Iterator[Document]:
        body, attached = _reader("mail.read")(data)
        inner = self._inner([name for name, _ in attached])
        if not inner or any(block.text.strip() for block in body.blocks):
            with naming(self.name, self.on_error):
                yield self._whole(body)
        for at, file in inner.items():
            with naming(file.name, file.on_error):
                yield from file.documents(attached[at][1])
