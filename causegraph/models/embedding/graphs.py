"""Vectors for whole graphs and schemas: of their text, their structure, and the two blended."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from causegraph.models import folder
from causegraph.models.embedding.gat_inference import TrainedGat, load_gat
from causegraph.models.embedding.sentences import Embedder
from causegraph.models.kinds.model import KindModel
from causegraph.records.graph import Graph
from causegraph.records.kinds import Events
from causegraph.records.schema import Schema
from causegraph.records.signed_graph import Array, SignedGraph, unit

BLEND = {"text": 1.0, "structure": 0.35, "triggers": 0.7}

_REVISION = 1  # Raise this when the same weights would give other vectors.
_OPENING = 2000  # Characters. The sentence model reads fewer.


def _names(item: Graph | Schema) -> list[list[str]]:
    if isinstance(item, Schema):
        return [[step.label, *step.examples] for step in item.nodes]
    return [[node.label] for node in item.causal_nodes()]


def _triggers(item: Graph | Schema) -> list[str]:
    if isinstance(item, Schema):
        return []
    return [m.of(item.text).lower() for node in item.nodes if node.type for m in node.mentions]


class GraphEmbedder:
    """`model` is a folder that `causegraph train-gat` wrote. The default is shipped."""

    def __init__(self, model: str | Path | None = None) -> None:
        self.folder = Path(model or os.environ.get("CAUSEGRAPH_GRAPH_MODEL") or folder.SHIPPED_GAT)
        self.sentences, self.kinds = Embedder(), KindModel()

    @cached_property
    def name(self) -> str:
        """Vectors can be compared only if this was the same."""
        return f"{self.sentences.name} + gat {folder.checksum(self.folder)} r{_REVISION}"

    @cached_property
    def encoder(self) -> TrainedGat:
        return load_gat(self.folder)

    def _tagged(self, item: Graph | Schema, events: Events | None) -> SignedGraph:
        signed = SignedGraph.of(item)
        if isinstance(item, Schema):
            kinds = {step.id: step.kinds for step in item.nodes}
        else:
            found = self.kinds.node_kinds(
                self.kinds.events([item])[0] if events is None else events
            )
            kinds = {item.nodes[position].id: own for position, own in found.items()}
        signed.nodes = [n._replace(tags=(*n.tags, *kinds.get(n.key, ()))) for n in signed.nodes]
        return signed

    def with_nodes(
        self, items: Sequence[Graph | Schema], events: Mapping[str, Events] = {}
    ) -> list[SignedGraph]:
        """Graphs with their nodes' vectors and tags alone. A step's vector is its names' mean.

        `events` has those that have been read already, by their graphs' ids.
        """
        signed_graphs = [self._tagged(item, events.get(item.id)) for item in items]
        names = list(map(_names, items))
        rows = iter(self.sentences.array([n for each in names for node in each for n in node]))
        for signed, each in zip(signed_graphs, names, strict=True):
            means = [np.mean([next(rows) for _ in node], 0) for node in each]
            signed.vectors = unit(np.array(means, np.float32).reshape(-1, self.sentences.dimension))
        return signed_graphs

    def topics(self, items: Sequence[Graph | Schema]) -> Array:
        return self.sentences.array([item.prose()[:_OPENING] for item in items])

    def parts(
        self, items: Sequence[Graph | Schema], events: Mapping[str, Events] = {}
    ) -> list[SignedGraph]:
        """Graphs whose `whole` has each part of the blend that they have the makings of."""
        signed_graphs, triggers = self.with_nodes(items, events), list(map(_triggers, items))
        texts = self.topics(items)
        words = iter(self.sentences.array([word for each in triggers for word in each]))
        for item, signed, text, own in zip(items, signed_graphs, texts, triggers, strict=True):
            given = item.text_embedding if isinstance(item, Schema) else None
            signed.whole["text"] = unit(np.array(given, np.float32)) if given else text
            if own:
                mean: Array = np.mean([next(words) for _ in own], 0)
                signed.whole["triggers"] = unit(mean - self.encoder.trigger_centre)
            if signed.nodes:
                signed.whole["structure"] = self.encoder(signed)
        return signed_graphs

    def __call__(
        self, items: Sequence[Graph | Schema], events: Mapping[str, Events] = {}
    ) -> list[SignedGraph]:
        signed_graphs = self.parts(items, events) if items else []
        for signed in signed_graphs:
            story = np.sum([BLEND[part] * vector for part, vector in signed.whole.items()], 0)
            signed.whole["story"] = unit(story)
            signed.whole.pop("triggers", None)
        return signed_graphs
