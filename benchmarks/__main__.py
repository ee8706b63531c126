"""Measure the product beside each baseline: python -m benchmarks FOLDER"""

import os
import platform
from collections.abc import Callable, Iterable
from itertools import cycle, islice
from pathlib import Path

import click
import psutil
import torch

from benchmarks import (
    discovery,
    ingestion,
    kinds,
    long_report,
    queries,
    real_library,
    rounds,
    startup,
    writing,
)
from benchmarks.harness import EXAMPLES, Figure
from causegraph.commands.options import EXISTING_FILE, NEW_FOLDER
from causegraph.loader.files import read_documents

_USUAL = (
    "ingest",
    "steady",
    "precision",
    "rounds",
    "writing",
    "startup",
    "memory",
    "queries",
    "kinds",
    "discovery",
    "real",
)
_ARTICLES = 135


@click.command()
@click.argument("folder", type=NEW_FOLDER)
@click.option(
    "--articles",
    type=click.Path(exists=True),
    help=f"{_ARTICLES} or more documents. [default: the examples, repeated]",
)
@click.option("--labelled", type=EXISTING_FILE, help="A graph file, for the F1 of each precision.")
@click.option("--table", type=EXISTING_FILE, help="Many accident reports, for the real library.")
@click.option(
    "--only",
    type=click.Choice([*_USUAL, "long-report"]),
    multiple=True,
    help="May be repeated. [default: all but the last]",
)
def main(
    folder: Path,
    articles: str | None,
    labelled: Path | None,
    table: Path | None,
    only: tuple[str, ...],
) -> None:
    """Print each figure beside its baseline, and fail if a target is missed.

    FOLDER keeps the synthetic libraries, which need 11 GB, for the next run.
    """
    (folder := folder.resolve()).mkdir(parents=True, exist_ok=True)
    documents = list(read_documents([articles or EXAMPLES]))
    if len(documents) < _ARTICLES:
        repeated = enumerate(islice(cycle(documents), _ARTICLES))
        documents = [each.model_copy(update={"id": str(number)}) for number, each in repeated]
    benchmarks: dict[str, Callable[[], Iterable[Figure]]] = {
        "ingest": lambda: ingestion.whole(folder, documents),
        "steady": lambda: ingestion.steady(folder, documents),
        "precision": lambda: ingestion.precisions(labelled) if labelled else [],
        "rounds": rounds.measure,
        "writing": lambda: writing.measure(folder),
        "startup": lambda: startup.measure(folder),
        "memory": lambda: ingestion.memory(folder, documents),
        "queries": lambda: queries.measure(folder),
        "kinds": lambda: kinds.measure(folder, documents),
        "discovery": lambda: discovery.measure(folder),
        "real": lambda: real_library.measure(folder, table) if table else [],
        "long-report": lambda: long_report.measure(folder),
    }
    machine = platform.machine(), torch.backends.cpu.get_cpu_capability(), f"{os.cpu_count()} cores"
    click.echo(f"{', '.join(machine)}, {psutil.virtual_memory().total / 1e9:.0f} GB")
    missed = 0
    for name in only or _USUAL:
        for figure in benchmarks[name]():
            click.echo(figure)
            missed += not figure.is_met
    if missed:
        raise click.ClickException(f"Targets missed: {missed}")


if __name__ == "__main__":
    main()
