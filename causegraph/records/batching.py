"""Group a stream of documents into a few seconds' work each."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from causegraph.records.graph import Document

T = TypeVar("T")
D = TypeVar("D", bound=Document)

BATCH_CHARACTERS = 24_000
_PER_DOCUMENT = 100
_SECONDS = 2.0


def size(documents: Iterable[Document]) -> int:
    return sum(len(document.text) + _PER_DOCUMENT for document in documents)


def in_batches(
    documents: Iterable[D], characters: Callable[[], int] = lambda: BATCH_CHARACTERS
) -> Iterator[list[D]]:
    """A batch ends when it is full, or when a slow source has kept it waiting."""
    batch: list[D] = []
    filled, opened = 0, time.monotonic()
    for document in documents:
        batch.append(document)
        filled += size([document])
        if filled >= characters() or time.monotonic() - opened > _SECONDS:
            yield batch
            batch, filled, opened = [], 0, time.monotonic()
    if batch:
        yield batch


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while some := list(islice(remaining, size)):
        yield some
