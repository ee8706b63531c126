"""A labelled graph as the tokens that a generator should write for it."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import pairwise

import networkx as nx

from causegraph.models.generator.notation import (
    Mark,
    NameForm,
    Notation,
    Writer,
    WrittenEdge,
    name_at,
)
from causegraph.models.text.grounding import LONGEST_PHRASE, Place, ground, nearest
from causegraph.models.text.passage import Passage, Window
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Edge, Node


@dataclass
class TokenTargets:
    """`allowed` has, for each token of the `target`, those that could have stood there."""

    prompt: list[int]
    target: list[int]
    allowed: list[list[int]]


def places_of(node: Node, passage: Passage, heads: Container[int]) -> list[Place]:
    """Where a node is mentioned. One that has only a name is looked for, and may not be found."""
    if not node.mentions:
        heads = heads if node.kind == "event" else ()
        return ground(node.label, passage, range(len(passage.words)), heads)
    places = []
    for mention in node.mentions:
        trigger = [at for at in passage.words_in(mention) if passage.word(at)[0].isalnum()]
        for word in trigger[-1:]:
            phrase = {word, *passage.words_in(mention.phrase or mention)}
            phrase = {at for at in phrase if passage.sentence_of[at] == passage.sentence_of[word]}
            first = max(min(phrase), word - LONGEST_PHRASE + 1)
            places.append(Place(word, first, min(max(phrase), first + LONGEST_PHRASE - 1)))
    return places


def breadth_first(edges: list[Edge], position: dict[str, int]) -> Iterator[Edge]:
    """From each root in the order of the text, level by level. A cycle opens at its first node."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    for edge in sorted(edges, key=lambda edge: position[edge.target]):
        graph.add_edge(edge.source, edge.target, edge=edge)
    starts = sorted(graph, key=lambda node: (graph.in_degree(node) > 0, position[node]))
    for pair in dict.fromkeys(pair for start in starts for pair in nx.edge_bfs(graph, start)):
        yield graph.edges[pair]["edge"]


def _salient(edges: list[Edge]) -> set[tuple[str, str]]:
    """The edges that are labelled so, or else those of a longest chain of several steps."""
    if any(edge.salient is not None for edge in edges):
        return {(edge.source, edge.target) for edge in edges if edge.salient}
    facts: nx.DiGraph[str] = nx.DiGraph((e.source, e.target) for e in edges if e.is_fact)
    chain = nx.dag_longest_path(facts) if nx.is_directed_acyclic_graph(facts) else []
    return set(pairwise(chain)) if len(chain) > 2 else set()


def _mark(edge: Edge, salient: bool) -> Mark:
    if edge.subrelation == "WITHOUT_EFFECT":
        return "without effect"
    if edge.modality == "dismissed":  # The notation has no such mark, and it is no fact.
        return "hypothetical"
    return "salient" if salient and edge.modality == "asserted" else edge.modality


def _kind(node: Node) -> NameForm:
    return "negated" if node.negated and node.kind == "event" else node.kind


def steps_of(graph: Graph, places: dict[str, list[Place]], window: Window) -> list[WrittenEdge]:
    """The edges within a window. A node is named where it is nearest to its first partner."""
    inside = {
        id: within
        for id, found in places.items()
        if (within := [at for at in found if window.start <= at.first and at.last < window.end])
    }
    edges = [e for e in graph.edges if {e.source, e.target} <= inside.keys()]
    edges = list(breadth_first(edges, {id: min(found).word for id, found in inside.items()}))
    kinds, salient, steps = {node.id: _kind(node) for node in graph.nodes}, _salient(edges), []
    for edge in edges:
        a, b = nearest(inside[edge.source], inside[edge.target])
        inside |= {edge.source: [a], edge.target: [b]}
        ends = name_at(window, a, kinds[edge.source]), name_at(window, b, kinds[edge.target])
        steps.append(
            WrittenEdge(*ends, edge.relation, _mark(edge, (edge.source, edge.target) in salient))
        )
    return steps


def token_targets(
    prompt: list[int], window: Window, steps: list[WrittenEdge], notation: Notation
) -> TokenTargets:
    """A step that the notation cannot hold, such as one from a node to itself, is left out."""
    writer, taught = Writer(window, notation), TokenTargets(prompt, [], [])
    for number, step in enumerate(steps):
        for token in writer.spell(step):
            if token not in writer.allowed or len(writer.steps) > number:
                break
            taught.target.append(token)
            taught.allowed.append(writer.allowed)
            writer.write(token)
        else:
            if len(writer.steps) > number:
                continue
        return token_targets(prompt, window, steps[:number] + steps[number + 1 :], notation)
    return TokenTargets(prompt, [*taught.target, notation.end], [*taught.allowed, writer.allowed])
