"""Rows of unlike lengths as batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

T = TypeVar("T")


def pad(rows: Sequence[Iterable[int]], value: int, device: torch.device) -> Tensor:
    tensors = [torch.tensor(list(row), dtype=torch.long) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=value).to(device)


def by_size(items: Iterable[T], size: Callable[[T], int], budget: int) -> Iterator[list[T]]:
    """Groups of like-sized items, each within `budget` once padded to its longest."""
    group: list[T] = []
    for item in sorted(items, key=size):
        if group and (len(group) + 1) * size(item) > budget:
            yield group
            group = []
        group.append(item)
    if group:
        yield group
