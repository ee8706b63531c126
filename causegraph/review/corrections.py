"""Make a correction, and find its nodes in a text that may have been edited since."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

from causegraph.errors import InputError, NotFoundError
from causegraph.records.corrections import Action, Anchor, Correction
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Node, Span
from causegraph.review.relocation import relocate

_CONTEXT = 24  # Characters on each side of a phrase that find it again in an edited text.


def _anchor(graph: Graph, node: Node, near: Sequence[Span] = ()) -> Anchor:
    inside = [m for m in node.mentions if any(m.overlap(span) for span in near)]
    node = node.model_copy(update={"mentions": (inside or node.mentions)[:1]})
    if not node.mentions:
        return Anchor(node=node)
    around = node.mentions[0].phrase or node.mentions[0]
    start = max(around.start - _CONTEXT, 0)
    return Anchor(node=node, quote=graph.text[start : around.end + _CONTEXT], start=start)


def is_unmoved(anchor: Anchor, text: str) -> bool:
    return text.startswith(anchor.quote, anchor.start)


def placed(anchor: Anchor, text: str) -> Node | None:
    """The anchor's node at its place in the text. None if its words are gone."""
    if not anchor.node.mentions or is_unmoved(anchor, text):
        return anchor.node.model_copy()
    found = relocate(anchor.quote, anchor.start, anchor.node.mentions[0], text)
    return anchor.node.model_copy(update={"mentions": [found]}) if found else None


def make_correction(
    graph: Graph, action: Action, target: str, name: str | None = None
) -> Correction:
    """`target` is the id of a link, or for "rename", of a node."""
    nodes = {node.id: node for node in graph.causal_nodes()}
    link = next((edge for edge in graph.edges if edge.id == target), None)
    if not (target in nodes if action == "rename" else link):
        raise NotFoundError(
            f"{graph.id} has no {'node' if action == 'rename' else 'link'} {target}. "
            "`causegraph show` gives the ids: n1:n2 is the link from node n1 to node n2."
        )
    if action == "rename" or not link:
        if not (name and name.strip()):
            raise InputError("The new name is empty. Give the node some words.")
        fields: dict[str, Any] = {
            "anchors": [_anchor(graph, nodes[target])],
            "name": name.strip(),
        }
    else:
        ends = [_anchor(graph, nodes[end], link.evidence) for end in (link.source, link.target)]
        fields = {
            "anchors": ends,
            "link": link,
            "quotes": [s.of(graph.text) for s in link.evidence],
        }
    seed = json.dumps([graph.id, [each.id for each in graph.corrections], action, target, name])
    return Correction(id=hashlib.sha256(seed.encode()).hexdigest()[:8], action=action, **fields)
