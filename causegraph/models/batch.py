"""Windows as padded tensors."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from causegraph.models.passage import Window, stem

T = TypeVar("T")


@dataclass
class Words:
    """What is known of each word without the encoder. All are [windows, words]."""

    mask: Tensor
    sentence: Tensor
    stem: Tensor

    @classmethod
    def of(cls, windows: Sequence[Window], device: torch.device) -> "Words":
        sentences = [w.passage.sentence_of[w.start : w.end] for w in windows]
        stems = [
            [zlib.crc32(stem(w.passage.word(at), 4).encode()) for at in range(w.start, w.end)]
            for w in windows
        ]
        sentence = pad(sentences, -1, device)
        return cls(sentence >= 0, sentence, pad(stems, -1, device))


@dataclass
class Batch:
    """`ids` and `token_mask` are [windows, tokens]; `first` and `length` place each word there."""

    ids: Tensor
    token_mask: Tensor
    first: Tensor
    length: Tensor
    words: Words

    @classmethod
    def of(cls, windows: Sequence[Window], tokenizer: Any, device: torch.device) -> "Batch":
        rows = [
            [
                tokenizer.cls_token_id,
                *(t for word in w.tokens for t in word),
                tokenizer.sep_token_id,
            ]
            for w in windows
        ]
        length = pad([map(len, w.tokens) for w in windows], 0, device)
        return cls(
            ids=pad(rows, tokenizer.pad_token_id, device),
            token_mask=pad([[1] * len(row) for row in rows], 0, device),
            first=1 + length.cumsum(1) - length,
            length=length,
            words=Words.of(windows, device),
        )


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
