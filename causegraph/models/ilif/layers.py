"""Small layers that the encoder and the heads share."""

from functools import cache

import torch
from torch import Tensor, nn

_POOL = 1 << 23


@cache
def _mask_pool(p: float, dtype: torch.dtype) -> Tensor:
    kept = torch.rand(_POOL, generator=torch.Generator().manual_seed(0)) >= p
    return (kept / (1 - p)).to(dtype)


class Dropout(nn.Dropout):
    """Dropout that slices a ready mask on a CPU, where drawing one takes a fifth of each step."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training or not self.p or not input.is_cpu or input.numel() > _POOL // 2:
            return super().forward(input)
        start = int(torch.randint(_POOL // 2, ()))
        return input * _mask_pool(self.p, input.dtype)[start : start + input.numel()].view_as(input)


def mlp(inputs: int, hidden: int, outputs: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, hidden), nn.LeakyReLU(), Dropout(dropout), nn.Linear(hidden, outputs)
    )


def pick(values: Tensor, index: Tensor) -> Tensor:
    """Rows of `values` [batch, words, ...] at `index` [batch, events]."""
    return values[torch.arange(values.shape[0], device=values.device)[:, None], index]


def gaps(values: Tensor) -> Tensor:
    """`values[j] - values[i]` at [batch, i, j]."""
    return values[:, None] - values[:, :, None]


def diagonal(values: Tensor) -> Tensor:
    """Where i is j, for `values` [batch, events, ...]."""
    place = torch.arange(values.shape[1], device=values.device)
    return place == place[:, None]


def pairs_of(mask: Tensor) -> Tensor:
    """Which of [batch, i, j] are two different events that `mask` has."""
    return mask[:, None] & mask[:, :, None] & ~diagonal(mask)


def bucket(distance: Tensor, limit: int) -> Tensor:
    """Signed distances on a log scale, as indexes from 0 to 2 * `limit`."""
    size = (2 * torch.log2(1.0 + distance.abs())).round().clamp(max=limit)
    return (size * distance.sign()).long() + limit
