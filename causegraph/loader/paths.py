"""Find the files under a path, stream their lines, and name the place of each fault."""

import io
import json
import logging
import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from causegraph.errors import InputError, OnError
from causegraph.limits import FILE_BYTES
from causegraph.loader.text import decode

log = logging.getLogger(__name__)

T = TypeVar("T")

STDIN = "<stdin>"
JSON_LINES = (".jsonl", ".ndjson")


@contextmanager
def naming(place: object, on_error: OnError) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        on_error(InputError(f"{place}: {error.strerror}; check the path and its permissions"))
    except InputError as error:
        on_error(InputError(f"{place}: {error}"))


def files(path: Path, suffixes: Collection[str], on_error: OnError) -> list[Path]:
    """A named file, or the readable files under a folder, apart from hidden and lock files."""
    if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on an overlong name.
        return [path]

    def unreadable(error: OSError) -> None:
        with naming(error.filename, on_error):
            raise error

    found = []
    for folder, folders, names in os.walk(path, onerror=unreadable):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        found += [Path(folder, name) for name in names if not name.startswith((".", "~$"))]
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


def check_size(path: Path) -> None:
    if (size := path.stat().st_size) > FILE_BYTES:
        raise InputError(f"{size:,} bytes, and a file may have {FILE_BYTES:,}; split it")
    if not size and path.is_file():
        raise InputError("an empty file, which holds no text; remove it or fill it in")


def whole_text(path: Path) -> str:
    check_size(path)
    return decode(path.read_bytes())


def file_lines(path: Path) -> Iterator[bytes]:
    """The lines of a JSON Lines file. Those of UTF-16 come as UTF-8."""
    with path.open("rb") as file:
        encoding = json.detect_encoding(file.peek(4)[:4])
        try:
            for line in io.TextIOWrapper(file, encoding, "surrogateescape"):
                yield line.encode(errors="surrogateescape")
        except UnicodeError as error:
            raise InputError("a binary file, not text; save JSON Lines as UTF-8") from error


def records(
    lines: Iterable[bytes],
    origin: str,
    parse: Callable[[str, str, str | None], T],
    on_error: OnError,
) -> Iterator[T]:
    empty = True
    for number, line in enumerate(lines, 1):
        with naming(f"{origin}, line {number}", on_error):
            if text := decode(line).strip():
                empty = False
                yield parse(text, origin, None if origin == STDIN else f"{origin}#{number}")
    if empty:
        raise InputError("holds no record; put one JSON object on each line")
