"""Zip files, and the office formats that are zip files inside."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZipFile, ZipInfo

from causegraph.errors import InputError
from causegraph.limits import PACKED_FILES, UNPACKED_BYTES


@contextmanager
def blaming_damage(kind: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Of styles and such, which are not read.
            yield
    except InputError:
        raise
    except (KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # Damage can make these libraries raise anything, even a panic.
        raise InputError(
            f"not a {kind} file that can be read: damaged, of another kind, or with a "
            f"password ({error}); open it and save it again as {kind}"
        ) from error


def open_zip(data: bytes, kind: str) -> ZipFile:
    """One that is past a limit is refused before any of it is unpacked."""
    with blaming_damage(kind):
        archive = ZipFile(BytesIO(data))
    if (size := sum(part.file_size for part in archive.infolist())) > UNPACKED_BYTES:
        raise InputError(
            f"unpacks to {size:,} bytes, and the limit is {UNPACKED_BYTES:,}; split it"
        )
    if (count := len(archive.infolist())) > PACKED_FILES:
        raise InputError(f"holds {count:,} files, and the limit is {PACKED_FILES:,}; unpack it")
    return archive


def unpack(archive: ZipFile, part: ZipInfo) -> bytes:
    if part.flag_bits & 1:
        raise InputError("has a password; unpack the zip file yourself, and give the folder")
    with blaming_damage("ZIP"), archive.open(part) as file:
        return file.read(part.file_size)  # Its stated size is the one that was checked.
