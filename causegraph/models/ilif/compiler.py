"""Derive ONNX graphs from iLIF's network: one for its encoder, and one for each of its stages.

They read one window at a time, so the encoder needs no mask.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import ModelProto, TensorProto
from torch import Tensor

from causegraph.models.backend.eight_bits import inputs_of
from causegraph.models.backend.onnx_graph import OnnxGraph
from causegraph.models.backend.tracing import Function, to_eight_bits, trace
from causegraph.models.ilif.batch import Batch, Encoding, pooling
from causegraph.models.ilif.compiled import SPECIAL_TOKENS, TOKENIZER
from causegraph.models.ilif.encoder import PROBE, Encoder
from causegraph.models.ilif.network import IlifNetwork
from causegraph.models.ilif.outline import EVENT_FACTS, PAIR_FACTS
from causegraph.models.ilif.stages import Stages, Tensors


@dataclass
class _Projections(Encoding):
    """Its `attention` has each layer's queries, keys and values, as a fused kernel gives no maps.

    The heads read only the few rows that start at an event, so those are worked out again.
    """

    heads: int

    def attention_between(self, tokens: Tensor, layers: int) -> Tensor:
        [own], maps = tokens, []
        for [projected] in self.attention[-layers:]:
            query, key, _ = projected.chunk(3, -1)
            query, key = (
                each.unflatten(-1, (self.heads, -1)).transpose(0, 1) for each in (query[own], key)
            )
            scores = query @ key.mT / key.shape[-1] ** 0.5
            maps.append(scores.softmax(-1).permute(2, 1, 0)[own].transpose(0, 1))
        return torch.cat(maps, -1)[None]


def is_compilable(network: IlifNetwork) -> bool:
    config = network.encoder.model.config
    return config.model_type in ("bert", "roberta", "xlm-roberta") and config.hidden_act == "gelu"


def _embeddings(writer: OnnxGraph, table: Any) -> str:
    words = writer.op("Gather", table.word_embeddings.weight.half(), "ids")
    first = getattr(table, "padding_idx", -1) + 1  # RoBERTa counts places from its padding's.
    places = table.position_embeddings.weight[first:] + table.token_type_embeddings.weight[0]
    own = writer.op("Slice", places, [0], writer.op("Shape", "ids"))
    summed = writer.op("Add", writer.op("Cast", words, to=TensorProto.FLOAT), own)
    return writer.norm(summed, table.LayerNorm)


def _encoder_graph(encoder: Encoder) -> ModelProto:
    """From `ids`, it gives the `state` at each depth, and what each attention `projected`."""
    model = encoder.model
    writer = OnnxGraph(inputs_of(model, encoder.read_sample))
    outputs = {"state 0": (state := _embeddings(writer, model.embeddings))}
    for depth, layer in enumerate(model.encoder.layer, 1):
        state, outputs[f"projected {depth}"] = writer.layer(state, layer, encoder.heads)
        outputs[f"state {depth}"] = state
    return writer.model({"ids": (TensorProto.INT64, 1)}, outputs)


def _samples(stages: Stages) -> Iterator[tuple[Function, Tensors]]:
    """Each stage, with inputs that the stages before it have made of a sample text."""
    network, encoder = stages.network, stages.network.encoder
    batch = Batch.of(encoder.segment(PROBE).windows()[:1], encoder.tokenizer, torch.device("cpu"))
    depths = range(encoder.depth + 1)

    def windows(**inputs: Tensor) -> Tensors:
        states = tuple(inputs.pop(f"state {depth}")[None] for depth in depths)
        projected = tuple(inputs.pop(f"projected {depth}")[None] for depth in depths[1:])
        own = Batch(**inputs)
        return stages.windows(_Projections(states, projected, pooling(own), encoder.heads), own)

    sample = dict(vars(batch))
    for depth, [state] in enumerate(encoder(batch).layers):
        sample[f"state {depth}"] = state
        sample |= {f"projected {depth}": state.repeat(1, 3)} if depth else {}
    yield windows, sample
    if not network.config.document:
        return
    answers, triggers = windows(**sample), torch.arange(count := 5)
    places = {"sentences": batch.sentence, "rows": triggers * 0, "triggers": triggers}
    yield stages.actors, places | {"words": answers["actor_words"]}
    places["words"] = answers["name_words"]
    yield stages.name_choices, places
    step = stages.name_choices(**places) | {name: places[name] for name in ("rows", "triggers")}
    step |= {name: triggers[:, None].repeat(1, 2) for name in ("before", "last")}
    step["memory"] = step["own"][:, None].repeat(1, 2, 1)
    yield stages.name_step, step
    outline = {name: answers["meaning"][0, :count].half() for name in ("meaning", "heading")}
    outline["facts"] = torch.zeros(count, EVENT_FACTS)
    outline["pair_facts"] = torch.zeros(count, count, PAIR_FACTS)
    outline["distances"] = torch.zeros(count, count, 3, dtype=torch.long)
    yield stages.document, outline | {"mask": triggers >= 0}


@torch.no_grad()
def compile_network(network: IlifNetwork, folder: Path) -> None:
    """Write the graphs and the tokenizer. The network is of no use after.

    The encoder's weights get a file of their own, so that only the words in use are ever read.
    """
    encoder = network.eval().requires_grad_(False).encoder
    encoder.merge()
    graph, samples = _encoder_graph(encoder), list(_samples(stages := Stages(network)))
    onnx.save(graph, folder / "encoder.onnx", save_as_external_data=True, location="encoder.data")
    del encoder.model  # Tracing needs the memory.
    read: set[str] = set()
    for function, sample in samples:
        read.update(trace(stages, function, sample, folder / f"{function.__name__}.onnx"))
    to_eight_bits(folder / "windows.onnx")
    for unread in [each for each in graph.graph.output if each.name not in read]:
        graph.graph.output.remove(unread)
    onnx.save(graph, folder / "encoder.onnx")
    facts = {name: getattr(encoder.tokenizer, name) for name in SPECIAL_TOKENS}
    facts["tokenizer"] = encoder.tokenizer.backend_tokenizer.to_str()
    (folder / TOKENIZER).write_text(json.dumps(facts), "utf-8")
