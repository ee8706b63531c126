"""Train the graph encoder with no labels, by masking nodes in proportion to their PageRank.

The paper only pulls a masked graph towards the whole one, which a constant vector does best. Here
it is pulled towards the mean of the graphs that start out nearest to it, which are fixed. It must
also be nearer to the whole one than to its own words with the links reversed or the signs flipped.
Pushing all other graphs away would tell stories of one sort apart, and so spoil the clusters.
"""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import networkx as nx
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from causegraph.errors import InputError
from causegraph.models.backend.trained_weights import save_network
from causegraph.models.embedding.gat import GatConfig, GraphAttentionNetwork, PackedGraphs
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.records.graph import Graph
from causegraph.records.signed_graph import SignedGraph
from causegraph.training.loop import Checkpoint, Schedule, fingerprint, fit

_BATCH = 128
_RATE = 2e-3
_MASKED_SHARE = 0.3
_NEIGHBOURS, _NEIGHBOUR_SHARE = 20, 0.1
_LINKS_TEMPERATURE, _LINKS_WEIGHT = 0.05, 0.15
_LEAST_TAGGED = 5  # Nodes. A rarer kind is not read.

Example = tuple[SignedGraph, Tensor, Tensor]  # With its nodes' ranks, and its target.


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


@torch.no_grad()
def _begun(signed_graphs: Sequence[SignedGraph]) -> tuple[GraphAttentionNetwork, Tensor]:
    """A network whose tags start as the mean of their nodes, and the target of each graph."""
    counts = Counter(tag for each in signed_graphs for node in each.nodes for tag in node.tags)
    tags = sorted(tag for tag, count in counts.items() if count >= _LEAST_TAGGED)
    encoder, every = GraphAttentionNetwork(GatConfig(tags=tags)), PackedGraphs(signed_graphs, tags)
    encoder.centre.copy_(every.x.mean(0))
    sums = torch.zeros_like(encoder.tags[:, 1:])
    sums.index_add_(0, every.tag, every.x[every.tagged] - encoder.centre)
    sizes = torch.bincount(every.tag, minlength=len(tags))[:, None] + _LEAST_TAGGED
    encoder.tags[:, 1:] = sums / sizes * encoder.config.dimension**0.5
    vectors = encoder.eval()(every)
    nearest = max(1, min(_NEIGHBOURS, int(_NEIGHBOUR_SHARE * len(vectors))))
    means = [vectors[(some @ vectors.T).topk(nearest)[1]].mean(1) for some in vectors.split(_BATCH)]
    return encoder, normalize(torch.cat(means))


def train_gat(graphs: Sequence[Graph], output: Path, epochs: int = 2, seed: int = 0) -> None:
    """Write a new encoder to the folder `output`, where an interrupted run resumes."""
    embedder = GraphEmbedder()
    linked = embedder.with_nodes([graph for graph in graphs if SignedGraph.of(graph).links])
    if len(linked) < 2:
        raise InputError("There is too little to train on. Give more graphs that have links.")
    torch.manual_seed(seed)
    encoder, targets = _begun(linked)
    examples, tags = (
        list(zip(linked, map(_pagerank, linked), targets, strict=True)),
        encoder.config.tags,
    )
    words = [mention.of(g.text).lower() for g in graphs for n in g.nodes for mention in n.mentions]
    if words:
        encoder.trigger_centre.data.copy_(torch.from_numpy(embedder.sentences.array(words).mean(0)))

    def batches(chance: random.Random) -> list[list[Example]]:
        mixed = chance.sample(examples, len(examples))
        count = -(-len(mixed) // _BATCH)
        return [mixed[at::count] for at in range(count)]

    def loss(some: list[Example]) -> Tensor:
        whole, ranks, wanted = zip(*some, strict=True)
        masked = encoder(PackedGraphs(whole, tags), torch.cat(list(map(_shown, ranks))))
        rivals = encoder(PackedGraphs([*whole, *map(reverse, whole), *map(flip, whole)], tags))
        cosines = (rivals.unflatten(0, (3, -1)) * masked).sum(-1).T
        links = cross_entropy(
            cosines / _LINKS_TEMPERATURE, torch.zeros(len(some), dtype=torch.long)
        )
        return _LINKS_WEIGHT * links + (1 - (masked * torch.stack(wanted)).sum(1)).mean()

    schedule = Schedule(epochs, _RATE, _RATE, seed)
    recipe = fingerprint(schedule, encoder.config, [(s.nodes, s.links) for s in linked])
    fit(encoder, batches, loss, schedule, Checkpoint(output / "checkpoint.pt", recipe))
    save_network(encoder, output)
