"""Write the layers of a BERT as an ONNX graph whose linear layers multiply in 8 bits.

A general quantiser would lose the accuracy that `OnnxGraph.linear` keeps.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from onnx import ModelProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

from causegraph.models.backend.eight_bits import evening, step_of

# AVX2 sums two products in 16 bits, which this cannot overflow.
_LEVELS = 64
_RUNTIME = "com.microsoft"


class OnnxGraph:
    """`seen` has each linear layer's input on a sample of text."""

    def __init__(self, seen: Mapping[nn.Module, Tensor]) -> None:
        self.seen = seen
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def op(self, kind: str, /, *inputs: str | Tensor | list[int], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        name = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [name], **attributes))
        return name

    def _constant(self, value: Tensor | list[int]) -> str:
        array = value.numpy() if isinstance(value, Tensor) else np.array(value, np.int64)
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def norm(self, x: str, layer: nn.LayerNorm) -> str:
        return self.op("LayerNormalization", x, layer.weight, layer.bias, epsilon=layer.eps)

    def linear(self, x: str, *layers: nn.Linear) -> str:
        """The outputs of layers that take the same input, side by side."""
        mean, size = evening(self.seen[layers[0]])
        weight, bias = (
            torch.cat([getattr(each, n) for each in layers]) for n in ("weight", "bias")
        )
        even = self.op("Mul", self.op("Sub", x, mean), 1 / size)
        return self._product(even, weight * size, bias + weight @ mean)

    def linear_by_token(self, x: str, layer: nn.Linear) -> str:
        """After an activation it is a few tokens that dwarf the rest, so each has its own scale."""
        size = self.op("Max", self.op("ReduceMax", x, [1]), torch.tensor(0.5))
        product = self._product(self.op("Mul", x, self.op("Reciprocal", size)), layer.weight)
        return self.op("Add", self.op("Mul", product, size), layer.bias)

    def _product(self, x: str, weight: Tensor, *bias: Tensor) -> str:
        step = step_of(weight, _LEVELS)[:, 0]
        whole = (weight.T / step).round().to(torch.int8)
        return self.op("DynamicQuantizeMatMul", x, whole, step, "", *bias, domain=_RUNTIME)

    def layer(self, x: str, layer: Any, heads: int, mask: str = "") -> tuple[str, str]:
        """A transformer layer's output, and its queries, keys and values side by side.

        `mask` is added to the attention's scores.
        """
        attend, out = layer.attention.self, layer.attention.output
        projected = self.linear(x, attend.query, attend.key, attend.value)
        row, width = self.op("Unsqueeze", projected, [0]), attend.key.out_features
        parts = [self.op("Slice", row, [n * width], [(n + 1) * width], [2]) for n in range(3)]
        parts += ["", "", self.op("Unsqueeze", mask, [0, 1])] if mask else []
        mixed = self.op("MultiHeadAttention", *parts, num_heads=heads, domain=_RUNTIME)
        joined = self.op("Squeeze", mixed, [0])
        x = self.norm(self.op("Add", self.linear(joined, out.dense), x), out.LayerNorm)
        wide = self.op("Gelu", self.linear(x, layer.intermediate.dense), domain=_RUNTIME)
        narrow = self.linear_by_token(wide, layer.output.dense)
        return self.norm(self.op("Add", narrow, x), layer.output.LayerNorm), projected

    def model(
        self, inputs: Mapping[str, tuple[int, int]], outputs: Mapping[str, str]
    ) -> ModelProto:
        """`inputs` has each one's type, and its number of dimensions. All of those count tokens.

        `outputs` has the name that each is to go by, and its value.
        """
        self.nodes += [helper.make_node("Identity", [x], [name]) for name, x in outputs.items()]
        declared = [
            helper.make_tensor_value_info(name, type, ["tokens"] * dimensions)
            for name, (type, dimensions) in inputs.items()
        ]
        given = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self.nodes, "encoder", declared, given)
        sets = [helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME, 1)]
        model = helper.make_model(graph, ir_version=9, opset_imports=sets)
        while self.constants:  # One by one, as each is copied.
            model.graph.initializer.append(self.constants.pop())
        return model
