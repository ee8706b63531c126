"""The driver's side of reading, and of extraction with embedding, as Ray Data jobs."""

import logging
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import ray.data

from causegraph.distributed import workers
from causegraph.distributed.workers import Models
from causegraph.errors import OnError
from causegraph.graph import Document
from causegraph.ingestion import Made
from causegraph.loader.files import Source, document_files, read_documents
from causegraph.loader.tables import Columns

_CORES_EACH = 2
_READING_TASKS_A_CORE = 4
_BATCHES_EACH = 200  # Of a job. The driver holds one job's text, and each job loads the models.


def _dataset(items: Sequence[object], blocks: int, ordered: bool) -> Any:
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current().copy()
    context.enable_progress_bars = context.print_on_execution_start = False
    context.execution_options.preserve_order = ordered
    with ray.data.DataContext.current(context):
        rows = [workers.pack(item) for item in items]
        return ray.data.from_items(rows, override_num_blocks=min(blocks, len(rows)))


def _cores() -> int:
    return max(int(ray.cluster_resources().get("CPU", 0)), 1)


def _is_path(source: Source) -> bool:
    return not isinstance(source, Document) and str(source) != "-"


def read(
    sources: Iterable[Source], on_error: OnError, columns: Columns | None
) -> Iterator[Document]:
    """As `read_documents`, and in its order. The text waits in Ray's store, which spills to disk.

    Reading is finished first, as the actors will hold all the cores.
    """
    for are_paths, group in groupby(sources, _is_path):
        if not are_paths:
            yield from read_documents(group, on_error, columns)
        elif files := [
            file.absolute() for path in group for file in document_files(Path(str(path)), on_error)
        ]:
            job = _dataset(files, _READING_TASKS_A_CORE * _cores(), ordered=True).flat_map(
                workers.read, fn_args=(columns,)
            )
            yield from workers.received(job.materialize().iter_rows(), on_error)


def make(
    models: Models, actors: int | None, batches: Iterable[Sequence[Document]], on_error: OnError
) -> Generator[Made, None, None]:
    """By default there is an actor for each GPU, or else for each two cores."""
    wants_gpu = models.arguments["device"] in ("auto", "cuda")
    gpus = int(ray.cluster_resources().get("GPU", 0)) if wants_gpu else 0
    actors = actors or gpus or max(_cores() // _CORES_EACH, 1)
    remaining = iter(batches)
    while some := list(islice(remaining, _BATCHES_EACH * actors)):
        job = _dataset(some, len(some), ordered=False).flat_map(
            workers.Replica,
            fn_constructor_args=(models,),
            compute=ray.data.ActorPoolStrategy(size=min(actors, len(some))),
            num_cpus=min(_cores() // actors, _CORES_EACH),
            num_gpus=gpus and 1 / -(-actors // gpus),
        )
        rows = (
            row
            for block in job.iter_batches(batch_size=None, batch_format="pyarrow")
            for row in block.to_pylist()
        )
        yield from workers.received(rows, on_error)
