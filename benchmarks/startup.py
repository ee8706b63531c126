"""Whole processes, beside importing sentence-transformers. Each figure is the median of five."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.harness import EXAMPLES, Figure, causegraph, new_library, python

_RUNS = 5


def measure(folder: Path) -> Iterator[Figure]:
    with new_library(folder / "startup") as library:
        causegraph(home := library.server.home, "ingest", EXAMPLES)

        def seconds(*arguments: str) -> float:
            return median([python(*arguments, home=home) for _ in range(1 + _RUNS)][1:])

        baseline = "import sentence_transformers"
        beside = baseline, seconds("-c", baseline)
        why = seconds("-m", "causegraph", "why", "the town flooded")
        yield Figure("causegraph why", why, *beside, 0.3)
        yield Figure("causegraph --help", seconds("-m", "causegraph", "--help"), *beside, 0.05)
