"""Write iLIF's encoder as an ONNX graph. It reads one window, so it needs no mask."""

import json
from typing import Any

import torch
from onnx import ModelProto, TensorProto

from causegraph.models.backend.eight_bits import inputs_of
from causegraph.models.backend.onnx_graph import OnnxGraph
from causegraph.models.ilif.compiled import SPECIAL_TOKENS
from causegraph.models.ilif.encoder import Encoder
from causegraph.models.ilif.network import IlifNetwork


def _is_compilable(config: Any) -> bool:
    return config.model_type in ("bert", "roberta", "xlm-roberta") and config.hidden_act == "gelu"


def _embeddings(writer: OnnxGraph, table: Any) -> str:
    words = writer.op("Gather", table.word_embeddings.weight.half(), "ids")
    first = getattr(table, "padding_idx", -1) + 1  # RoBERTa counts places from its padding's.
    places = table.position_embeddings.weight[first:] + table.token_type_embeddings.weight[0]
    own = writer.op("Slice", places, [0], writer.op("Shape", "ids"))
    summed = writer.op("Add", writer.op("Cast", words, to=TensorProto.FLOAT), own)
    return writer.norm(summed, table.LayerNorm)


@torch.no_grad()
def _to_onnx(encoder: Encoder, attention_layers: int) -> ModelProto:
    """From `ids`, the graph gives the states at each depth, then the top layers' attention."""
    model = encoder.model.requires_grad_(False)
    writer = OnnxGraph(inputs_of(model, encoder.read_sample))
    states, maps = [_embeddings(writer, model.embeddings)], []
    for layer in model.encoder.layer:
        state, attention = writer.layer(states[-1], layer, model.config.num_attention_heads)
        states.append(state)
        maps.append(attention)
    return writer.model({"ids": (TensorProto.INT64, 1)}, [*states, *maps[-attention_layers:]])


def compile_encoder(network: IlifNetwork) -> bytes | None:
    """The graph, with what a reader must know of it. None for an unusual architecture."""
    if not _is_compilable((encoder := network.encoder).model.config):
        return None
    encoder.merge()
    graph = _to_onnx(encoder, network.config.attention_layers)
    graph.doc_string = json.dumps(
        {name: getattr(encoder, name) for name in ("width", "depth", "heads")}
        | {name: getattr(encoder.tokenizer, name) for name in SPECIAL_TOKENS}
        | {"tokenizer": encoder.tokenizer.backend_tokenizer.to_str()}
    )
    return graph.SerializeToString()
