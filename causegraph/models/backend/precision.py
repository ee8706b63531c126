"""Devices, and the cheapest arithmetic that each has for frozen weights."""

from collections.abc import Callable

import torch
from torch import nn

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
            f"PyTorch finds no {name} device on this machine. Use `device` cpu, or install "
            "the device's driver and a build of PyTorch that supports it."
        )
    return torch.device(name)


def _cpu_has(*features: str) -> bool:
    return any(torch.cpu.get_capabilities().get(name) for name in features)


def has_fast_integers(device: torch.device) -> bool:
    """Whether training can multiply in 8 bits there."""
    return device.type == "cpu" and _cpu_has("avx2")


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float32
    native = device.type == "cpu" and _cpu_has("avx512_bf16", "amx_bf16")
    return torch.bfloat16 if native else torch.float32


def reading_precision(device: torch.device, wanted: str = "auto") -> str:
    """For iLIF's encoder. In ONNX Runtime, int8 needs only AVX2 or an Arm processor's NEON."""
    if wanted == "int8" and device.type != "cpu":
        raise ModelError("int8 is for a CPU. Add `device` cpu, or leave out `precision`.")
    if wanted != "auto":
        return wanted
    if device.type == "cpu" and _cpu_has("avx2", "neon"):
        return "int8"
    return str(fast_dtype(device)).removeprefix("torch.")


def narrow(model: nn.Module, precision: str = "auto") -> None:
    """Hold the frozen weights in `precision`, or else in the fastest that their device has."""
    device = next(model.parameters()).device
    dtype = fast_dtype(device) if precision == "auto" else getattr(torch, precision)
    for weight in model.parameters():
        if not weight.requires_grad:
            weight.data = weight.data.to(dtype)
