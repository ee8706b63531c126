"""How much memory the private server gets, by the size of its library and of the machine."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_MB = 2**20
_ROOM_TO_GROW = 1.5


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
    store = sum(file.stat().st_size for file in database.glob("neostore*"))
    return allowance(store // _MB, _machine_bytes() // _MB)


def _machine_bytes() -> int:
    total: int = psutil.virtual_memory().total
    with suppress(OSError, ValueError):  # A container may be allowed less.
        return min(total, int(Path("/sys/fs/cgroup/memory.max").read_text("ascii")))
    return total
