"""Choose a device and a precision. PyTorch is slow to import, so it is asked only if need be."""

import shutil
import sys
from pathlib import Path

from causegraph.errors import ModelError

_DRIVERS = (
    "/dev/nvidiactl",
    "/dev/kfd",
    "/dev/dxg",
)  # NVIDIA's, AMD's, and WSL's.


def _may_have_gpu() -> bool:
    return bool(shutil.which("nvidia-smi")) or any(Path(each).exists() for each in _DRIVERS)


def device_type(name: str = "auto") -> str:
    """As `precision.choose_device`."""
    if name == "cpu" or (name == "auto" and not ("torch" in sys.modules or _may_have_gpu())):
        return "cpu"
    from causegraph.models.backend.precision import choose_device

    return choose_device(name).type


def reading_precision(device: str, wanted: str = "auto") -> str:
    """For iLIF's encoder."""
    if wanted == "int8" and device != "cpu":
        raise ModelError("int8 is for a CPU. Add `device` cpu, or leave out `precision`.")
    if wanted != "auto" or device == "cpu":
        return "int8" if wanted == "auto" else wanted
    from causegraph.models.backend.precision import choose_device, fast_dtype

    return str(fast_dtype(choose_device(device))).removeprefix("torch.")
