"""An analyst's jobs, as whole commands, on a large table of accident reports."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import RUNS, Figure, causegraph, kept_library, medians

_EVENT = "a worker fell"
_MOST_SECONDS, _MOST_GIGABYTES = 5, 2
_QUESTIONS = (
    ("why", _EVENT, "--no-summary"),
    ("cases", _EVENT),
    ("why", _EVENT, "--summary", "--by", "year"),
    ("why", "--summary", "--by", "year"),
)


def measure(folder: Path, table: Path) -> Iterator[Figure]:
    """The library is kept, so a later run skips the ingest. Only the questions are repeated."""
    jobs = (
        ("motifs",),
        ("induce",),
        ("report", "--output", folder / "real.html"),
        ("export",),
        ("db", "backup", folder / "real.dump"),
    )
    (folder / "real.dump").unlink(missing_ok=True)
    with kept_library(home := folder / "real"):
        for command in ("ingest", table.resolve()), *_QUESTIONS, *jobs:
            is_question = command in _QUESTIONS
            usage = medians(causegraph(home, *command) for _ in range(RUNS if is_question else 1))
            what = " ".join(word for word in command if isinstance(word, str))
            yield Figure(what, usage.seconds, target=_MOST_SECONDS if is_question else None)
            yield Figure(f"{what}, peak memory", usage.gigabytes, target=_MOST_GIGABYTES, unit="GB")
