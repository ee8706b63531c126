"""Stream documents and graphs from files, folders and standard input."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from causegraph.errors import InputError, OnError, reraise
from causegraph.graph import Document, Graph
from causegraph.loader.grid import Table, csv_rows, find_table
from causegraph.loader.html import html_text
from causegraph.loader.markdown import markdown_text
from causegraph.loader.office import docx_text, xlsx_sheets
from causegraph.loader.paths import (
    JSON_LINES,
    STDIN,
    check_size,
    file_lines,
    files,
    naming,
    records,
    whole_text,
)
from causegraph.loader.pdf import pdf_text
from causegraph.loader.records import (
    checked_document,
    json_table,
    parse_corpus,
    parse_document,
    parse_graph,
    text_id,
)
from causegraph.loader.schema_file import parse_schemas
from causegraph.loader.tables import Columns, row_fields
from causegraph.loader.text import decode, unwrap
from causegraph.schema import Schema

log = logging.getLogger(__name__)

Source = str | Path | Document

_MARKED_UP: dict[str, Callable[[str], tuple[str | None, str]]] = {
    ".md": markdown_text,
    ".markdown": markdown_text,
    ".html": html_text,
    ".htm": html_text,
}
_TABLES = (".csv", ".tsv", ".xlsx", ".json")
_DOCUMENTS = (".txt", *_MARKED_UP, ".pdf", ".docx", *_TABLES, *JSON_LINES)


def read_documents(
    sources: Iterable[Source], on_error: OnError = reraise, columns: Columns | None = None
) -> Iterator[Document]:
    """The documents of each path; "-" is standard input.

    A file or row that cannot be read goes to `on_error`, and reading goes on if that returns.
    """
    columns = columns or Columns()
    for source in sources:
        if isinstance(source, Document):
            yield source
        elif str(source) == "-":
            with naming(STDIN, on_error):
                yield from _piped_documents(columns, on_error)
        else:
            for path in document_files(Path(source), on_error):
                with naming(path, on_error):
                    yield from _file_documents(path, columns, on_error)


def document_files(path: Path, on_error: OnError) -> list[Path]:
    return files(path, _DOCUMENTS, on_error)


def read_graphs(
    sources: Iterable[str | Path | Graph], on_error: OnError = reraise
) -> Iterator[Graph]:
    """The graphs of each graph file or corpus, without its schemas."""
    return (each for each in read_records(sources, on_error) if isinstance(each, Graph))


def read_records(
    sources: Iterable[str | Path | Graph | Schema], on_error: OnError = reraise
) -> Iterator[Graph | Schema]:
    """The graphs and schemas of each file, as `read_documents` reads documents."""
    for source in sources:
        if isinstance(source, Graph | Schema):
            yield source
        elif str(source) == "-":
            with naming(STDIN, on_error):
                yield from records(sys.stdin.buffer, STDIN, parse_graph, on_error)
        else:
            for path in files(Path(source), (*JSON_LINES, ".json", ".toml"), on_error):
                with naming(path, on_error):
                    origin, suffix = str(path.resolve()), path.suffix.lower()
                    if suffix == ".json":
                        yield from parse_corpus(whole_text(path), origin)
                    elif suffix == ".toml":
                        yield from parse_schemas(whole_text(path), origin)
                    else:
                        yield from records(file_lines(path), origin, parse_graph, on_error)


def _file_documents(path: Path, columns: Columns, on_error: OnError) -> Iterator[Document]:
    origin, suffix = str(path.resolve()), path.suffix.lower()
    if suffix in JSON_LINES:
        parse = partial(parse_document, columns=columns)
        yield from records(file_lines(path), origin, parse, on_error)
        return
    check_size(path)
    if suffix in _TABLES:
        yield from _table_documents(path, columns, on_error)
        return
    title, metadata = None, {}
    if suffix == ".pdf":
        text, metadata["page_starts"] = pdf_text(path)
    elif suffix == ".docx":
        title, text = docx_text(path)
    elif suffix in _MARKED_UP:
        title, text = _MARKED_UP[suffix](whole_text(path))
    elif suffix == ".txt":
        text = unwrap(whole_text(path))
    else:
        raise InputError(f"this kind of file is not read; convert it to {', '.join(_DOCUMENTS)}")
    fields = {"id": origin, "title": title or path.stem, "text": text, "metadata": metadata}
    yield checked_document(fields | {"source": origin, "origin": origin})


def _table_documents(path: Path, columns: Columns, on_error: OnError) -> Iterator[Document]:
    origin, suffix = str(path.resolve()), path.suffix.lower()

    def documents(table: Table, sheet: str = "") -> Iterator[Document]:
        place = f"{path}, sheet {sheet}" if sheet else str(path)
        prefix = f"{origin}#{sheet}!" if sheet else f"{origin}#"
        for number, fields in row_fields(table, columns, place, lambda row: f"{prefix}{row}"):
            with naming(f"{place}, row {number}", on_error):
                more: dict[str, Any] = {"source": fields["source"] or origin, "origin": origin}
                yield checked_document(fields | more)

    if suffix == ".json":
        yield from documents(json_table(whole_text(path)))
    elif suffix != ".xlsx":
        yield from documents(find_table(csv_rows(whole_text(path)), columns.known))
    else:
        sheets = {name: grid for name, grid in xlsx_sheets(path).items() if any(map(any, grid))}
        faults = []
        for number, (name, grid) in enumerate(sheets.items()):
            try:  # The first sheet's ids do not change when another is added.
                yield from documents(find_table(grid, columns.known), name if number else "")
            except InputError as error:
                faults.append(f"sheet {name}: {error}")
        if len(faults) == len(sheets):
            raise InputError("; ".join(faults) or "holds no row; remove it or fill it in")
        for fault in faults:  # A sheet of notes beside the data is no failure.
            log.warning(f"{path}: passed over {fault}")


def _piped_documents(columns: Columns, on_error: OnError) -> Iterator[Document]:
    """JSON Lines if the input opens with a brace, else one plain text."""
    lines = iter(sys.stdin.buffer)
    first = next((line for line in lines if line.strip()), b"")
    if first.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{"):
        parse = partial(parse_document, columns=columns)
        yield from records(chain([first], lines), STDIN, parse, on_error)
    else:
        text = unwrap(decode(first + b"".join(lines)))
        yield checked_document(
            {"id": text_id(text), "text": text, "source": STDIN, "origin": STDIN}
        )
