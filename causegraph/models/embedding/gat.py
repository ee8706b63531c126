"""The graph encoder: two layers of attention over names, kinds, roles, signs and directions."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import torch
from pydantic import BaseModel, ConfigDict
from torch import Tensor, nn

from causegraph.models.embedding.gat_inference import KINDS, directed_edges, tag_places
from causegraph.models.embedding.geometric import GATv2Conv, global_mean_pool
from causegraph.records.signed_graph import SignedGraph


class GatConfig(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: Literal["gat"] = "gat"
    dimension: int = 384
    width: int = 128
    heads: int = 4
    dropout: float = 0.2
    tags: list[str] = []


class PackedGraphs:
    """Several graphs as one graph."""

    def __init__(self, signed_graphs: Sequence[SignedGraph], tags: Sequence[str] = ()) -> None:
        sizes = [len(signed.nodes) for signed in signed_graphs]
        starts = np.cumsum([0, *sizes])
        edges = [
            (at + a, at + b, kind)
            for signed, at in zip(signed_graphs, starts.tolist(), strict=False)
            for a, b, kind in directed_edges(signed)
        ]
        places = {tag: at for at, tag in enumerate(tags)}
        tagged = [
            (at + node, tag)
            for signed, at in zip(signed_graphs, starts.tolist(), strict=False)
            for node, tag in tag_places(signed, places)
        ]
        self.tagged, self.tag = torch.tensor(tagged, dtype=torch.long).view(-1, 2).T
        self.x = torch.from_numpy(np.concatenate([signed.vectors for signed in signed_graphs]))
        self.source, self.target, self.kind = torch.tensor(edges, dtype=torch.long).view(-1, 3).T
        self.graph = torch.arange(len(signed_graphs)).repeat_interleave(torch.tensor(sizes))


class _Layer(nn.Module):
    """In plain attention an edge's kind could only weigh its message. Here it also changes it."""

    def __init__(self, config: GatConfig) -> None:
        super().__init__()
        width = config.width
        self.views = nn.Linear(width, KINDS * width)
        self.attend = GATv2Conv(
            (width, width), width // config.heads, config.heads, add_self_loops=False, residual=True
        )

    def forward(self, h: Tensor, batch: PackedGraphs) -> Tensor:
        senders = self.views(h).view(-1, h.shape[1])
        edges = torch.stack([batch.source * KINDS + batch.kind, batch.target])
        return nn.functional.elu(self.attend((senders, h), edges))


class GraphAttentionNetwork(nn.Module):
    """Adds what attention finds to each node's own vector, so its output stays in their space."""

    def __init__(self, config: GatConfig) -> None:
        super().__init__()
        self.config = config
        self.centre = nn.Parameter(torch.zeros(config.dimension))
        self.trigger_centre = nn.Parameter(torch.zeros(config.dimension))  # Kept here, not learnt.
        # For each tag: the log of a factor for its node's weight, and what it adds to its vector.
        self.tags = nn.Parameter(torch.zeros(len(config.tags), 1 + config.dimension))
        self.enter = nn.Linear(config.dimension, config.width)
        self.layers = nn.ModuleList([_Layer(config), _Layer(config)])
        self.leave = nn.Linear(config.width, config.dimension, bias=False)
        self.drop = nn.Dropout(config.dropout)
        nn.init.zeros_(self.leave.weight)

    def forward(self, batch: PackedGraphs, shown: Tensor | None = None) -> Tensor:
        """A unit vector for each graph. A node that is not `shown` keeps only its links."""
        scale = self.config.dimension**0.5
        added = torch.zeros(len(batch.x), self.tags.shape[1])
        added = added.index_add(0, batch.tagged, self.tags[batch.tag])
        x, importance = batch.x - self.centre + added[:, 1:] / scale, added[:, :1]
        if shown is not None:
            x, importance = x * shown[:, None], importance * shown[:, None]
        h = self.enter(self.drop(x) * scale)
        for layer in self.layers:
            h = layer(self.drop(h), batch)
        nodes = (x + self.leave(h) / scale) * importance.exp()
        return nn.functional.normalize(global_mean_pool(nodes, batch.graph))
