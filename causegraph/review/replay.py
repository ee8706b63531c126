"""Apply corrections to a graph, and take them back. Applying one twice changes nothing more."""

from collections.abc import Sequence
from typing import Any

from causegraph.records.corrections import REVIEW, Anchor, Correction
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Edge, Node, Span
from causegraph.review.corrections import is_unmoved, placed
from causegraph.review.relocation import find_sentence


def _counterpart(graph: Graph, wanted: Node, other: Node | None = None) -> Node | None:
    """The node with that trigger, or else with most of that phrase. `other` is never it."""
    nodes = [node for node in graph.nodes if node is not other]
    if not wanted.mentions:
        same = [n for n in nodes if n.label == wanted.label] or [
            n for n in nodes if n.id == wanted.id
        ]
        return same[0] if same else None
    [own] = wanted.mentions
    fits = [
        (not node.trigger_only, own.overlap(m), (own.phrase or own).overlap(m.phrase or m), -at)
        for at, node in enumerate(nodes)
        for m in node.mentions
    ]
    fits = [fit for fit in fits if fit[1] or fit[2] > 0.5]
    return nodes[-max(fits)[3]] if fits else None


def _ends(graph: Graph, anchors: Sequence[Anchor], create: bool) -> list[Node]:
    """None, unless all are found. With `create`, one that the extractor missed is put back."""
    wanted = [node for anchor in anchors if (node := placed(anchor, graph.text))]
    found: list[Node] = []
    for node in wanted if len(wanted) == len(anchors) else []:
        held = _counterpart(graph, node, found[0] if found else None)
        if create and (not held or held.trigger_only):
            graph.nodes = [each for each in graph.nodes if each is not held]
            ids = {each.id for each in graph.nodes}
            node.id = (
                held.id
                if held
                else next(f"r{n}" for n in range(1, len(ids) + 2) if f"r{n}" not in ids)
            )
            graph.nodes.append(held := node)
        found += [held] if held else []
    return found if len(found) == len(anchors) else []


def _evidence(graph: Graph, correction: Correction) -> list[Span] | None:
    """The sentences that were judged, where they now are. None if an edit has changed one."""
    judged = correction.link.evidence if correction.link else []
    is_in_place = all(is_unmoved(anchor, graph.text) for anchor in correction.anchors)
    spans = [
        was
        if is_in_place and was.of(graph.text) == quote
        else find_sentence(quote, was.start, graph.text)
        for quote, was in zip(correction.quotes, judged, strict=False)
    ]
    return [span for span in spans if span] if all(spans) else None


def _vouched(correction: Correction, cause: Node, effect: Node) -> Edge | None:
    """The link that the analyst says there is, with no evidence yet."""
    link = correction.link
    if not link or correction.action == "reject":
        return None
    if correction.action == "reverse":
        cause, effect = effect, cause
    changes: dict[str, Any] = {"source": cause.id, "target": effect.id, "confidence": 1.0}
    changes["extractors"] = list(dict.fromkeys([*link.extractors, REVIEW]))
    if correction.action == "resign":
        changes |= {"relation": "BLOCKS" if link.sign > 0 else "ENABLES", "subrelation": None}
    return link.model_copy(update=changes)


def _carry_over(graph: Graph, correction: Correction, ends: Sequence[Node]) -> list[Edge]:
    """After an edit, nobody vouches for the link. It is only turned as the analyst turned it."""
    assert correction.link
    judged = ends[0].id, ends[1].id, correction.link.relation
    for at, edge in enumerate(graph.edges):
        if (edge.source, edge.target, edge.relation) == judged and correction.action != "accept":
            turned = _vouched(correction, *ends)
            assert turned
            kept = edge.model_dump(include={"confidence", "extractors"})
            graph.edges[at] = turned.model_copy(update=kept | {"evidence": edge.evidence})
            return [edge]
    return []


def apply(graph: Graph, correction: Correction) -> list[Edge] | None:
    """Change the graph. Returns the links that this displaced, or None if it found no place."""
    vouches = correction.action not in ("reject", "rename")
    evidence = _evidence(graph, correction)
    if not (ends := _ends(graph, correction.anchors, vouches and evidence is not None)):
        return None
    if correction.action == "rename":
        ends[0].label = correction.name or ends[0].label
        return []
    if vouches and evidence is None:
        return _carry_over(graph, correction, ends)
    vouched = _vouched(correction, *ends)

    def gives_way(edge: Edge) -> bool:
        is_twin = vouched and (edge.id, edge.relation) == (vouched.id, vouched.relation)
        return (edge.source, edge.target) == (ends[0].id, ends[1].id) or bool(is_twin)

    displaced = [edge for edge in graph.edges if gives_way(edge)]
    at = graph.edges.index(displaced[0]) if displaced else len(graph.edges)
    graph.edges = [edge for edge in graph.edges if not gives_way(edge)]
    if vouched:
        vouched.evidence = evidence or []
        graph.edges.insert(at, vouched)
    return displaced


def _revert(graph: Graph, correction: Correction) -> None:
    if not (ends := _ends(graph, correction.anchors, False)):
        return
    if correction.action == "rename":
        ends[0].label = correction.anchors[0].node.label
        return
    vouched, ids = _vouched(correction, *ends), {node.id for node in graph.nodes}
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
    """A copy with its own corrections in force, and those of `more` that it does not list yet."""
    listed = {each.id for each in graph.corrections}
    more = [each for each in more if each.id not in listed]
    if not (graph.corrections or more):
        return graph
    graph = graph.model_copy(deep=True)
    for correction in graph.corrections:
        apply(graph, correction)
    for correction in more:  # What it displaces here is what an undo must restore.
        displaced = apply(graph, correction) or []
        graph.corrections.append(correction.model_copy(update={"displaced": displaced}))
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
    return all(placed(anchor, graph.text) for anchor in correction.anchors)


def is_stale(graph: Graph, correction: Correction) -> bool:
    """Whether an edit has changed what the analyst judged, so that it needs another look."""
    return not is_placed(graph, correction) or _evidence(graph, correction) is None
