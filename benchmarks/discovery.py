"""Time `motifs`, `cluster` and `induce`, as whole commands, on synthetic libraries of two sizes."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Figure, causegraph, new_library
from benchmarks.synthetic import grow

COMMANDS = (
    ["motifs"],
    ["cluster"],
    ["induce"],
)


def measure(folder: Path) -> Iterator[Figure]:
    with new_library(folder / "discovery") as library:
        for size in 1000, 10_000:
            grow(library, size)
            for command in COMMANDS:
                seconds, memory = causegraph(library.server.home, *command)
                yield Figure(f"{' '.join(command)}, {size:,} graphs, in {memory:.1f} GB", seconds)
