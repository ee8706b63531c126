"""Windows as padded tensors, and what an encoder makes of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

from causegraph.models.ilif.inputs import Arrays, window_arrays, word_arrays
from causegraph.models.text.passage import Window


def tensors(arrays: Arrays, device: torch.device) -> dict[str, Tensor]:
    return {name: torch.as_tensor(array, device=device) for name, array in arrays.items()}


@dataclass
class Words:
    """What is known of each word without the encoder. All are [windows, words]."""

    sentence: Tensor
    stem: Tensor

    @property
    def mask(self) -> Tensor:
        return self.sentence >= 0

    @classmethod
    def of(cls, windows: Sequence[Window], device: torch.device) -> "Words":
        return cls(**tensors(word_arrays(windows), device))


@dataclass
class Batch:
    """`ids` and `token_mask` are [windows, tokens]; `first` and `length` place each word there."""

    ids: Tensor
    token_mask: Tensor
    first: Tensor
    length: Tensor
    sentence: Tensor
    stem: Tensor

    @property
    def words(self) -> Words:
        return Words(self.sentence, self.stem)

    @classmethod
    def of(cls, windows: Sequence[Window], tokenizer: Any, device: torch.device) -> "Batch":
        return cls(**tensors(window_arrays(windows, tokenizer), device))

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

    def attention_between(self, tokens: Tensor, layers: int) -> Tensor:
        """From each of `tokens` [windows, n] to each other, as [windows, n, n, layers * heads]."""
        row = torch.arange(len(tokens), device=tokens.device)[:, None, None]
        maps = [
            each[row, :, tokens[:, :, None], tokens[:, None]] for each in self.attention[-layers:]
        ]
        return torch.cat(maps, -1).float()


def pooling(batch: Batch) -> Tensor:
    place = torch.arange(batch.ids.shape[1], device=batch.ids.device) - batch.first[..., None]
    inside = (place >= 0) & (place < batch.length[..., None])
    return inside / batch.length[..., None].clamp(min=1)
