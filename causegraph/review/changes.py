"""Note what a correction changed in a graph, and change it back."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from causegraph.records.corrections import Change
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Edge, Node, Relation, Span

T = TypeVar("T", Node, Edge)
K = TypeVar("K", bound=Hashable)


def _node_key(node: Node) -> str:
    return node.id


def _link_key(edge: Edge) -> tuple[str, str, Relation]:
    return edge.source, edge.target, edge.relation


def _difference(
    before: Sequence[T], after: Sequence[T], key: Callable[[T], K]
) -> tuple[list[K], list[tuple[int, T]]]:
    """The keys of what is new or altered, and what is gone or altered with its position."""
    old: dict[K, list[T]] = defaultdict(list)
    new: dict[K, list[T]] = defaultdict(list)
    for items, by_key in (before, old), (after, new):
        for item in items:
            by_key[key(item)].append(item)
    made = [each for each, items in new.items() if items != old.get(each)]
    return made, [(at, x) for at, x in enumerate(before) if old[key(x)] != new.get(key(x))]


def change_from(nodes: Sequence[Node], edges: Sequence[Edge], graph: Graph) -> Change:
    """What turned these nodes and edges into the graph's."""
    new_nodes, old_nodes = _difference(nodes, graph.nodes, _node_key)
    new_links, old_links = _difference(edges, graph.edges, _link_key)
    return Change(
        new_nodes=new_nodes, old_nodes=old_nodes, new_links=new_links, old_links=old_links
    )


def _restored(
    items: Sequence[T], made: Sequence[K], old: Sequence[tuple[int, T]], key: Callable[[T], K]
) -> list[T]:
    gone = {*made, *(key(item) for _, item in old)}
    kept = [item for item in items if key(item) not in gone]
    for at, item in old:
        kept.insert(at, item.model_copy(deep=True))
    return kept


def take_back(graph: Graph, change: Change) -> None:
    """Exact for the latest change. What no longer fits a file that was edited by hand is left."""

    def fits(spans: Sequence[Span | None]) -> bool:
        return all(span.start <= span.end <= len(graph.text) for span in spans if span)

    nodes = _restored(graph.nodes, change.new_nodes, change.old_nodes, _node_key)
    for node in nodes:
        node.mentions = [mention for mention in node.mentions if fits([mention, mention.phrase])]
    ids = {node.id for node in nodes}
    edges = _restored(graph.edges, change.new_links, change.old_links, _link_key)
    graph.nodes = nodes
    graph.edges = [e for e in edges if {e.source, e.target} <= ids and fits(e.evidence)]
