"""Devices, and the cheapest arithmetic that each has for frozen weights."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from causegraph.errors import ModelError


def choose_device(name: str = "auto") -> torch.device:
    """`auto` is CUDA where there is one, else the CPU."""
    present: dict[str, Callable[[], bool]] = {
        "cuda": torch.cuda.is_available,
        "mps": torch.backends.mps.is_available,
    }
    if name == "auto":
        return torch.device("cuda" if present["cuda"]() else "cpu")
    if name != "cpu" and not (name in present and present[name]()):
        raise ModelError(
            f"PyTorch finds no {name} device on this machine. Use --device cpu, or install "
            "the device's driver and a build of PyTorch that supports it."
        )
    return torch.device(name)


def _cpu_has(*features: str) -> bool:
    return any(torch.cpu.get_capabilities().get(name) for name in features)


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 or int8 where the hardware has it; emulated, each is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float32
    if device.type != "cpu":
        return torch.float32
    if _cpu_has("avx512_bf16", "amx_bf16"):
        return torch.bfloat16
    return torch.int8 if _cpu_has("avx512_vnni", "avx2") else torch.float32


def reading_precision(device: torch.device, wanted: str = "auto") -> str:
    """For iLIF's encoder. In ONNX Runtime, int8 needs only AVX2 or an Arm processor's NEON."""
    if wanted == "int8" and device.type != "cpu":
        raise ModelError("int8 is for a CPU. Add --device cpu, or leave out --precision.")
    if wanted != "auto":
        return wanted
    if device.type == "cpu" and _cpu_has("avx2", "neon"):
        return "int8"
    return str(fast_dtype(device)).removeprefix("torch.")


def _step(rows: Tensor, levels: int) -> Tensor:
    return rows.amax(1, True).maximum(-rows.amin(1, True)).clamp(min=1e-30) / levels


class _Int8Matrix:
    """Multiplies rows by the transpose of `whole`, whose own rows each have a `scale`."""

    def __init__(self, whole: Tensor, scale: Tensor) -> None:
        self.whole, self.scale = whole, scale
        self.packed = None
        if _adds_in_16_bits():
            self.packed = torch.ops.onednn.qlinear_prepack(whole.contiguous(), None)
            self.zero = torch.zeros(len(whole), dtype=torch.long)

    def __call__(self, rows: Tensor) -> Tensor:
        """`rows` is overwritten."""
        step = _step(rows, 127)
        if self.packed is None:
            whole = rows.mul_(1 / step).round_().to(torch.int8)
            return torch._int_mm(whole, self.whole.T).float().mul_(step).mul_(self.scale)
        whole = torch.addcmul(torch.tensor(128.5), rows, 1 / step, out=rows).to(torch.uint8)
        out: Tensor = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, 128, self.packed, self.scale, self.zero, None,
            1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        return out.mul_(step)


def _adds_in_16_bits() -> bool:
    """AVX2 alone sums pairs of products in 16 bits, so weights must be kept smaller."""
    return _cpu_has("avx2") and not _cpu_has("avx512_vnni")


class _Int8Product(torch.autograd.Function):
    """Gradients pass back through the same integers, as if nothing had been rounded."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, layer: "Int8Linear") -> Tensor:
        ctx.layer = layer
        out = layer.product(rows * layer.before)
        return out if layer.bias is None else out.add_(layer.bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return ctx.layer.transposed(gradients[0] * ctx.layer.after), None


class Int8Linear(nn.Module):
    """A frozen linear layer in 8-bit arithmetic.

    A few input dimensions of a transformer are far larger than the rest, and would leave the
    rest few steps. `typical` gives each dimension's size, and half of that spread is moved into
    the weights (the SmoothQuant method). Each token is scaled alone, so its result does not
    depend on the batch.
    """

    def __init__(self, base: nn.Linear, typical: Tensor) -> None:
        super().__init__()
        size = (typical / typical.median().clamp(min=1e-9)).clamp(min=1).sqrt()
        weight = base.weight.data * size
        step = _step(weight, 90 if _adds_in_16_bits() else 127)
        self.weight = weight.div_(step).round_().to(torch.int8)
        self.before, self.after = 1 / size, step.flatten()
        self.bias = None if base.bias is None else base.bias.data
        self.product = _Int8Matrix(self.weight, self.after)

    @cached_property
    def transposed(self) -> _Int8Matrix:
        return _Int8Matrix(self.weight.T, self.before)

    def forward(self, x: Tensor) -> Tensor:
        out: Tensor = _Int8Product.apply(x.flatten(0, -2), self)
        return out.unflatten(0, x.shape[:-1])


@torch.no_grad()
def to_int8(model: nn.Module, probe: Callable[[], object]) -> None:
    """Replace the frozen linear layers of `model`, sizing their inputs while `probe` runs it."""
    frozen = {
        module: name
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear) and not module.weight.requires_grad
    }
    typical: dict[nn.Module, Tensor] = {}
    for module in frozen:
        module.register_forward_pre_hook(
            lambda module, inputs: typical.update({module: inputs[0].abs().flatten(0, -2).mean(0)})
        )
    training = model.training
    model.eval()
    probe()
    while typical:
        layer, size = typical.popitem()
        assert isinstance(layer, nn.Linear)
        model.set_submodule(frozen.pop(layer), Int8Linear(layer, size))
    model.train(training)


PROBE = (
    "The pump failed at 4 a.m., so the tank overflowed. Nobody heard the alarm, because it had "
    "been switched off in March. Officials said that a new wall kept the water from the town."
)


def narrow(
    model: nn.Module, device: torch.device, probe: Callable[[], object], precision: str = "auto"
) -> None:
    """Hold the frozen weights in `precision`, or the fastest. `probe` runs `model` on PROBE."""
    dtype = fast_dtype(device) if precision == "auto" else getattr(torch, precision)
    if dtype == torch.int8:
        to_int8(model, probe)
        return
    for weight in model.parameters():
        if not weight.requires_grad:
            weight.data = weight.data.to(dtype)
