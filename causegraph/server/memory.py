"""What the private server gets, by the size of its library and of the machine."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_MB = 2**20
_ROOM_TO_GROW = 1.5
_SMALL_STORE, _FEW_CORES = 200, 4  # That many megabytes hold about 10,000 short reports.


class Memory(NamedTuple):
    """In megabytes. Both are ceilings: the server takes no more than it uses."""

    heap: int
    page_cache: int


def allowance(store: int, machine: int) -> Memory:
    """From the megabytes of a library's store and of the machine's memory.

    Together they stay near a third of the machine. The rest is for the models, and for the vector
    indexes, which Neo4j leaves to the operating system's own cache.
    """
    wanted = int(_ROOM_TO_GROW * store)
    return Memory(
        heap=max(512, min(2048 + store // 8, machine // 8, 8192)),
        page_cache=max(128, min(max(wanted, machine // 16), machine // 4)),
    )


def for_library(database: Path) -> Memory:
    """`database` is the store's folder, which need not exist yet."""
    return allowance(_megabytes(database), _machine_bytes() // _MB)


def compiler_options(database: Path) -> list[str]:
    """On few cores, Java's second compiler takes more from an ingest than a small library gains."""
    is_small = _megabytes(database) < _SMALL_STORE and (psutil.cpu_count() or 1) <= _FEW_CORES
    return ["-XX:TieredStopAtLevel=1"] if is_small else []


def _megabytes(database: Path) -> int:
    return sum(file.stat().st_size for file in database.glob("neostore*")) // _MB


def _machine_bytes() -> int:
    total: int = psutil.virtual_memory().total
    with suppress(OSError, ValueError):  # A container may be allowed less.
        return min(total, int(Path("/sys/fs/cgroup/memory.max").read_text("ascii")))
    return total
