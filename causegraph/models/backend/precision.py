"""Devices, and the cheapest arithmetic that each has for frozen weights."""

import logging
import warnings
from collections.abc import Callable
from functools import cache

import torch
from torch import nn

from causegraph.errors import ModelError

log = logging.getLogger(__name__)


def _fault_of(device: str) -> str | None:
    """PyTorch also finds a GPU that it has no kernels for, or that another program has taken."""
    try:
        with warnings.catch_warnings(action="ignore"):
            square = torch.ones(2, 2, device=device)
            (square @ square).sum().item()
    except (RuntimeError, AssertionError) as error:
        return str(error).strip().partition("\n")[0] or type(error).__name__
    return None


@cache
def _say_once(notice: str) -> None:
    log.warning(notice)


def choose_device(name: str = "auto") -> torch.device:
    """`auto` is CUDA where there is one that works, else the CPU."""
    present: dict[str, Callable[[], bool]] = {
        "cuda": torch.cuda.is_available,
        "mps": torch.backends.mps.is_available,
    }
    if name == "cpu" or (name == "auto" and not present["cuda"]()):
        return torch.device("cpu")
    cure = "install the device's driver and a build of PyTorch that supports it."
    device = "cuda" if name == "auto" else name
    if not (device in present and present[device]()):
        raise ModelError(
            f"PyTorch finds no {name} device on this machine. Use `device` cpu, or {cure}"
        )
    if not (fault := _fault_of(device)):
        return torch.device(device)
    why = f"PyTorch cannot use this machine's GPU ({fault})."
    if name != "auto":
        raise ModelError(f"{why} Use `device` cpu, or {cure}")
    _say_once(f"{why} The CPU is used. To use the GPU, {cure}")
    return torch.device("cpu")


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


def narrow(model: nn.Module, precision: str = "auto") -> None:
    """Hold the frozen weights in `precision`, or else in the fastest that their device has."""
    device = next(model.parameters()).device
    dtype = fast_dtype(device) if precision == "auto" else getattr(torch, precision)
    for weight in model.parameters():
        if not weight.requires_grad:
            weight.data = weight.data.to(dtype)
