"""Trace a function of PyTorch tensors into an ONNX graph that takes inputs of any size."""

import logging
import warnings
from collections.abc import Callable, Collection
from pathlib import Path

import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

Tensors = dict[str, Tensor]
Function = Callable[..., Tensors]

_OPSET = 18


class _Positional(nn.Module):
    def __init__(self, owner: nn.Module, function: Function, names: list[str]) -> None:
        super().__init__()
        self.owner, self._function, self._names = owner, function, names

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self._function(**dict(zip(self._names, inputs, strict=True))).values())


def trace(owner: nn.Module, function: Function, sample: Tensors, path: Path) -> Collection[str]:
    """Write the graph, and return the names of the inputs that it reads. It lacks the others.

    `owner` holds the function's weights. A size of 1 in the `sample` is taken to be fixed.
    """
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    sizes = [dict.fromkeys(range(each.ndim), torch.export.Dim.AUTO) for each in sample.values()]
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            _Positional(owner, function, list(sample)).eval(),
            tuple(each.clone() for each in sample.values()),
            input_names=list(sample),
            output_names=list(function(**sample)),
            dynamic_shapes=(tuple(sizes),),
            opset_version=_OPSET,
            optimize=False,  # ONNX Runtime does that below.
            verbose=False,
        )
    assert program
    inputs = program.model.graph.inputs
    for unread in [each for each in inputs if not each.uses()]:
        inputs.remove(unread)
    model = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # Stack traces, which are slow to load.
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath, options.log_severity_level = str(path), 4
    onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    return [each.name for each in model.graph.input]


def to_eight_bits(path: Path) -> None:
    """Make a graph's linear layers multiply in integers, of a range that AVX2 cannot overflow."""
    logging.disable(logging.WARNING)  # It advises the root logger to do what `trace` has done.
    try:
        quantize_dynamic(path, path, ["MatMul"], per_channel=True, reduce_range=True)
    finally:
        logging.disable(logging.NOTSET)
