"""What the benchmarks share: a figure beside its baseline, timed processes, and new libraries."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

from causegraph import Library

EXAMPLES = Path(__file__).parent.parent / "examples"
RUNS = 3  # A figure is the median of so many.

# A child's peak memory counts its parent's, so a small process stands between the two.
_PEAK = """import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.executable, sys.argv[2:]), 0)
open(sys.argv[1], "w").write(f"{usage.ru_maxrss} {usage.ru_utime + usage.ru_stime}")
sys.exit(bool(status))"""
_PEAK_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass
class Figure:
    """`target` bounds the ratio of `value` to `baseline`, or else `value` itself."""

    what: str
    value: float
    beside: str = ""
    baseline: float | None = None
    target: float | None = None
    unit: str = "s"
    at_least: bool = False

    @property
    def measure(self) -> float:
        return self.value if self.baseline is None else self.value / self.baseline

    @property
    def is_met(self) -> bool:
        if self.target is None:
            return True
        return self.measure >= self.target if self.at_least else self.measure <= self.target

    def __str__(self) -> str:
        line = f"{self.what}: {self.value:.4g} {self.unit}".strip()
        if self.baseline is not None:
            line += f"; {self.beside}: {self.baseline:.4g} {self.unit}; ratio {self.measure:.3f}"
        if self.target is not None:
            bound = "at least" if self.at_least else "at most"
            line += f" ({bound} {self.target}: {'met' if self.is_met else 'MISSED'})"
        return line


class Usage(NamedTuple):
    seconds: float
    gigabytes: float
    cpu_seconds: float


def _run(command: list[str], home: Path | None) -> float:
    settings = {"NEO4J_URI": "", "CAUSEGRAPH_HOME": str(home)} if home else {}
    began = time.perf_counter()
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    # An ingest that refuses a few rows, such as those in Spanish, has still done its work.
    if done.returncode and "\nDocuments: " not in done.stderr:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return time.perf_counter() - began


def python(*arguments: object, home: Path | None = None) -> float:
    """The seconds of a whole Python process."""
    return _run([sys.executable, *map(str, arguments)], home)


def causegraph(home: Path, *arguments: object) -> Usage:
    """The time and peak memory of a whole command. The server's memory is apart."""
    with tempfile.NamedTemporaryFile("r") as peak:
        command = sys.executable, "-m", "causegraph", *arguments
        seconds = python("-c", _PEAK, peak.name, *command, home=home)
        memory, cpu_seconds = map(float, peak.read().split())
        return Usage(seconds, memory * _PEAK_UNIT / 1e9, cpu_seconds)


def medians(usages: Iterable[Usage]) -> Usage:
    return Usage(*map(median, zip(*usages, strict=True)))


@contextmanager
def kept_library(home: Path) -> Iterator[Library]:
    with Library(home) as library:
        try:
            library.start()
            library.schemas()  # Stocks it.
            yield library
        finally:
            library.server.stop()


@contextmanager
def new_library(home: Path) -> Iterator[Library]:
    home.parent.mkdir(parents=True, exist_ok=True)
    home = Path(tempfile.mkdtemp(prefix=home.name, dir=home.parent))
    try:
        with kept_library(home) as library:
            yield library
    finally:
        shutil.rmtree(home)
