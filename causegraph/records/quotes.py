"""Keep quotes short where a sentence runs on, as in a text without punctuation."""

from collections.abc import Iterable

from causegraph.limits import QUOTE_CHARACTERS
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Span

_REACH = QUOTE_CHARACTERS // 6
_MOST_QUOTED = 2_000_000  # Characters in one graph, beyond ten times its text.


def bounded(text: str, quote: Span, places: Iterable[int]) -> list[Span]:
    """The quote itself if it is short, and else its words around each of two `places` in it."""
    if quote.end - quote.start <= QUOTE_CHARACTERS:
        return [quote]
    parts: list[Span] = []
    for place in sorted(places):
        start, end = max(place - _REACH, quote.start), min(place + _REACH, quote.end)
        if start > quote.start:
            start = text.find(" ", start, place) + 1 or start
        if end < quote.end and (space := text.rfind(" ", place, end)) > 0:
            end = space
        if parts and start <= parts[-1].end:
            start = parts.pop().start
        parts.append(Span(start=start, end=end))
    return parts


def storable(graph: Graph) -> Graph:
    """The graph as it is, unless its quotes together are too long to store."""
    quoted = sum(span.end - span.start for edge in graph.edges for span in edge.evidence)
    if quoted <= _MOST_QUOTED + 10 * len(graph.text):
        return graph
    graph = graph.model_copy(deep=True)
    starts = {node.id: [mention.start for mention in node.mentions] for node in graph.nodes}
    for edge in graph.edges:
        quotes, edge.evidence = edge.evidence, []
        for quote in quotes:
            inside = [
                [at for at in starts[end] if quote.start <= at < quote.end]
                for end in (edge.source, edge.target)
            ]
            places = [found[0] for found in inside if found] or [quote.start]
            edge.evidence += bounded(graph.text, quote, places)
    return graph
