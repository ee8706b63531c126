"""Apply corrections to a graph, and take them back. Applying one twice changes nothing more."""

from collections.abc import Sequence
from typing import Any

from causegraph.corrections import REVIEW, Anchor, Correction, parse
from causegraph.graph import Edge, Graph, Node, Span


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
    wanted = [node for anchor in anchors if (node := anchor.placed(graph.text))]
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


def _evidence(graph: Graph, correction: Correction, ends: Sequence[Node]) -> list[Span]:
    """Its quotes where they now are. If they were edited, the stretch that holds both ends."""
    assert correction.link
    spans = []
    for quote, was in zip(correction.quotes, correction.link.evidence, strict=False):
        start = was.start if was.of(graph.text) == quote else graph.text.find(quote)
        spans += [Span(start=start, end=start + len(quote))] if start >= 0 else []
    phrases = [m.phrase or m for node in ends for m in node.mentions[:1]]
    if spans or not (phrases and correction.quotes):
        return spans
    return [Span(start=min(s.start for s in phrases), end=max(s.end for s in phrases))]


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


def apply(graph: Graph, correction: Correction) -> list[Edge] | None:
    """Change the graph. Returns the links that this displaced, or None if it found no place."""
    if not (
        ends := _ends(graph, correction.anchors, correction.action not in ("reject", "rename"))
    ):
        return None
    if correction.action == "rename":
        ends[0].label = correction.name or ends[0].label
        return []
    vouched = _vouched(correction, *ends)

    def gives_way(edge: Edge) -> bool:
        is_twin = vouched and (edge.id, edge.relation) == (vouched.id, vouched.relation)
        return (edge.source, edge.target) == (ends[0].id, ends[1].id) or bool(is_twin)

    displaced = [edge for edge in graph.edges if gives_way(edge)]
    at = graph.edges.index(displaced[0]) if displaced else len(graph.edges)
    graph.edges = [edge for edge in graph.edges if not gives_way(edge)]
    if vouched:
        vouched.evidence = _evidence(graph, correction, ends)
        graph.edges.insert(at, vouched)
    return displaced


def _revert(graph: Graph, correction: Correction) -> None:
    if not (ends := _ends(graph, correction.anchors, False)):
        return
    if correction.action == "rename":
        ends[0].label = correction.anchors[0].node.label
        return
    vouched, ids = _vouched(correction, *ends), {node.id for node in graph.nodes}
    own = [e for e in graph.edges if vouched and e.id == vouched.id and REVIEW in e.extractors]
    at = graph.edges.index(own[0]) if own else len(graph.edges)
    graph.edges = [edge for edge in graph.edges if edge not in own]
    graph.edges[at:at] = [e for e in correction.displaced if {e.source, e.target} <= ids]


def corrected(graph: Graph, more: Sequence[dict[str, Any]] = ()) -> Graph:
    """A copy with its own corrections in force, and those of `more` that it does not list yet."""
    ids = {record.get("id") for record in graph.corrections if isinstance(record.get("id"), str)}
    more = [r for r in more if r not in graph.corrections and str(r.get("id")) not in ids]
    if not (graph.corrections or more):
        return graph
    graph = graph.model_copy(deep=True)
    for correction in parse(graph.corrections):
        apply(graph, correction)
    for record in more:
        for correction in parse([record]):  # What it displaces here is what an undo must restore.
            correction.displaced = apply(graph, correction) or []
            record = correction.model_dump(exclude_defaults=True)
        graph.corrections.append(record)
    return graph


def undone(graph: Graph, id: str) -> Graph:
    """A copy without one correction. Those after it are taken back, and applied again."""
    graph = graph.model_copy(deep=True)
    at = [record.get("id") for record in graph.corrections].index(id)
    graph.corrections, later = graph.corrections[:at], graph.corrections[at:]
    for correction in reversed(parse(later)):
        _revert(graph, correction)
    return corrected(graph, later[1:])


def is_placed(graph: Graph, correction: Correction) -> bool:
    """Whether the words that it was made on are still in the text."""
    return all(anchor.placed(graph.text) for anchor in correction.anchors)
