"""Find the files under a path, stream their lines, and name the place of each fault."""

import io
import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from causegraph.errors import InputError, OnError, PassedOver
from causegraph.limits import FILE_BYTES
from causegraph.loader.text import decode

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


def blaming(file: str, on_error: OnError) -> OnError:
    def fail(error: InputError) -> None:
        error.file = error.file or file
        on_error(error)

    return fail


def is_hidden(name: str) -> bool:
    """Lock files and a Mac's resource forks count too."""
    return name.startswith((".", "~$", "__MACOSX")) and name != ".."


def pass_over(place: object, names: Collection[str], on_error: OnError) -> None:
    if names:
        kinds = ", ".join(sorted({Path(name).suffix or Path(name).name for name in names}))
        notice = PassedOver(f"{place}: passed over {len(names)} other files ({kinds})")
        notice.count = len(names)
        on_error(notice)


def files(path: Path, suffixes: Collection[str], on_error: OnError) -> list[Path]:
    """A named file, or the readable files under a folder, apart from hidden and lock files."""
    if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on an overlong name.
        return [path]

    def unreadable(error: OSError) -> None:
        with naming(error.filename, on_error):
            raise error

    found = []
    for folder, folders, names in os.walk(path, onerror=unreadable):
        folders[:] = [name for name in folders if not is_hidden(name)]
        found += [Path(folder, name) for name in names if not is_hidden(name)]
    readable = sorted(file for file in found if file.suffix.lower() in suffixes)
    if not readable:
        on_error(
            InputError(f"{path}: no {', '.join(suffixes)} file in this folder; check the path")
        )
    else:
        pass_over(path, [str(file) for file in set(found) - set(readable)], on_error)
    return readable


def check_size(size: int) -> None:
    if size > FILE_BYTES:
        raise InputError(f"{size:,} bytes, and a file may have {FILE_BYTES:,}; split it")
    if not size:
        raise InputError("an empty file, which holds no text; remove it or fill it in")


def whole_bytes(path: Path) -> bytes:
    if path.is_file():
        check_size(path.stat().st_size)
    return path.read_bytes()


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
