"""A graph or a schema as embedding and matching see it: named nodes and signed links."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Node
from causegraph.records.schema import Schema, Step

Key = TypeVar("Key", bound=Hashable)
Array = NDArray[np.float32]
SignedLink = tuple[int, int, int]  # The places of a cause and its effect, and the link's sign.

# The ways of comparing stories, and for those that are stored, the vector that each goes by.
METHODS = ("story", "structure", "text", "gat", "feather", "tfidf")
PART_OF = {"story": "story", "structure": "structure", "gat": "structure", "text": "text"}


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


class NamedNode(NamedTuple):
    """A node. `key` is its id in its graph or schema. `tags` are its role and its kinds."""

    key: str
    name: str
    type: str | None = None
    negated: bool = False
    participant: bool = False
    tags: tuple[str, ...] = ()

    @classmethod
    def of(cls, node: Node | Step) -> "NamedNode":
        tags = (f"role:{node.role}",) if node.role else ()
        return cls(node.id, node.label, node.type, node.negated, node.kind == "participant", tags)


@dataclass
class SignedGraph:
    """`links` are the real ones: no proposals, and no causes that did not work.

    `vectors` has a unit row for each node. `whole` has the vectors of the whole graph, by what
    they stand for: "story", "text" and, if it has nodes, "structure".
    """

    id: str
    title: str | None
    nodes: list[NamedNode]
    links: list[SignedLink]
    vectors: Array = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    whole: dict[str, Array] = field(default_factory=dict)

    @classmethod
    def of(cls, graph: Graph | Schema) -> "SignedGraph":
        """Its nodes and links, with no vectors yet."""
        if isinstance(graph, Schema):
            title: str | None = graph.name
            nodes = list(map(NamedNode.of, graph.nodes))
            links = [(e.source, e.target, e.relation) for e in graph.edges]
        else:
            title = graph.title
            nodes = list(map(NamedNode.of, graph.causal_nodes()))
            links = [(e.source, e.target, e.relation) for e in graph.edges if e.is_fact]
        return cls(graph.id, title, nodes, signed_links(nodes, links))


def signed_links(nodes: list[NamedNode], links: Iterable[Sequence[str]]) -> list[SignedLink]:
    """Links given as two keys and a relation, without repeats or links from a node to itself."""
    at = {node.key: place for place, node in enumerate(nodes)}
    found = ((at[a], at[b], 1 if relation == "ENABLES" else -1) for a, b, relation in links)
    return [link for link in dict.fromkeys(found) if link[0] != link[1]]


def signed_paths(
    links: Mapping[tuple[Key, Key, int], float], steps: int = 3
) -> dict[tuple[Key, Key, int], float]:
    """The ends and net sign of each path of up to `steps` links, which never returns to its start.

    A path is as strong as its weakest link, and the strongest path counts.
    """
    onward = defaultdict(list)
    for (source, target, sign), strength in links.items():
        onward[source].append((target, sign, strength))
    reached = dict(links)
    for _ in range(steps - 1):
        for (start, middle, sign), so_far in list(reached.items()):
            for end, step, strength in onward[middle]:
                if end != start:
                    path = start, end, sign * step
                    reached[path] = max(reached.get(path, 0.0), min(so_far, strength))
    return reached
