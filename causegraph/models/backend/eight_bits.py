"""Train through frozen linear layers in 8 bits, on a CPU that has no bfloat16 to be fast in."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import torch
from torch import Tensor, nn

from causegraph.models.backend.precision import fast_dtype, narrow

_LEVELS = 127


def has_fast_integers(device: torch.device) -> bool:
    """Without these instructions, PyTorch multiplies integers more slowly than floats."""
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_vnni"))


def inputs_of(model: nn.Module, run: Callable[[], object]) -> dict[nn.Module, Tensor]:
    """The input of each of the model's linear layers while `run` runs, with a row for a token."""
    seen: dict[nn.Module, Tensor] = {}
    hooks = [
        module.register_forward_pre_hook(lambda layer, x: seen.update({layer: x[0].flatten(0, -2)}))
        for module in model.modules()
        if isinstance(module, nn.Linear)
    ]
    with torch.no_grad():
        run()
    for hook in hooks:
        hook.remove()
    return seen


def evening(sample: Tensor) -> tuple[Tensor, Tensor]:
    """A mean to take from a layer's input, and a size to divide it by.

    A few input dimensions dwarf the rest, and would leave the rest few steps. So each one's mean
    is moved into the bias, and its spread is shared with the weights.
    """
    spread = sample.std(0)
    return sample.mean(0), (spread / spread.median().clamp(min=1e-9)).clamp(min=1).sqrt()


def _rounded(x: Tensor, shift: Tensor, scale: Tensor) -> tuple[Tensor, Tensor]:
    """`shift + x * scale` as whole numbers, and the size of a step in each row."""
    x = torch.addcmul(shift, x, scale)
    step = x.abs().amax(1, keepdim=True).clamp(min=1e-30) / _LEVELS
    return x.mul_(1 / step).round_().to(torch.int8), step


def _restored(whole: Tensor, step: Tensor, shift: Tensor, scale: Tensor) -> Tensor:
    return whole.float().mul_(step).mul_(scale).add_(shift)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, layer: "EightBitLinear") -> Tensor:
        ctx.layer = layer
        whole, step = _rounded(x, layer.shift, layer.scale)
        return _restored(torch._int_mm(whole, layer.weight.T), step, layer.bias, layer.step)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        layer = ctx.layer
        whole, step = _rounded(gradients[0], torch.zeros_like(layer.step), layer.step)
        product = torch._int_mm(whole, layer.weight)
        return _restored(product, step, torch.zeros_like(layer.scale), layer.scale), None


class EightBitLinear(nn.Module):
    """Stands in for a frozen layer, of whose input `sample` has some rows."""

    def __init__(self, layer: nn.Linear, sample: Tensor) -> None:
        super().__init__()
        mean, size = evening(sample)
        self.shift, self.scale = -mean / size, 1 / size
        self.weight, step = _rounded(layer.weight, torch.zeros_like(size), size)
        self.step, self.bias = step[:, 0], layer(mean)

    def forward(self, x: Tensor) -> Tensor:
        product: Tensor = _Product.apply(x.flatten(0, -2), self)  # type: ignore[no-untyped-call]
        return product.unflatten(0, x.shape[:-1])


@contextmanager
def in_eight_bits(model: nn.Module, run_sample: Callable[[], object]) -> Iterator[None]:
    """For a while, the model's frozen linear layers multiply in 8 bits, forwards and backwards."""
    seen = inputs_of(model, run_sample)
    frozen = {
        name: layer
        for name, layer in model.named_modules()
        if isinstance(layer, nn.Linear) and not layer.weight.requires_grad and layer in seen
    }
    for name, layer in frozen.items():
        model.set_submodule(name, EightBitLinear(layer, seen.pop(layer)))
    try:
        yield
    finally:
        for name, layer in frozen.items():
            model.set_submodule(name, layer)


def quickened(model: nn.Module, run_sample: Callable[[], object]) -> AbstractContextManager[None]:
    """For training: the frozen weights in the cheapest arithmetic that their device has."""
    narrow(model)
    device = next(model.parameters()).device
    if fast_dtype(device) == torch.float32 and has_fast_integers(device):
        return in_eight_bits(model, run_sample)
    return nullcontext()
