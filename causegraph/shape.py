"""A graph or a schema as embedding and matching see it: named nodes and signed links."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from causegraph.graph import Graph
from causegraph.schema import Schema

Array = NDArray[np.float32]
Signed = tuple[int, int, int]  # The places of a cause and its effect, and the link's sign.

# The ways of comparing stories, and for those that are stored, the vector that each goes by.
METHODS = ("story", "structure", "text", "gat", "feather", "tfidf")
PART_OF = {"story": "story", "structure": "structure", "gat": "structure", "text": "text"}


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


class Role(NamedTuple):
    """A node. `key` is its id in its graph or schema, and `trigger` its trigger word if known."""

    key: str
    name: str
    type: str | None = None
    negated: bool = False
    participant: bool = False
    trigger: str = ""


@dataclass
class Shape:
    """`links` are the real ones: no proposals, and no causes that did not work.

    `vectors` has a unit row for each node. `whole` has the vectors of the whole graph, by what
    they stand for: "story", "text" and, if it has nodes, "structure".
    """

    id: str
    title: str | None
    nodes: list[Role]
    links: list[Signed]
    vectors: Array = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    whole: dict[str, Array] = field(default_factory=dict)

    @classmethod
    def of(cls, graph: Graph | Schema) -> "Shape":
        """Its nodes and links, with no vectors yet."""
        if isinstance(graph, Schema):
            title: str | None = graph.name
            nodes = [
                Role(step.id, step.label, step.type, step.negated, step.kind == "participant")
                for step in graph.nodes
            ]
            links = [(e.source, e.target, e.relation) for e in graph.edges]
        else:
            title = graph.title
            nodes = [
                Role(
                    node.id,
                    node.label,
                    node.type,
                    node.negated,
                    node.kind == "participant",
                    node.mentions[0].of(graph.text) if node.mentions else "",
                )
                for node in graph.causal_nodes()
            ]
            links = [(e.source, e.target, e.relation) for e in graph.edges if e.is_fact]
        return cls(graph.id, title, nodes, signed(nodes, links))


def signed(nodes: list[Role], links: Iterable[Sequence[str]]) -> list[Signed]:
    """Links given as two keys and a relation, without repeats or links from a node to itself."""
    at = {node.key: place for place, node in enumerate(nodes)}
    found = ((at[a], at[b], 1 if relation == "ENABLES" else -1) for a, b, relation in links)
    return [link for link in dict.fromkeys(found) if link[0] != link[1]]
