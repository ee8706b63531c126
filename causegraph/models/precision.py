"""The cheapest arithmetic that the hardware has for the encoder's frozen weights."""

from typing import Any

import torch
from torch import Tensor, nn


def _cpu_has(*features: str) -> bool:
    return any(torch.cpu.get_capabilities().get(name) for name in features)


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 or int8 where the hardware has it; emulated, each is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float32
    if _cpu_has("avx512_bf16", "amx_bf16"):
        return torch.bfloat16
    return torch.int8 if _cpu_has("avx512_vnni") else torch.float32


def _quantise(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Each row as 8-bit integers, and the size of its step. `rows` is overwritten."""
    step = rows.amax(1, True).maximum(-rows.amin(1, True)).clamp(min=1e-30) / 127
    return rows.mul_(1 / step).round_().to(torch.int8), step


def _product(rows: Tensor, matrix: Tensor) -> Tensor:
    whole, step = _quantise(rows)
    return torch._int_mm(whole, matrix).float().mul_(step)


class _Int8Product(torch.autograd.Function):
    """Gradients pass back through the same integers, as if nothing had been rounded."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, layer: "Int8Linear") -> Tensor:
        ctx.layer = layer
        out = _product(rows * layer.before, layer.weight.T)
        return torch.addcmul(layer.bias, out, layer.after, out=out)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        layer = ctx.layer
        return _product(gradients[0] * layer.after, layer.weight).mul_(layer.before), None


class Int8Linear(nn.Module):
    """A frozen linear layer in 8-bit arithmetic.

    A few input dimensions of a BERT-like model are far larger than the rest, and would leave the
    rest few steps. `typical` gives each dimension's size, and half of that spread is moved into
    the weights (the SmoothQuant method). Each token is scaled alone, so its result does not
    depend on the batch.
    """

    def __init__(self, base: nn.Linear, typical: Tensor) -> None:
        super().__init__()
        size = (typical / typical.median()).clamp(min=1).sqrt()
        self.weight, step = _quantise(base.weight.data * size)
        self.before, self.after, self.bias = 1 / size, step.flatten(), base.bias.data

    def forward(self, x: Tensor) -> Tensor:
        out: Tensor = _Int8Product.apply(x.flatten(0, -2), self)
        return out.unflatten(0, x.shape[:-1])


@torch.no_grad()
def to_int8(model: nn.Module, probe: Tensor) -> None:
    """Replace the frozen linear layers of `model`, sizing their inputs on the `probe` tokens."""
    frozen = {
        module: name
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear) and not module.weight.requires_grad
    }
    typical: dict[nn.Module, Tensor] = {}
    for module in frozen:
        module.register_forward_pre_hook(
            lambda module, inputs: typical.update({module: inputs[0].abs().mean((0, 1))})
        )
    training = model.training
    model.eval()(probe)
    for module, name in frozen.items():
        model.set_submodule(name, Int8Linear(module, typical[module]))
    model.train(training)
