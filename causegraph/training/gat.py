"""Train the graph encoder with no labels, by masking nodes in proportion to their PageRank.

The paper only pulls a masked graph towards the whole one, which a constant vector does best. Here
it must also be nearer to that than to other graphs, and than to its own words with the links
reversed or the signs flipped. And it must pick out its masked nodes, whose vectors are fixed.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from causegraph.errors import InputError
from causegraph.models.backend.trained_weights import save_network
from causegraph.models.embedding.gat import GatConfig, GraphAttentionNetwork, PackedGraphs
from causegraph.models.embedding.geometric import global_mean_pool
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.records.graph import Graph
from causegraph.records.signed_graph import SignedGraph
from causegraph.training.loop import Checkpoint, Schedule, fingerprint, fit

_BATCH = 128
_RATE = 2e-3
_MASKED_SHARE = 0.3
_SAME_TEMPERATURE, _MASKED_TEMPERATURE = 0.05, 0.1
_SAME_WEIGHT = 0.2


def reverse(signed: SignedGraph) -> SignedGraph:
    return replace(signed, links=[(b, a, sign) for a, b, sign in signed.links])


def flip(signed: SignedGraph) -> SignedGraph:
    return replace(signed, links=[(a, b, -sign) for a, b, sign in signed.links])


def _pagerank(signed: SignedGraph) -> Tensor:
    graph: nx.DiGraph[int] = nx.empty_graph(len(signed.nodes), nx.DiGraph)
    graph.add_edges_from(link[:2] for link in signed.links)
    return torch.tensor(list(nx.pagerank(graph).values()))


def _shown(rank: Tensor) -> Tensor:
    masked = torch.multinomial(rank, max(1, round(_MASKED_SHARE * len(rank))))
    return torch.ones(len(rank)).index_fill_(0, masked, 0)


def train_gat(graphs: Sequence[Graph], output: Path, epochs: int = 8, seed: int = 0) -> None:
    """Write a new encoder to the folder `output`, where an interrupted run resumes."""
    embedder = GraphEmbedder()
    signed_graphs = embedder.with_nodes(graphs)
    examples = [(signed, _pagerank(signed)) for signed in signed_graphs if signed.links]
    if len(examples) < 2:
        raise InputError("There is too little to train on. Give more graphs that have links.")
    torch.manual_seed(seed)
    encoder = GraphAttentionNetwork(GatConfig())
    centre = torch.from_numpy(np.concatenate([signed.vectors for signed, _ in examples]).mean(0))
    encoder.centre.data.copy_(centre)
    words = [mention.of(g.text).lower() for g in graphs for n in g.nodes for mention in n.mentions]
    if words:
        encoder.trigger_centre.data.copy_(torch.from_numpy(embedder.sentences.array(words).mean(0)))

    def batches(chance: random.Random) -> list[list[tuple[SignedGraph, Tensor]]]:
        mixed = chance.sample(examples, len(examples))
        count = -(-len(mixed) // _BATCH)
        return [mixed[at::count] for at in range(count)]

    def loss(some: list[tuple[SignedGraph, Tensor]]) -> Tensor:
        whole, own = [signed for signed, _ in some], torch.arange(len(some))
        batch, shown = PackedGraphs(whole), torch.cat([_shown(rank) for _, rank in some])
        masked = encoder(batch, shown)
        rivals = encoder(PackedGraphs([*whole, *map(reverse, whole), *map(flip, whole)]))
        hidden = normalize(global_mean_pool((batch.x - centre) * (1 - shown[:, None]), batch.graph))
        same = cross_entropy(masked @ rivals.T / _SAME_TEMPERATURE, own)
        return _SAME_WEIGHT * same + cross_entropy(masked @ hidden.T / _MASKED_TEMPERATURE, own)

    schedule = Schedule(epochs, _RATE, _RATE, seed)
    recipe = fingerprint(schedule, encoder.config, [(s.nodes, s.links) for s in signed_graphs])
    fit(encoder, batches, loss, schedule, Checkpoint(output / "checkpoint.pt", recipe))
    save_network(encoder, output)
