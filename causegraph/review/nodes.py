"""Put nodes into a graph, merge them and split them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import count

from causegraph.models.text.polarity import is_denied
from causegraph.records.corrections import REVIEW, Anchor, Place
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Edge, Mention, Node
from causegraph.review.anchors import counterpart, holder, likeness, lone_trigger, now_at, placings
from causegraph.review.roles import IMPLIED, SET, give, outcomes, roles_from_links

_OWN_ID = re.compile(r"r\d+")  # Of a node that a correction made.


def free_ids(graph: Graph) -> Iterator[str]:
    """Ids for new nodes. One that an undo may bring back is not free."""
    taken = {node.id for node in graph.nodes}
    taken |= {anchor.node.id for each in graph.corrections for anchor in each.anchors}
    return (id for number in count(1) if (id := f"r{number}") not in taken)


def _new_id(graph: Graph, wanted: str) -> str:
    is_free = _OWN_ID.fullmatch(wanted) and all(node.id != wanted for node in graph.nodes)
    return wanted if is_free else next(free_ids(graph))


def node_of(text: str, id: str, mentions: Sequence[Mention]) -> Node:
    """An event that is named by the longest of its phrases."""
    phrases = (" ".join((each.phrase or each).of(text).split()) for each in mentions)
    name = max(phrases, key=len)
    return Node(id=id, kind="event", label=name, negated=is_denied(name), mentions=list(mentions))


def put_in(graph: Graph, node: Node) -> Node:
    """Add a node that the extractor missed. It takes the place of a lone trigger at its words."""
    if lone := lone_trigger(graph, node):
        graph.nodes = [each for each in graph.nodes if each is not lone]
        node.id = _new_id(graph, node.id) if _OWN_ID.fullmatch(node.id) else lone.id
    else:
        node.id = _new_id(graph, node.id)
    if node.role == "outcome" and outcomes(graph):
        node.role = node.role_confidence = None
    node.role_confidence = node.role_confidence and min(node.role_confidence, IMPLIED)
    graph.nodes.append(node)
    return node


def found_or_put_in(graph: Graph, anchor: Anchor) -> Node:
    """The anchor's words must be in the text."""
    placed = next(placings(anchor, graph.text))
    if not (node := holder(graph, anchor)):
        return put_in(graph, placed)
    for mention in placed.mentions:
        if not counterpart([node], placed):  # It was found by another of its mentions.
            node.mentions.append(mention)
    return node


def merge(graph: Graph, kept: Node, gone: Node) -> None:
    """Links between the two are dropped. Of two links that come to be one, the surer stays."""

    def claim(node: Node) -> tuple[bool, ...]:
        is_told = node.role not in (None, "aside")
        return node.role == "outcome", node.role_confidence == SET, is_told, bool(node.role)

    def sureness(edge: Edge) -> tuple[bool, float]:
        return REVIEW in edge.extractors, edge.confidence or 0

    if kept.role == gone.role:
        kept.stated = kept.stated or gone.stated
        kept.role_confidence = max(kept.role_confidence or 0, gone.role_confidence or 0) or None
    elif claim(gone) > claim(kept):
        kept.role, kept.role_confidence, kept.stated = gone.role, gone.role_confidence, gone.stated
    if kept.kind == "event":
        for name in "type", "agent", "patient":
            setattr(kept, name, getattr(kept, name) or getattr(gone, name))
    kept.mentions += [m for m in gone.mentions if not any(map(m.overlap, kept.mentions))]
    graph.nodes = [node for node in graph.nodes if node is not gone]
    rivals = defaultdict(list)
    for edge in graph.edges:
        edge.source, edge.target = (
            kept.id if end == gone.id else end for end in (edge.source, edge.target)
        )
        rivals[edge.source, edge.target].append(edge)
    graph.edges = [
        edge
        for edge in graph.edges
        if kept.id not in (edge.source, edge.target)
        or (
            edge.source != edge.target
            and edge is max(rivals[edge.source, edge.target], key=sureness)
        )
    ]


def _quoted_part(edge: Edge, parts: Sequence[Node], far_end: Node) -> Node:
    """The part whose mention the link's quotes hold. Of several, the nearest to its other end."""

    def quoted(node: Node) -> list[int]:
        return [m.start for m in node.mentions if any(map(m.overlap, edge.evidence))]

    others = quoted(far_end)
    held = [
        (min((abs(start - other) for other in others), default=0), at)
        for at, part in enumerate(parts)
        for start in quoted(part)
    ]
    return parts[min(held)[1] if held else 0]


def detach(graph: Graph, node: Node, parts: Sequence[Node]) -> None:
    """Move some of a node's mentions to `parts`, which are new, each with the links that quote it.

    A part that has a link keeps the node's role, unless that is the outcome. Any other is an aside.
    """
    for part in parts:
        part.id, part.kind = _new_id(graph, part.id), node.kind
        node.mentions = [mention for mention in node.mentions if mention not in part.mentions]
        graph.nodes.append(part)
    nodes = {each.id: each for each in graph.nodes}
    for edge in graph.edges:
        if edge.source == node.id:
            edge.source = _quoted_part(edge, [node, *parts], nodes[edge.target]).id
        elif edge.target == node.id:
            edge.target = _quoted_part(edge, [node, *parts], nodes[edge.source]).id
    linked = {end for edge in graph.edges for end in (edge.source, edge.target)}
    implied = roles_from_links(graph, outcomes(graph))
    confidence = node.role_confidence and min(node.role_confidence, IMPLIED)
    for part in parts if node.role else ():
        role = implied.get(part.id, "step") if node.role == "outcome" else node.role
        give(part, role if role and part.id in linked else "aside", confidence)


def _intactness(place: Place, now: Mention, text: str) -> float:
    start = max(now.start - (place.mention.start - place.start), 0)
    around = text[start : start + len(place.quote)]
    return SequenceMatcher(None, place.quote, around, autojunk=False).ratio()


def split(graph: Graph, anchors: Sequence[Anchor]) -> list[Node]:
    """Part the mentions of different anchors, in whatever node holds them. Returns the pieces.

    The mention that names a node stays in it, and so does any that the analyst did not see.
    """
    placed = [
        (now, _intactness(place, now, graph.text), part)
        for part, anchor in enumerate(anchors)
        for place in anchor.places
        if (now := now_at(place, graph.text))
    ]
    pieces = []
    for node in graph.causal_nodes():
        groups: dict[int, list[Mention]] = defaultdict(list)
        for mention in node.mentions:
            fits = [
                (fit[0], intact, fit[1], -part)
                for now, intact, part in placed
                if (fit := likeness(now, mention))
            ]
            if fits:
                groups[-max(fits)[-1]].append(mention)
        if len(groups) > 1:
            naming = node.naming_mention(graph.text)
            del groups[next((part for part in groups if naming in groups[part]), min(groups))]
            parts = [node_of(graph.text, anchors[at].node.id, groups[at]) for at in sorted(groups)]
            detach(graph, node, parts)
            pieces += [node, *parts]
    return pieces


def apart(graph: Graph, anchors: Sequence[Anchor]) -> list[Node]:
    """The two ends of a link that an analyst vouches for, even if the extractor has them as one."""
    ends = [found_or_put_in(graph, anchor) for anchor in anchors]
    if ends[0] is ends[1]:
        node, wanted = ends[0], [next(placings(anchor, graph.text)) for anchor in anchors]
        naming = [node.naming_mention(graph.text)] if node.mentions else []
        own = [[m for m in node.mentions for w in n.mentions if likeness(m, w)] for n in wanted]
        leaving = 0 if any(mention in own[1] for mention in naming) else 1
        part = wanted[leaving]
        part.role = part.role_confidence = part.stated = None
        part.mentions = [m for m in own[leaving] if m not in own[1 - leaving]] or part.mentions
        before = node.mentions
        detach(graph, node, [part])
        node.mentions, ends[leaving] = node.mentions or before, part
    return ends
