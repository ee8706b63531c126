"""Stream documents and graphs from files, folders and standard input."""

import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from causegraph.errors import InputError, OnError, reraise
from causegraph.loader.formats import SUFFIXES, File
from causegraph.loader.json_lines import JsonLines
from causegraph.loader.paths import (
    JSON_LINES,
    STDIN,
    blaming,
    file_lines,
    files,
    naming,
    records,
    whole_bytes,
)
from causegraph.loader.records import checked_document, parse_corpus, parse_graph, text_id
from causegraph.loader.schema_file import parse_schemas
from causegraph.loader.tables import Columns
from causegraph.loader.text import as_seen, decode, unwrap
from causegraph.records.graph import Document, Graph
from causegraph.records.schema import Schema

Source = str | Path | Document


def read_documents(
    sources: Iterable[Source], on_error: OnError = reraise, columns: Columns | None = None
) -> Iterator[Document]:
    """The documents of each path; "-" is standard input.

    A file or row that cannot be read goes to `on_error`, and reading goes on if that returns.
    """
    columns, seen = columns or Columns(), set[Path]()
    for source in sources:
        if isinstance(source, Document):
            yield source
        elif str(source) == "-":
            with naming(STDIN, on_error):
                yield from _piped_documents(columns, on_error)
        else:
            for path in document_files(Path(source), on_error, seen):
                fail = blaming(os.path.realpath(path), on_error)
                with naming(path, fail):
                    yield from _file_documents(path, columns, fail)


def document_files(path: Path, on_error: OnError, seen: set[Path]) -> Iterator[Path]:
    """The files at a path, without those that were `seen` under another."""
    for file in files(path, SUFFIXES, on_error):
        if (real := Path(os.path.realpath(file))) not in seen:
            seen.add(real)
            yield file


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
                        yield from parse_corpus(decode(whole_bytes(path)), origin)
                    elif suffix == ".toml":
                        yield from parse_schemas(decode(whole_bytes(path)), origin)
                    else:
                        yield from records(file_lines(path), origin, parse_graph, on_error)


def _file_documents(path: Path, columns: Columns, on_error: OnError) -> Iterator[Document]:
    origin, suffix = str(path.resolve()), path.suffix.lower()
    if suffix in JSON_LINES:
        lines = partial(file_lines, path)
        return JsonLines(origin, columns, lines).documents(lines(), on_error)
    if suffix not in SUFFIXES and path.stat():
        raise InputError(f"this kind of file is not read; convert it to {', '.join(SUFFIXES)}")
    return File(str(path), origin, columns, on_error).documents(whole_bytes(path))


def _piped_documents(columns: Columns, on_error: OnError) -> Iterator[Document]:
    """JSON Lines if the input opens with a brace, else one plain text."""
    lines = iter(sys.stdin.buffer)
    first = next((line for line in lines if line.strip()), b"")
    if first.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{"):
        yield from JsonLines(STDIN, columns).documents(chain([first], lines), on_error)
    else:
        text = unwrap(as_seen(decode(first + b"".join(lines))))
        fields = {"id": text_id(text), "text": text, "source": STDIN, "origin": STDIN}
        yield checked_document(fields, columns.date_order)
