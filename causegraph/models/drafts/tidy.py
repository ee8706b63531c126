"""Make a set of links into a graph that reads well."""

from collections import defaultdict
from itertools import pairwise

import networkx as nx

from causegraph.records.graph_parts import Edge, Node


def without_conflicts(links: list[tuple[Edge, float]]) -> list[tuple[Edge, float]]:
    """Of links that join two nodes in different ways, keep the surest.

    A failure may both prompt a fix and be ended by it, if one extractor found both links.
    """
    kept: dict[frozenset[str], list[Edge]] = defaultdict(list)
    for edge, _ in sorted(links, key=lambda link: -(link[0].confidence or 0)):
        rivals = kept[frozenset((edge.source, edge.target))]
        if all(_is_remedy(edge, rival) for rival in rivals):
            rivals.append(edge)
    standing = {id(edge) for edges in kept.values() for edge in edges}
    return [link for link in links if id(link[0]) in standing]


def _is_remedy(one: Edge, other: Edge) -> bool:
    opposite = one.source == other.target and one.sign != other.sign
    return opposite and bool(set(one.extractors) & set(other.extractors))


def without_shortcuts(links: list[tuple[Edge, float]]) -> list[Edge]:
    """Drop each link that only restates two or three steps, all more surely direct than it.

    Each edge comes with the probability that it is a direct step.
    """
    facts: nx.DiGraph[str] = nx.DiGraph()
    dropped = set()
    for edge, _ in sorted(links, key=lambda link: -link[1]):
        if not edge.is_fact:
            continue
        facts.add_nodes_from((edge.source, edge.target))
        detours = nx.all_simple_paths(facts, edge.source, edge.target, cutoff=3)
        blockers = (sum(facts.edges[step]["blocks"] for step in pairwise(path)) for path in detours)
        if any((-1) ** count == edge.sign for count in blockers):
            dropped.add((edge.source, edge.target))
        else:
            facts.add_edge(edge.source, edge.target, blocks=edge.sign < 0)
    return [edge for edge, _ in links if (edge.source, edge.target) not in dropped]


def _dag(edges: list[Edge]) -> "nx.DiGraph[str]":
    graph: nx.DiGraph[str] = nx.DiGraph()
    for edge in sorted(edges, key=lambda edge: -(edge.confidence or 0)):
        graph.add_nodes_from((edge.source, edge.target))
        if not nx.has_path(graph, edge.target, edge.source):
            weight = (1.0 if edge.confidence is None else edge.confidence) * (
                1 + bool(edge.salient)
            )
            graph.add_edge(edge.source, edge.target, weight=weight)
    return graph


def without_cycles(edges: list[Edge]) -> list[Edge]:
    """Break each cycle at its least confident link."""
    graph = _dag(edges)
    return [edge for edge in edges if graph.has_edge(edge.source, edge.target)]


def mark_main_chain(edges: list[Edge]) -> None:
    """Set `salient` on the chain of real links whose confidences have the greatest sum.

    A link that its extractor called salient counts double.
    """
    chain = set(pairwise(nx.dag_longest_path(_dag([e for e in edges if e.is_fact]))))
    for edge in edges:
        edge.salient = (edge.source, edge.target) in chain


def with_fitting_roles(nodes: list[Node], edges: list[Edge]) -> list[Node]:
    """A cause that the text rules out is an aside, whatever it seemed at first."""
    dismissed = {edge.source for edge in edges if edge.modality == "dismissed"}
    dismissed -= {edge.source for edge in edges if edge.is_fact}
    return [
        node.model_copy(update={"role": "aside", "stated": None})
        if node.id in dismissed and node.role in ("cause", "step")
        else node
        for node in nodes
    ]
