"""Windows as padded tensors, and what an encoder makes of them."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

from causegraph.models.backend.padding import pad
from causegraph.models.text.passage import Window

_ENDING = re.compile(r"(?<=\w{3})(ing|ed|es|e|s)$")


def stem(word: str) -> str:
    """It makes "failed" and "failure" one. Trained weights depend on it, so it must not change."""
    return _ENDING.sub("", word.lower())[:4]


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
            [zlib.crc32(stem(w.passage.word(at)).encode()) for at in range(w.start, w.end)]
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

    def masked(self, share: float, mask_token: int) -> "Batch":
        """A copy with a share of the tokens masked, at random."""
        hidden = (torch.rand_like(self.ids, dtype=torch.float) < share) & self.token_mask.bool()
        hidden[:, 0] = False
        return replace(self, ids=self.ids.masked_fill(hidden, mask_token))


@dataclass
class Encoding:
    """`layers` has a [windows, tokens, width] for each depth; `attention` likewise, per head."""

    layers: tuple[Tensor, ...]
    attention: tuple[Tensor, ...]
    pooling: Tensor

    def words(self, depth: int = -1) -> Tensor:
        """Each word's vector at a depth: the mean of its tokens'."""
        return self.pooling @ self.layers[depth].float()


def pooling(batch: Batch) -> Tensor:
    place = torch.arange(batch.ids.shape[1], device=batch.ids.device) - batch.first[..., None]
    inside = (place >= 0) & (place < batch.length[..., None])
    return inside / batch.length[..., None].clamp(min=1)
