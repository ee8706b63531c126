"""Read what an analyst types for a node, a link, or some of a node's mentions."""

import re
from collections import defaultdict

from causegraph.errors import InputError, NotFoundError
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Edge, Mention, Node
from causegraph.review.quoting import sentence_number

_IDS = "`causegraph show` gives the ids: n1:n2 is the link from node n1 to node n2."
_NUMBERED = re.compile(r"(.+)@([0-9]{1,9}(?:, ?[0-9]{1,9})*)", re.DOTALL)


def _meant(graph: Graph, id: str) -> list[Node]:
    nodes = graph.causal_nodes()
    named = [node for node in nodes if node.label.casefold().split() == id.casefold().split()]
    return [node for node in nodes if node.id == id] or named


def node_named(graph: Graph, id: str) -> Node:
    """By its id, or by a name that no other node has."""
    if len(found := _meant(graph, id)) == 1:
        return found[0]
    if found:
        ids = ", ".join(node.id for node in found)
        raise InputError(f'Several nodes are named "{id}". Give one of their ids: {ids}.')
    for each in reversed(graph.corrections):
        if each.action == "merge" and each.nodes and each.anchors[1].node.id == id:
            raise NotFoundError(
                f"{graph.id} has no node {id}, since the correction {each.id} merged it into "
                f"{each.nodes[0]}. Use that id, or undo the correction."
            )
    raise NotFoundError(f"{graph.id} has no node {id}. {_IDS}")


def link_named(graph: Graph, id: str) -> Edge:
    if not (link := next((edge for edge in graph.edges if edge.id == id), None)):
        raise NotFoundError(f"{graph.id} has no link {id}. {_IDS}")
    return link


def ends_named(graph: Graph, pair: str) -> tuple[Node, Node]:
    """The two nodes of SOURCE:TARGET. An id may itself have a colon."""
    cuts = [(pair[:at], pair[at + 1 :]) for at, letter in enumerate(pair) if letter == ":"]
    if not (cuts := list(filter(all, cuts))):
        raise InputError(f'"{pair}" does not name two nodes. Give SOURCE:TARGET, as in n1:n2.')
    source, target = max(cuts, key=lambda cut: sum(bool(_meant(graph, end)) for end in cut))
    return node_named(graph, source), node_named(graph, target)


def numbered_mentions(node: Node) -> list[Mention]:
    """In the order of the text, by which they are counted from 1."""
    return sorted(node.mentions, key=lambda mention: (mention.start, mention.end))


def parts_named(graph: Graph, target: str) -> tuple[Node, list[list[Mention]]]:
    """NODE@2,3 parts those mentions from the rest. NODE alone parts each sentence's from all else.

    If one sentence has them all, each mention is a part.
    """
    numbered = None if _meant(graph, target) else _NUMBERED.fullmatch(target)
    node = node_named(graph, numbered[1] if numbered else target)
    if len(mentions := numbered_mentions(node)) < 2:
        raise InputError(
            f'{node.id} ("{node.label}") is not mentioned more than once, so it cannot be split. '
            "To make a node of other words, add one."
        )
    if numbered:
        numbers = set(map(int, numbered[2].split(",")))
        if not numbers < set(range(1, len(mentions) + 1)):
            raise InputError(
                f"{node.id} has the mentions 1 to {len(mentions)}. Give some of those numbers, "
                "but not all. `causegraph review` lists them, with `mentions`."
            )
        return node, [
            [mention for at, mention in enumerate(mentions, 1) if (at in numbers) == is_named]
            for is_named in (False, True)
        ]
    by_sentence = defaultdict(list)
    for mention in mentions:
        by_sentence[sentence_number(graph.text, mention)].append(mention)
    return node, list(by_sentence.values()) if len(by_sentence) > 1 else [[m] for m in mentions]
