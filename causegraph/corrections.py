"""An analyst's corrections, held by their place in the text so that they outlive any extractor."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, Literal

from pydantic import ValidationError

from causegraph.errors import InputError, NotFoundError
from causegraph.graph import Edge, Graph, Mention, Node, Record, Span, Text

Action = Literal["accept", "reject", "reverse", "resign", "rename"]
VERDICTS = ("accept", "reject", "reverse", "resign")
REVIEW = "review"  # Among a link's extractors, this marks one that an analyst vouches for.

_CONTEXT = 24  # Characters on each side of a trigger that find it again in an edited text.


class Anchor(Record):
    """A node as it was. `quote` is the text around its mention, which started at `start`."""

    node: Node
    quote: Text = ""
    start: int = 0

    @classmethod
    def of(cls, graph: Graph, node: Node, near: Sequence[Span] = ()) -> "Anchor":
        inside = [m for m in node.mentions if any(m.overlap(span) for span in near)]
        node = node.model_copy(update={"mentions": (inside or node.mentions)[:1]})
        if not node.mentions:
            return cls(node=node)
        around = node.mentions[0].phrase or node.mentions[0]
        start = max(around.start - _CONTEXT, 0)
        return cls(node=node, quote=graph.text[start : around.end + _CONTEXT], start=start)

    def placed(self, text: str) -> Node | None:
        """The node at its place in a text that may have been edited. None if its words are gone."""
        if not self.node.mentions:
            return self.node.model_copy()
        [mention] = self.node.mentions
        around = mention.phrase or mention
        phrase = self.quote[around.start - self.start : around.end - self.start]
        for words, was in (self.quote, self.start), (phrase, around.start):
            if shifts := [found.start() - was for found in re.finditer(re.escape(words), text)]:
                return self.node.model_copy(
                    update={"mentions": [_moved(mention, min(shifts, key=abs))]}
                )
        return None


def _moved(mention: Mention, by: int) -> Mention:
    phrase = mention.phrase and Span(start=mention.phrase.start + by, end=mention.phrase.end + by)
    return Mention(start=mention.start + by, end=mention.end + by, phrase=phrase)


class Correction(Record):
    """`anchors` has a link's cause and effect, or the node that gets a new `name`.

    `link` is the link that was judged, and `quotes` its evidence. `displaced` has what the
    correction took out of the graph, for undoing it.
    """

    id: Text
    action: Action
    anchors: list[Anchor]
    name: Text | None = None
    link: Edge | None = None
    quotes: list[Text] = []
    displaced: list[Edge] = []

    def __str__(self) -> str:
        first, last = self.anchors[0].node.label, self.anchors[-1].node.label
        if not self.link:
            return f'rename "{first}" to "{self.name}"'
        return f"{self.action} {first} -{self.link.relation}-> {last}"


def parse(records: Iterable[dict[str, Any]]) -> list[Correction]:
    """A record of another form is carried along with its graph, and has no effect."""
    found = []
    for record in records:
        with suppress(ValidationError):
            each = Correction.model_validate(record)
            whole = len(each.anchors) == 2 and each.link if each.action != "rename" else each.name
            if whole and each.anchors and all(len(a.node.mentions) < 2 for a in each.anchors):
                found.append(each)
    return found


def make(graph: Graph, action: Action, target: str, name: str | None = None) -> Correction:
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
            "anchors": [Anchor.of(graph, nodes[target])],
            "name": name.strip(),
        }
    else:
        ends = [Anchor.of(graph, nodes[end], link.evidence) for end in (link.source, link.target)]
        fields = {
            "anchors": ends,
            "link": link,
            "quotes": [s.of(graph.text) for s in link.evidence],
        }
    seed = json.dumps([graph.id, graph.corrections, action, target, name])
    return Correction(id=hashlib.sha256(seed.encode()).hexdigest()[:8], action=action, **fields)
