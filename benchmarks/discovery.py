"""Time `induce`, `motifs` and `cluster`, as whole commands, on a synthetic library."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Figure, causegraph, new_library
from benchmarks.synthetic import grow

_DOCUMENTS = 5000
_TARGETS = {"induce": (120, 1.5), "motifs": (None, None), "cluster": (None, None)}  # s and GB.


def measure(folder: Path) -> Iterator[Figure]:
    with new_library(folder / "discovery") as library:
        grow(library, _DOCUMENTS)
        for command, (most_seconds, most_memory) in _TARGETS.items():
            seconds, memory = causegraph(library.server.home, command)
            yield Figure(f"{command}, {_DOCUMENTS:,} graphs", seconds, target=most_seconds)
            yield Figure(f"{command}, peak memory", memory, target=most_memory, unit="GB")
