"""Train through frozen linear layers in 8 bits, on a CPU that has no bfloat16 to be fast in."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import torch
from torch import Tensor, nn

from causegraph.models.backend.precision import fast_dtype, has_fast_integers, narrow

_INPUT_LEVELS, _INPUT_ZERO = 127, 128
_WEIGHT_LEVELS = 63  # AVX2 adds two products in 16 bits, which one more bit would overflow.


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


def step_of(x: Tensor, levels: int) -> Tensor:
    """For each row, the size of a step that puts its largest number `levels` steps from zero."""
    return x.abs().amax(1, keepdim=True).clamp(min=1e-30) / levels


def _rounded(x: Tensor, shift: Tensor, scale: Tensor) -> tuple[Tensor, Tensor]:
    """`shift + x * scale` as bytes, and the size of a step in each row."""
    x = torch.addcmul(shift, x, scale)
    step = step_of(x, _INPUT_LEVELS)
    return x.mul_(1 / step).add_(_INPUT_ZERO + 0.5).to(torch.uint8), step


class _Matrix:
    """Whole numbers with a row for each output, and a factor for each input and each output."""

    def __init__(self, whole: Tensor, inputs: Tensor, outputs: Tensor) -> None:
        self._packed = torch.ops.onednn.qlinear_prepack(whole.contiguous(), None)
        self._inputs, self._outputs = inputs, outputs
        self._zeros = torch.zeros(len(outputs), dtype=torch.long)

    def times(self, x: Tensor, shift: Tensor) -> Tensor:
        whole, step = _rounded(x, shift, self._inputs)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            *(whole, 1.0, _INPUT_ZERO),
            *(self._packed, self._outputs, self._zeros, None),
            *(1.0, 0, torch.float32, "none", [], ""),  # The result stays as it is, in float32.
        )
        return product.mul_(step)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, layer: "EightBitLinear") -> Tensor:
        ctx.layer = layer
        return layer.matrix.times(x, layer.shift).add_(layer.bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return ctx.layer.transposed.times(gradients[0], torch.zeros_like(ctx.layer.bias)), None


class EightBitLinear(nn.Module):
    """Stands in for a frozen layer, of whose input `sample` has some rows."""

    def __init__(self, layer: nn.Linear, sample: Tensor) -> None:
        super().__init__()
        mean, size = evening(sample)
        evened = layer.weight * size
        step = step_of(evened, _WEIGHT_LEVELS)
        self.weight = (evened / step).round().to(torch.int8)
        self.shift, self.bias = -mean / size, layer(mean)
        self.matrix = _Matrix(self.weight, 1 / size, step[:, 0])
        self.transposed = _Matrix(self.weight.T, step[:, 0], 1 / size)

    def forward(self, x: Tensor) -> Tensor:
        product: Tensor = _Product.apply(x.flatten(0, -2), self)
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
