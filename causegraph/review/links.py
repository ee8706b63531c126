"""Apply a verdict on a link, or add one."""

from collections.abc import Sequence
from typing import Any

from causegraph.records.corrections import REVIEW, Correction
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Edge, Node, Span
from causegraph.review.anchors import holder, is_unmoved, placings
from causegraph.review.nodes import apart
from causegraph.review.quoting import sentences_around
from causegraph.review.relocation import find_sentence
from causegraph.review.roles import IMPLIED, following_links, give


def evidence_of(graph: Graph, correction: Correction) -> list[Span] | None:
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


def vouched_link(correction: Correction, cause: Node, effect: Node) -> Edge | None:
    """The link that the analyst says there is, with the evidence that it had then."""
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


def _carry_over(graph: Graph, correction: Correction, ends: Sequence[Node]) -> None:
    """After an edit, nobody vouches for the link. It is only turned as the analyst turned it."""
    assert correction.link
    judged = ends[0].id, ends[1].id, correction.link.relation
    for at, edge in enumerate(graph.edges):
        if (edge.source, edge.target, edge.relation) == judged and correction.action != "accept":
            turned = vouched_link(correction, *ends)
            assert turned
            kept = edge.model_dump(include={"confidence", "extractors"})
            graph.edges[at] = turned.model_copy(update=kept | {"evidence": edge.evidence})
            return


def _replace(graph: Graph, ends: Sequence[Node], link: Edge | None) -> None:
    """Take out what links the first end to the second, and put `link` in its place."""

    def gives_way(edge: Edge) -> bool:
        is_twin = link and (edge.id, edge.relation) == (link.id, link.relation)
        return (edge.source, edge.target) == (ends[0].id, ends[1].id) or bool(is_twin)

    at = next((at for at, edge in enumerate(graph.edges) if gives_way(edge)), len(graph.edges))
    graph.edges = [edge for edge in graph.edges if not gives_way(edge)]
    if link:
        graph.edges.insert(at, link)


def judge(graph: Graph, correction: Correction) -> list[Node]:
    """Accept, reject, reverse or resign. Returns the link's ends, if the graph has them."""
    evidence = evidence_of(graph, correction)
    if correction.action != "reject" and evidence is not None:
        ends = apart(graph, correction.anchors)
        link = vouched_link(correction, *ends)
        _replace(graph, ends, link and link.model_copy(update={"evidence": evidence}))
        return ends
    ends = [node for anchor in correction.anchors if (node := holder(graph, anchor))]
    if len(ends) < 2:
        return []
    if correction.action == "reject":
        _replace(graph, ends, None)
    else:
        _carry_over(graph, correction, ends)
    return ends


def add(graph: Graph, correction: Correction) -> list[Node]:
    """After an edit, the link stays with no confidence, unless the extractor has its own there."""
    cause, effect = ends = apart(graph, correction.anchors)
    link, evidence = vouched_link(correction, cause, effect), evidence_of(graph, correction)
    assert link
    if evidence is None:
        if any((edge.id, edge.relation) == (link.id, link.relation) for edge in graph.edges):
            return ends
        placed = (next(placings(anchor, graph.text)) for anchor in correction.anchors)
        evidence = sentences_around(graph.text, [m for node in placed for m in node.mentions])
        link.confidence, link.extractors = None, []
    link.evidence = evidence
    with following_links(graph):
        _replace(graph, ends, link)
    if link.is_fact and effect.role in ("outcome", "cause", "step"):
        # The analyst has tied it to the story, so it is no longer among the doubtful of its role.
        role = cause.role or ("cause" if link.sign > 0 else "fix")
        if role in (("cause", "step") if link.sign > 0 else ("fix",)):
            give(cause, role, max(cause.role_confidence or 0, IMPLIED))
        if cause.role == "fix" and link.sign < 0:
            link.subrelation = link.subrelation or "ENDS"
    return ends
