"""What runs on Ray's workers. Each row is a pickle, and faults and notices travel as rows."""

import logging
import pickle
import queue
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from logging.handlers import QueueHandler
from pathlib import Path
from typing import Any

from causegraph.errors import CausegraphError, InputError, ModelError, OnError
from causegraph.ingest.writing import GraphBatch, embedded
from causegraph.loader.files import read_documents
from causegraph.loader.tables import Columns
from causegraph.models import folder
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.models.extractor import Extractor

Row = dict[str, bytes]


def pack(item: object) -> Row:
    return {"item": pickle.dumps(item)}


def unpack(row: Row) -> Any:
    return pickle.loads(row["item"])


def _relayed(work: Callable[[OnError], Iterable[object]]) -> Iterator[Row]:
    aside: queue.SimpleQueue[logging.LogRecord | InputError] = queue.SimpleQueue()
    log, handler = logging.getLogger("causegraph"), QueueHandler(aside)
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        for item in work(aside.put):
            while not aside.empty():
                yield pack(aside.get())
            yield pack(item)
    except CausegraphError as error:
        yield pack(error)
    finally:
        log.removeHandler(handler)
    while not aside.empty():
        yield pack(aside.get())


def received(rows: Iterable[Row], on_error: OnError) -> Iterator[Any]:
    """The results among workers' rows. The rest take effect as if they had arisen here."""
    for item in map(unpack, rows):
        if isinstance(item, InputError):
            on_error(item)
        elif isinstance(item, CausegraphError):
            raise item
        elif isinstance(item, logging.LogRecord):
            logging.getLogger(item.name).log(item.levelno, item.getMessage())
        else:
            yield item


def read(row: Row, columns: Columns | None) -> Iterator[Row]:
    return _relayed(lambda fail: read_documents([unpack(row)], fail, columns))


@dataclass
class Models:
    """How to make the driver's models on another machine, and what they must turn out to be."""

    arguments: dict[str, Any]
    graph_model: Path | None
    identity: tuple[dict[str, Any], str, str]

    @classmethod
    def of(cls, extractor: Extractor, embed: GraphEmbedder) -> "Models":
        own = None if embed.folder == folder.SHIPPED_GAT else embed.folder.resolve()
        return cls(extractor.arguments, own, (extractor.provenance, embed.name, embed.kinds.name))

    def make(self) -> tuple[Extractor, GraphEmbedder]:
        extractor = Extractor(**self.arguments)
        embed = GraphEmbedder(self.graph_model or folder.SHIPPED_GAT)
        if (extractor.provenance, embed.name, embed.kinds.name) != self.identity:
            raise ModelError(
                "A Ray worker has other models than this machine. Install the same release of "
                "causegraph, and the same model folders, on every node."
            )
        return extractor, embed


class Replica:
    """An actor. Its models load with its first batch, so that a fault is told and not retried."""

    def __init__(self, models: Models) -> None:
        self._models = models

    @cached_property
    def _loaded(self) -> tuple[Extractor, GraphEmbedder]:
        return self._models.make()

    def __call__(self, row: Row) -> Iterator[Row]:
        def work(fail: OnError) -> Iterator[GraphBatch]:
            extract, embed = self._loaded
            yield embedded(GraphBatch(extract(unpack(row), fail)), embed)

        return _relayed(work)
