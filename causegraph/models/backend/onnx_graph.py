"""Write the layers of a BERT as an ONNX graph whose linear layers multiply in 8 bits.

A general quantiser would lose the accuracy that `OnnxGraph.linear` keeps.
"""

from collections.abc import Mapping, Sequence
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

    def linear(self, x: str, layer: nn.Linear) -> str:
        mean, size = evening(self.seen[layer])
        even = self.op("Mul", self.op("Sub", x, mean), 1 / size)
        return self._product(even, layer.weight * size, layer.bias + layer.weight @ mean)

    def linear_by_token(self, x: str, layer: nn.Linear) -> str:
        """After an activation it is a few tokens that dwarf the rest, so each has its own scale."""
        size = self.op("Max", self.op("ReduceMax", x, [1]), torch.tensor(0.5))
        product = self._product(self.op("Mul", x, self.op("Reciprocal", size)), layer.weight)
        return self.op("Add", self.op("Mul", product, size), layer.bias)

    def _product(self, x: str, weight: Tensor, *bias: Tensor) -> str:
        step = step_of(weight, _LEVELS)[:, 0]
        whole = (weight.T / step).round().to(torch.int8)
        return self.op("DynamicQuantizeMatMul", x, whole, step, "", *bias, domain=_RUNTIME)

    def layer(self, x: str, layer: Any, heads: int, mask: str | None = None) -> tuple[str, str]:
        """A transformer layer's output, and its attention. `mask` is added to the scores."""
        attend, out = layer.attention.self, layer.attention.output

        def split(project: nn.Linear, order: Sequence[int]) -> str:
            by_head = self.op("Reshape", self.linear(x, project), [0, heads, -1])
            return self.op("Transpose", by_head, perm=order)

        scores = self.op("MatMul", split(attend.query, (1, 0, 2)), split(attend.key, (1, 2, 0)))
        scale = torch.tensor((attend.key.out_features / heads) ** -0.5)
        scaled = self.op("Mul", scores, scale)
        attention = self.op("Softmax", self.op("Add", scaled, mask) if mask else scaled)
        mixed = self.op("MatMul", attention, split(attend.value, (1, 0, 2)))
        joined = self.op("Reshape", self.op("Transpose", mixed, perm=(1, 0, 2)), [0, -1])
        x = self.norm(self.op("Add", self.linear(joined, out.dense), x), out.LayerNorm)
        wide = self.op("Gelu", self.linear(x, layer.intermediate.dense), domain=_RUNTIME)
        narrow = self.linear_by_token(wide, layer.output.dense)
        return self.norm(self.op("Add", narrow, x), layer.output.LayerNorm), attention

    def model(self, inputs: Mapping[str, tuple[int, int]], outputs: Sequence[str]) -> ModelProto:
        """`inputs` has each one's type, and its number of dimensions. All of those count tokens."""
        declared = [
            helper.make_tensor_value_info(name, type, ["tokens"] * dimensions)
            for name, (type, dimensions) in inputs.items()
        ]
        graph = helper.make_graph(
            self.nodes,
            "encoder",
            declared,
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self.constants,
        )
        sets = [helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, ir_version=9, opset_imports=sets)
