"""The driver's side of reading, and of extraction with embedding, as Ray Data jobs."""

import logging
import warnings
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import ray.data
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from causegraph.errors import OnError
from causegraph.ingest.on_ray import workers
from causegraph.ingest.on_ray.cluster import joined
from causegraph.ingest.on_ray.workers import Models
from causegraph.ingest.pipeline import Stages
from causegraph.ingest.writing import GraphBatch
from causegraph.loader.files import Source, document_files, read_documents
from causegraph.loader.tables import Columns
from causegraph.models.backend.devices import device_type
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.models.extractor import Extractor
from causegraph.records.batching import chunks
from causegraph.records.graph import Document

_CORES_EACH = 2
_READING_TASKS_A_CORE = 4
_RETRIES = 3  # Of work whose process died. Ray Data would repeat it for ever.
_BATCHES_EACH = 200  # Of a job. The driver holds one job's text, and each job loads the models.


def _job(work: object, items: Sequence[object], blocks: int, ordered: bool, **options: Any) -> Any:
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current().copy()
    context.enable_progress_bars = context.print_on_execution_start = False
    context.execution_options.preserve_order = ordered
    with ray.data.DataContext.current(context):
        rows = [workers.pack(item) for item in items]
        dataset = ray.data.from_items(rows, override_num_blocks=min(blocks, len(rows)))
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # Of the retries.
        return dataset.flat_map(work, **options)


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
    seen: set[Path] = set()
    for are_paths, group in groupby(sources, _is_path):
        if not are_paths:
            yield from read_documents(group, on_error, columns)
        elif files := [
            file.absolute()
            for path in group
            for file in document_files(Path(str(path)), on_error, seen)
        ]:
            job = _job(
                workers.read,
                files,
                _READING_TASKS_A_CORE * _cores(),
                ordered=True,
                fn_args=(columns,),
                max_retries=_RETRIES,
            )
            yield from workers.received(job.materialize().iter_rows(), on_error)


def cuda_gpus() -> int:
    """Ray also counts GPUs that PyTorch cannot use, such as Apple's, so each node is asked."""
    nodes = [node for node in ray.nodes() if node["Alive"] and node["Resources"].get("GPU")]
    ask = ray.remote(num_cpus=0, num_gpus=0.01)(device_type)
    places = (NodeAffinitySchedulingStrategy(node["NodeID"], soft=False) for node in nodes)
    devices = ray.get([ask.options(scheduling_strategy=place).remote() for place in places])
    counts = (int(node["Resources"]["GPU"]) for node in nodes)
    return sum(count for count, device in zip(counts, devices, strict=True) if device == "cuda")


def extract(
    models: Models, actors: int | None, batches: Iterable[Sequence[Document]], on_error: OnError
) -> Generator[GraphBatch, None, None]:
    """By default there is an actor for each GPU, or else for each two cores."""
    wants_gpu = models.arguments["device"] in ("auto", "cuda")
    gpus = cuda_gpus() if wants_gpu else 0
    actors = actors or gpus or max(_cores() // _CORES_EACH, 1)
    for some in chunks(batches, _BATCHES_EACH * actors):
        job = _job(
            workers.Replica,
            some,
            len(some),
            ordered=False,
            fn_constructor_args=(models,),
            compute=ray.data.ActorPoolStrategy(size=min(actors, len(some))),
            num_cpus=min(_cores() // actors, _CORES_EACH),
            num_gpus=gpus and 1 / -(-actors // gpus),
            max_task_retries=_RETRIES,
        )
        rows = (
            row
            for block in job.iter_batches(batch_size=None, batch_format="pyarrow")
            for row in block.to_pylist()
        )
        yield from workers.received(rows, on_error)


@contextmanager
def ray_stages(
    address: str | None, actors: int | None, extractor: Extractor, embed: GraphEmbedder
) -> Iterator[Stages]:
    with joined(address):
        yield Stages(read, partial(extract, Models.of(extractor, embed), actors))
