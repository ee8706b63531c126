"""The main chain of a corrected graph, and the order in which its links are worth judging."""

from collections import defaultdict
from heapq import heappop, heappush
from typing import NamedTuple

from causegraph.records.corrections import REVIEW
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Edge, Node
from causegraph.review.roles import outcomes, reach, steps_of

_PARTS = (
    "on the main chain",
    "joins a leading cause to the outcome",
    "leads to the outcome or the main chain",
    "",
)
_LEADING_CAUSES = 4  # As many as `explain` shows.
_UNKNOWN = 0.5  # What a link with no confidence counts for.


class Question(NamedTuple):
    """A link that nobody has judged. `why` says how the story depends on it, if it does."""

    link: Edge
    why: str


def mark_again(edges: list[Edge]) -> None:
    from causegraph.models.drafts.tidy import mark_main_chain  # noqa: PLC0415 - It is slow.

    for edge in edges:
        edge.salient = None
    mark_main_chain(edges)


def _ranked_causes(graph: Graph) -> list[Node]:
    causes = (node for node in graph.nodes if node.role == "cause")
    return sorted(causes, key=lambda node: (not node.stated, -(node.role_confidence or 0)))


def _ways_to_outcome(graph: Graph) -> dict[str, Edge | None]:
    """For each node that leads to an outcome, the first link of its surest way there."""
    into = defaultdict(list)
    for at, edge in enumerate(graph.edges):
        if edge.is_fact:
            into[edge.target].append((at, edge))
    ways: dict[str, Edge | None] = {}
    front = sorted((-1.0, -1, id) for id in outcomes(graph))
    while front:
        doubt, at, node = heappop(front)
        if node not in ways:
            ways[node] = graph.edges[at] if at >= 0 else None
            for at, edge in into[node]:
                heappush(front, (doubt * (edge.confidence or _UNKNOWN), at, edge.source))
    return ways


def agenda(graph: Graph) -> list[Question]:
    """In the order of `_PARTS`, and least sure first. The main chain's aftermath is its last."""
    edges = [edge.model_copy() for edge in graph.edges]
    if not any(edge.salient for edge in edges):
        mark_again(edges)
    chain = [end for edge in edges if edge.salient for end in (edge.source, edge.target)]
    behind = reach([*chain, *outcomes(graph)], steps_of(graph)[0])
    ways, joining = _ways_to_outcome(graph), set()
    for cause in _ranked_causes(graph)[:_LEADING_CAUSES]:
        link = ways.get(cause.id)
        while link:
            joining.add(link.id)
            link = ways[link.target]

    def part(edge: Edge) -> int:
        is_feeding = edge.is_fact and edge.target in behind
        return [bool(edge.salient), edge.id in joining, is_feeding, True].index(True)

    def is_aftermath(edge: Edge) -> bool:
        return bool(edge.salient and ways) and edge.target not in ways

    waiting = [edge for edge in edges if REVIEW not in edge.extractors]
    waiting.sort(key=lambda edge: (part(edge), is_aftermath(edge), edge.confidence or 0))
    return [Question(edge, _PARTS[part(edge)]) for edge in waiting]


def loose_causes(graph: Graph) -> list[Node]:
    """The causes that no chain joins to an outcome, likeliest first."""
    joined = _ways_to_outcome(graph)
    return [node for node in _ranked_causes(graph) if joined and node.id not in joined]
