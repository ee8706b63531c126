"""Hold a node by its words, and find it again in an edited text or in another model's graph."""

from collections.abc import Iterator, Sequence

from causegraph.records.corrections import Anchor, Place
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Mention, Node
from causegraph.review.relocation import relocate

_CONTEXT = 24  # Characters on each side of a phrase that find it again in an edited text.


def _place(text: str, mention: Mention) -> Place:
    around = mention.phrase or mention
    start = max(around.start - _CONTEXT, 0)
    return Place(mention=mention, quote=text[start : around.end + _CONTEXT], start=start)


def anchor_of(text: str, node: Node, mention: Mention | None = None) -> Anchor:
    """The node, held first by `mention` or by the one that names it, and then by its others."""
    if not node.mentions:
        return Anchor(node=node.model_copy())
    own = _place(text, mention or node.naming_mention(text))
    return Anchor(
        node=node.model_copy(update={"mentions": [own.mention]}),
        quote=own.quote,
        start=own.start,
        others=[_place(text, each) for each in node.mentions if each != own.mention],
    )


def is_unmoved(held: Anchor | Place, text: str) -> bool:
    return text.startswith(held.quote, held.start)


def now_at(place: Place, text: str) -> Mention | None:
    """None if its words are gone."""
    if is_unmoved(place, text):
        return place.mention
    return relocate(place.quote, place.start, place.mention, text)


def placings(anchor: Anchor, text: str) -> Iterator[Node]:
    """The anchor's node, with each of its mentions in turn that the text still has."""
    if not anchor.node.mentions:
        yield anchor.node.model_copy(deep=True)
    for place in anchor.places:
        if found := now_at(place, text):
            yield anchor.node.model_copy(update={"mentions": [found]})


def likeness(one: Mention, other: Mention) -> tuple[float, float] | None:
    """None, unless they share their trigger or most of their phrase."""
    shared = one.overlap(other), (one.phrase or one).overlap(other.phrase or other)
    return shared if shared[0] or shared[1] > 0.5 else None


def counterpart(nodes: Sequence[Node], wanted: Node, by_trigger: bool = False) -> Node | None:
    """The node with the trigger of `wanted`'s one mention, or else with most of its phrase."""
    if not wanted.mentions:
        same = [n for n in nodes if n.label == wanted.label or n.id == wanted.id]
        return max(same, key=lambda n: (n.label == wanted.label, n.id == wanted.id), default=None)
    fits = [
        (fit, node.id == wanted.id, -at)
        for at, node in enumerate(nodes)
        for mention in node.mentions
        if (fit := likeness(wanted.mentions[0], mention)) and (fit[0] or not by_trigger)
    ]
    return nodes[-max(fits)[-1]] if fits else None


def lone_trigger(graph: Graph, wanted: Node) -> Node | None:
    """A typed trigger with no link, at the words of `wanted`."""
    causal = {node.id for node in graph.causal_nodes()}
    return counterpart([node for node in graph.nodes if node.id not in causal], wanted)


def holder(graph: Graph, anchor: Anchor) -> Node | None:
    """The node that has the anchor's first mention, or failing that another of them."""
    nodes = graph.causal_nodes()
    found = (counterpart(nodes, each, anchor.by_trigger) for each in placings(anchor, graph.text))
    return next(filter(None, found), None)
