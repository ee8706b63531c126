"""The network of the kinds model, for training, and its export to ONNX."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from onnx import ModelProto, TensorProto
from torch import Tensor, nn
from transformers import AutoModel

from causegraph.models.backend.eight_bits import inputs_of, step_of
from causegraph.models.backend.onnx_graph import OnnxGraph
from causegraph.models.backend.pretrained import load_pretrained
from causegraph.models.kinds.layout import Piece, in_rows, inputs
from causegraph.records.kinds import DIMENSIONS

_ROW_TOKENS = 160
_MARKS = 3


class KindNetwork(nn.Module):
    """Each token gets a vector and its marks. Each kind has a prototype in the vectors' space."""

    def __init__(self, base: str, kinds: int) -> None:
        super().__init__()
        options: dict[str, Any] = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
        self.encoder = load_pretrained(
            AutoModel.from_pretrained, base, add_pooling_layer=False, **options
        )
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        self.project = nn.Linear(self.encoder.config.hidden_size, DIMENSIONS)
        self.mark = nn.Linear(self.encoder.config.hidden_size, _MARKS)
        self.prototypes = nn.Parameter(torch.zeros(kinds, DIMENSIONS))

    def states(self, pieces: Sequence[Piece]) -> Tensor:
        """A row for each token of the pieces, in order."""
        rows = [inputs(row) for row in in_rows(pieces, _ROW_TOKENS)]
        ids, places = (
            torch.from_numpy(np.concatenate([row[name] for row in rows]))[None]
            for name in ("ids", "places")
        )
        device = self.prototypes.device
        masks = [torch.from_numpy(row["mask"]).to(device) for row in rows]
        x = self.encoder.embeddings(
            input_ids=ids.to(device),
            position_ids=places.to(device),
            token_type_ids=torch.zeros_like(ids, device=device),
        )[0]
        for layer in self.encoder.encoder.layer:
            x = layer.attention.output(self._attend(layer.attention.self, x, masks), x)
            x = layer.output(layer.intermediate(x), x)
        return x

    def _attend(self, attention: nn.Module, x: Tensor, masks: Sequence[Tensor]) -> Tensor:
        """Row by row, so that nothing is padded."""
        heads, sizes = self.encoder.config.num_attention_heads, [len(mask) for mask in masks]
        parts = (
            attention.get_submodule(name)(x).unflatten(1, (heads, -1)).transpose(0, 1)[None]
            for name in ("query", "key", "value")
        )
        rows = zip(*(each.split(sizes, 2) for each in parts), masks, strict=True)
        mixed = [nn.functional.scaled_dot_product_attention(*row) for row in rows]
        return torch.cat(mixed, 2)[0].transpose(0, 1).flatten(1)

    def forward(self, pieces: Sequence[Piece]) -> tuple[Tensor, Tensor]:
        states = self.states(pieces)
        return self.project(states), self.mark(states)

    @torch.no_grad()
    def to_onnx(self, sample: Sequence[Piece]) -> ModelProto:
        """From a row's `ids`, `places` and `mask`, the graph gives its vectors and its marks."""
        self.requires_grad_(False).cpu()
        writer, table = OnnxGraph(inputs_of(self, lambda: self(sample))), self.encoder.embeddings
        step = step_of(table.word_embeddings.weight, 127)
        whole = writer.op("Gather", (table.word_embeddings.weight / step).round().char(), "ids")
        words = writer.op(
            "Mul", writer.op("Cast", whole, to=TensorProto.FLOAT), writer.op("Gather", step, "ids")
        )
        places = table.position_embeddings.weight + table.token_type_embeddings.weight[0]
        x = writer.op("Add", words, writer.op("Gather", places, "places"))
        x = writer.norm(x, table.LayerNorm)
        for layer in self.encoder.encoder.layer:
            x, _ = writer.layer(x, layer, self.encoder.config.num_attention_heads, "mask")
        heads = {
            name: writer.op("Gemm", x, head.weight, head.bias, transB=1)
            for name, head in (("vectors", self.project), ("marks", self.mark))
        }
        whole_numbers = TensorProto.INT64, 1
        return writer.model(
            {"ids": whole_numbers, "places": whole_numbers, "mask": (TensorProto.FLOAT, 2)}, heads
        )
