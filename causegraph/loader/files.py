"""Stream documents and graphs from files, folders and standard input."""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TypeVar

from causegraph.errors import InputError, OnError, reraise
from causegraph.graph import Document, Graph
from causegraph.loader.markdown import markdown_text
from causegraph.loader.records import parse_corpus, parse_document, parse_graph, text_id, validated
from causegraph.loader.schema_file import parse_schemas
from causegraph.schema import Schema

log = logging.getLogger(__name__)

D = TypeVar("D")
Source = str | Path | Document

STDIN = "<stdin>"
_ENCODING = "utf-8-sig"
_MARKDOWN = (".md", ".markdown")
_JSON_LINES = (".jsonl", ".ndjson")
_DOCUMENTS = (".txt", *_MARKDOWN, *_JSON_LINES)


def read_documents(sources: Iterable[Source], on_error: OnError = reraise) -> Iterator[Document]:
    """The documents of each path; "-" is standard input.

    A file or line that cannot be read goes to `on_error`, and reading goes on if that returns.
    """
    for source in sources:
        if isinstance(source, Document):
            yield source
        elif str(source) == "-":
            with _naming(STDIN, on_error):
                yield from _piped_documents(on_error)
        else:
            for path in _files(Path(source), _DOCUMENTS, on_error):
                with _naming(path, on_error):
                    yield from _file_documents(path, on_error)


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
            with _naming(STDIN, on_error):
                yield from _records(sys.stdin.buffer, STDIN, parse_graph, on_error)
        else:
            for path in _files(Path(source), (*_JSON_LINES, ".json", ".toml"), on_error):
                with _naming(path, on_error), path.open("rb") as file:
                    origin, suffix = str(path.resolve()), path.suffix.lower()
                    if suffix == ".json":
                        yield from parse_corpus(file.read(), origin)
                    elif suffix == ".toml":
                        yield from parse_schemas(_text(file.read()), origin)
                    else:
                        yield from _records(file, origin, parse_graph, on_error)


@contextmanager
def _naming(place: object, on_error: OnError) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        on_error(InputError(f"{place}: not UTF-8 text (byte {error.start}); save it as UTF-8"))
    except OSError as error:
        on_error(InputError(f"{place}: {error.strerror}; check the path and its permissions"))
    except InputError as error:
        on_error(InputError(f"{place}: {error}"))


def _files(path: Path, suffixes: tuple[str, ...], on_error: OnError) -> list[Path]:
    """A named file, or the readable files under a folder, apart from hidden ones."""
    if not path.is_dir():
        return [path]

    def unreadable(error: OSError) -> None:
        with _naming(error.filename, on_error):
            raise error

    found = []
    for folder, folders, names in os.walk(path, onerror=unreadable):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(folder, name) for name in names if not name.startswith(".")]
    readable = sorted(file for file in found if file.suffix.lower() in suffixes)
    if not readable:
        on_error(
            InputError(f"{path}: no {', '.join(suffixes)} file in this folder; check the path")
        )
    elif others := sorted({file.suffix or file.name for file in set(found) - set(readable)}):
        log.warning(
            f"{path}: passed over {len(found) - len(readable)} other files ({', '.join(others)})"
        )
    return readable


def _file_documents(path: Path, on_error: OnError) -> Iterator[Document]:
    origin, suffix = str(path.resolve()), path.suffix.lower()
    with path.open("rb") as file:
        if suffix in _JSON_LINES:
            yield from _records(file, origin, parse_document, on_error)
        elif suffix in _DOCUMENTS:
            text = _text(file.read())
            title, text = markdown_text(text) if suffix in _MARKDOWN else (None, text)
            yield _whole(origin, title or path.stem, text, origin)
        else:
            raise InputError("this kind of file is not read; convert it to .txt, .md or .jsonl")


def _piped_documents(on_error: OnError) -> Iterator[Document]:
    """JSON Lines if the input opens with a brace, else one plain text."""
    lines = iter(sys.stdin.buffer)
    first = next((line for line in lines if line.strip()), b"")
    if first.decode(_ENCODING).lstrip().startswith("{"):
        yield from _records(chain([first], lines), STDIN, parse_document, on_error)
    else:
        text = _text(first + b"".join(lines))
        yield _whole(text_id(text), None, text, STDIN)


def _text(data: bytes) -> str:
    text = data.decode(_ENCODING).replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise InputError("binary data or UTF-16, not UTF-8 text; save it as UTF-8")
    return text


def _whole(id: str, title: str | None, text: str, origin: str) -> Document:
    if not text.strip():
        raise InputError("holds no text; remove it or fill it in")
    fields = {"id": id, "title": title, "text": text, "source": origin, "origin": origin}
    return validated(Document, fields)


def _records(
    lines: Iterable[bytes],
    origin: str,
    parse: Callable[[str, str, str | None], D],
    on_error: OnError,
) -> Iterator[D]:
    empty = True
    for number, line in enumerate(lines, 1):
        with _naming(f"{origin}, line {number}", on_error):
            if text := line.decode(_ENCODING).strip():
                empty = False
                yield parse(text, origin, None if origin == STDIN else f"{origin}#{number}")
    if empty:
        raise InputError("holds no record; put one JSON object on each line")
