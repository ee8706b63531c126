"""Low-rank adapters (LoRA) on frozen linear layers."""

import torch
from torch import Tensor, nn


class Adapter(nn.Module):
    """A linear layer plus a trained low-rank update, which stays in float32.

    `gain` scales how far one step of training moves the update.
    """

    def __init__(self, base: nn.Linear, rank: int, gain: float = 1.0) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(
            torch.randn(rank, base.in_features) * gain / (3 * base.in_features) ** 0.5
        )
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))

    @property
    def weight(self) -> Tensor:
        """Some models read this to learn which type their input should have."""
        return self.base.weight

    def forward(self, x: Tensor) -> Tensor:
        low = x.flatten(0, -2) @ self.down.to(x.dtype).T
        out = torch.addmm(self.base(x).flatten(0, -2), low, self.up.to(x.dtype).T)
        return out.unflatten(0, x.shape[:-1])


def merge_adapters(model: nn.Module) -> None:
    """Fold the adapters into the base weights, for inference."""
    for name, module in list(model.named_modules()):
        if isinstance(module, Adapter):
            module.base.weight.data += module.up.data @ module.down.data
            model.set_submodule(name, module.base)
