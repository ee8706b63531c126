"""Whole processes on a small library, beside importing sentence-transformers."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from benchmarks.harness import EXAMPLES, RUNS, Figure, causegraph, new_library, python

_COMMANDS = {
    ("why", "the town flooded"): 0.2,
    ("cases", "the town flooded"): 0.2,
    ("explain", "levee-breach-flood.txt"): 0.2,
    ("--help",): 0.05,
}


def _warmed(seconds: Callable[[int], float]) -> float:
    return median([seconds(run) for run in range(1 + RUNS)][1:])


def measure(folder: Path) -> Iterator[Figure]:
    with new_library(folder / "startup") as library:
        causegraph(home := library.server.home, "ingest", EXAMPLES)
        baseline = "import sentence_transformers"
        beside = baseline, _warmed(lambda _: python("-c", baseline))
        for command, target in _COMMANDS.items():
            seconds = _warmed(lambda _, own=command: python("-m", "causegraph", *own, home=home))
            yield Figure(f"causegraph {command[0]}", seconds, *beside, target)
        ingest = "-m", "causegraph", "ingest", EXAMPLES / "levee-breach-flood.txt", "--id-prefix"
        seconds = _warmed(lambda run: python(*ingest, run, home=home))
        yield Figure("ingest of one short file", seconds, *beside, 0.6)
