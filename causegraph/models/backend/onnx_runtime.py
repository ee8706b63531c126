"""ONNX Runtime, which runs the models on a CPU."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import onnxruntime

from causegraph.errors import ModelError


@cache
def _share_memory() -> None:
    """One pool for all sessions. Else each would keep as much as its largest run has needed."""
    arena = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    memory = onnxruntime.OrtMemoryInfo("Cpu", arena, 0, onnxruntime.OrtMemType.DEFAULT)
    with suppress(Exception):  # The program that uses this package may have made one.
        onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))


def open_session(path: Path) -> Any:
    """Each run takes one thread. Runs side by side use cores better than one run shared out."""
    onnxruntime.disable_telemetry_events()
    _share_memory()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for each length of text.
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except Exception as error:  # Its errors have no base class of their own.
        raise ModelError(
            f"{path} cannot be loaded. Delete it, and repeat the command. "
            f"({str(error).splitlines()[0]})"
        ) from error
