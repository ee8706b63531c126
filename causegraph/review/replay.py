"""Apply corrections to a graph, and take them back."""

from collections.abc import Sequence

from causegraph.records.corrections import REVIEW, VERDICTS, Correction
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Node
from causegraph.review import links, nodes
from causegraph.review.anchors import holder, placings
from causegraph.review.changes import change_from, take_back
from causegraph.review.main_chain import mark_again
from causegraph.review.roles import following_links, set_role

_RESHAPING = "reject", "reverse", "add", "merge", "split"  # These may move the main chain.


def _merge(graph: Graph, correction: Correction) -> list[Node]:
    kept, gone = (nodes.found_or_put_in(graph, anchor) for anchor in correction.anchors)
    if kept is gone:  # This extractor has them as one, but perhaps by the other's name.
        if gone.label == correction.anchors[1].node.label:
            kept.label = correction.anchors[0].node.label
    else:
        with following_links(graph):
            nodes.merge(graph, kept, gone)
    return [kept]


def _apply(graph: Graph, correction: Correction) -> list[Node]:
    """Change the graph. Returns the nodes that it was applied to, if it found its place."""
    action, first = correction.action, correction.anchors[0]
    if action == "split":
        return nodes.split(graph, correction.anchors)
    if not is_placed(graph, correction):
        return []
    if action in VERDICTS:
        return links.judge(graph, correction)
    if action == "add":
        return links.add(graph, correction)
    if action == "merge":
        return _merge(graph, correction)
    node = holder(graph, first) if action == "rename" else nodes.found_or_put_in(graph, first)
    if node and correction.role:
        set_role(graph, node, correction.role)
    elif node and (action == "rename" or len(node.mentions) == 1):
        node.label = correction.name or first.node.label
    return [node] if node else []


def _applied(graph: Graph, correction: Correction) -> Correction:
    """Change the graph. Returns the correction, with what an undo must restore there."""
    old_nodes = [node.model_copy(update={"mentions": [*node.mentions]}) for node in graph.nodes]
    old_edges = [edge.model_copy() for edge in graph.edges]
    at = _apply(graph, correction)
    if graph.edges != old_edges:
        was_marked = any(edge.salient is not None for edge in old_edges)
        has_grown = len(graph.edges) > len(old_edges)
        if was_marked and (correction.action in _RESHAPING or has_grown):
            mark_again(graph.edges)
    change = change_from(old_nodes, old_edges, graph)
    change.at = [node.id for node in at]
    return correction.model_copy(update={"change": change, "displaced": []})


def _revert(graph: Graph, correction: Correction) -> None:
    """One from an earlier release kept only the links that it displaced."""
    if correction.change:
        take_back(graph, correction.change)
        return
    ends = [node for anchor in correction.anchors if (node := holder(graph, anchor))]
    if len(ends) < len(correction.anchors):
        return
    if correction.action == "rename":
        ends[0].label = correction.anchors[0].node.label
        return
    vouched, ids = links.vouched_link(correction, *ends), {node.id for node in graph.nodes}
    own = [
        edge
        for edge in graph.edges
        if vouched and edge.id == vouched.id and (REVIEW in edge.extractors or correction.displaced)
        if edge.relation == vouched.relation
    ]
    at = graph.edges.index(own[0]) if own else len(graph.edges)
    graph.edges = [edge for edge in graph.edges if edge not in own]
    graph.edges[at:at] = [e for e in correction.displaced if {e.source, e.target} <= ids]


def corrected(graph: Graph, more: Sequence[Correction] = ()) -> Graph:
    """A copy with its own corrections in force, and those of `more` that it does not list yet.

    One that it lists with its `change` is in force already, and so are all before that one.
    """
    listed = {each.id for each in graph.corrections}
    more = [each for each in more if each.id not in listed]
    if not (graph.corrections or more):
        return graph
    graph = graph.model_copy(deep=True)
    done = max((at for at, each in enumerate(graph.corrections, 1) if each.change), default=0)
    for at, correction in enumerate(graph.corrections[done:], done):
        if correction.action in (*VERDICTS, "rename"):  # To apply these twice changes nothing.
            _apply(graph, correction)
        else:
            graph.corrections[at] = _applied(graph, correction)
    for correction in more:
        graph.corrections.append(_applied(graph, correction))
    return graph


def undone(graph: Graph, id: str) -> Graph:
    """A copy without one correction. Those after it are taken back, and applied again."""
    graph = graph.model_copy(deep=True)
    at = [each.id for each in graph.corrections].index(id)
    graph.corrections, later = graph.corrections[:at], graph.corrections[at:]
    for correction in reversed(later):
        _revert(graph, correction)
    return corrected(graph, later[1:])


def is_placed(graph: Graph, correction: Correction) -> bool:
    """Whether the words that it was made on are still in the text."""
    return all(any(placings(anchor, graph.text)) for anchor in correction.anchors)


def is_stale(graph: Graph, correction: Correction) -> bool:
    """Whether an edit has changed what the analyst judged, so that it needs another look."""
    return not is_placed(graph, correction) or links.evidence_of(graph, correction) is None
