"""What kinds add to an ingest, and the time of a summary over 5,000 documents."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks.harness import Figure, causegraph, new_library
from benchmarks.synthetic import grow
from causegraph import Document
from causegraph.models.kinds.model import KindModel

_WARM_UP, _DOCUMENTS, _RUNS = 5, 5000, 3


def measure(folder: Path, articles: Sequence[Document]) -> Iterator[Figure]:
    with new_library(folder / "kinds") as library:
        library.ingest(articles[:_WARM_UP])
        began = time.perf_counter()
        library.ingest(articles[_WARM_UP:])
        whole = time.perf_counter() - began
        graphs = list(library.export([each.id for each in articles[_WARM_UP:]]))
        began = time.perf_counter()
        KindModel().events(graphs)
        kinds = time.perf_counter() - began
    yield Figure("The kinds model, in an ingest", kinds, "the rest of it", whole - kinds, 0.1)
    with new_library(folder / "kinds") as library:
        grow(library, _DOCUMENTS)
        runs = [causegraph(library.server.home, "why", "--summary") for _ in range(1 + _RUNS)]
    seconds = median(run.seconds for run in runs[1:])
    yield Figure(f"why --summary, {_DOCUMENTS:,} graphs", seconds, target=3)
