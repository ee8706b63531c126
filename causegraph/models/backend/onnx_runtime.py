"""ONNX Runtime, which runs the models on a CPU."""

from pathlib import Path
from typing import Any

import onnxruntime

from causegraph.errors import ModelError


def open_session(path: Path) -> Any:
    """Each run takes one thread. Runs side by side use cores better than one run shared out."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for each length of text.
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except Exception as error:  # Its errors have no base class of their own.
        raise ModelError(
            f"{path} cannot be loaded. Delete it, and repeat the command. "
            f"({str(error).splitlines()[0]})"
        ) from error
