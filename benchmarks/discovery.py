"""Time `report`, `induce`, `motifs` and `cluster`, as whole commands, on a synthetic library."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import RUNS, Figure, causegraph, medians, new_library
from benchmarks.synthetic import grow

_DOCUMENTS = 5000
_TARGETS = {"report": 20, "induce": 120, "motifs": None, "cluster": 10}  # Seconds of CPU.


def measure(folder: Path) -> Iterator[Figure]:
    """The report comes first, so it has no stored match or cluster to draw on."""
    page = folder / "report.html"
    with new_library(folder / "discovery") as library:
        grow(library, _DOCUMENTS)
        library.kinds.list()  # The first question after an import discovers kinds.
        for command, most in _TARGETS.items():
            options = ("--output", page) if command == "report" else ()
            runs = range(1 if command == "induce" else RUNS)  # A second would replace the first.
            usage = medians(causegraph(library.server.home, command, *options) for _ in runs)
            yield Figure(f"{command}, {_DOCUMENTS:,} graphs, CPU", usage.cpu_seconds, target=most)
            yield Figure(f"{command}, peak memory", usage.gigabytes, target=1.5, unit="GB")
    yield Figure("The report's page", page.stat().st_size / 1e6, target=10, unit="MB")
