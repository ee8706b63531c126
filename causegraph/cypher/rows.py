"""Graphs as the properties that Neo4j stores, and back."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from causegraph.cypher.connection import Row
from causegraph.graph import Document, Edge, Graph, Mention, Node, Span

Vector = list[float]
_NO_PHRASE = -1  # Neo4j's lists cannot hold null.


def checksum(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def uid(kind: str, name: str) -> str:
    """Hashed, as Neo4j cannot index a long string."""
    return f"{kind}:{checksum(name)[:32]}"


def input_checksum(document: Document, provenance: Mapping[str, Any]) -> str:
    """Covers all that decides a document's graph: text, metadata, extractor, weights, settings."""
    return checksum(document.model_dump(include=set(Document.model_fields)), provenance)


def content_checksum(graph: Graph) -> str:
    return checksum(graph.model_dump())


def stored_nodes(graph: Graph) -> list[Node]:
    """Typed triggers with no link would swamp the graph, so they are kept apart, as a property."""
    linked = {end for edge in graph.edges for end in (edge.source, edge.target)}
    return [node for node in graph.nodes if not node.trigger_only or node.id in linked]


def story(graph: Graph) -> str:
    """The text behind a graph's vector."""
    return ". ".join([graph.title or "", *(node.label for node in stored_nodes(graph))])


@cache
def _parents() -> dict[str, str]:
    """MAVEN's event types, in the hierarchy of Regan et al. (2023)."""
    subtypes = json.loads(Path(__file__).with_name("event_types.json").read_bytes())
    return {name: parent for parent, names in subtypes.items() for name in names}


@dataclass
class Rows:
    """The `$rows` of the four write queries."""

    documents: list[Row] = field(default_factory=list)
    types: dict[str, Row] = field(default_factory=dict)
    nodes: list[Row] = field(default_factory=list)
    links: list[Row] = field(default_factory=list)

    @classmethod
    def of(cls, graphs: Iterable[Graph], vectors: Mapping[str, Vector]) -> "Rows":
        rows = cls()
        for graph in graphs:
            rows._add(graph, vectors)
        return rows

    def _add(self, graph: Graph, vectors: Mapping[str, Vector]) -> None:
        ids = _node_ids(graph)
        self.documents.append(_document_row(graph, ids) | {"embedding": vectors[story(graph)]})
        for position, node in enumerate(graph.nodes):
            if node.id in ids:
                self.nodes.append(
                    {
                        "graph": uid("graph", graph.id),
                        "label": node.kind.capitalize(),
                        "type": self._type(node.type if node.kind == "event" else None),
                        "embedding": vectors[node.label],
                        "properties": _node_properties(node, ids[node.id], position, graph.text),
                    }
                )
        self.links += [
            {
                "cause": f"node:{ids[edge.source]}",
                "effect": f"node:{ids[edge.target]}",
                "relation": edge.relation,
                "properties": _link_properties(edge, position, graph.text),
            }
            for position, edge in enumerate(graph.edges)
        ]

    def _type(self, name: str | None) -> str | None:
        if not name:
            return None
        parent = self._type(_parents().get(name))
        return self.types.setdefault(
            name, {"uid": uid("type", name), "name": name, "parent": parent}
        )["uid"]


def _node_ids(graph: Graph) -> dict[str, str]:
    """From the document, the kind and the first mention, so that an id outlives a re-run."""
    ids: dict[str, str] = {}
    taken = set()
    for node in stored_nodes(graph):
        first = min(((m.start, m.end) for m in node.mentions), default=node.id)
        ids[node.id] = checksum(graph.id, node.kind, first)[:20]
        if ids[node.id] in taken:
            ids[node.id] = checksum(graph.id, node.kind, first, node.id)[:20]
        taken.add(ids[node.id])
    return ids


def _document_row(graph: Graph, stored: Mapping[str, str]) -> Row:
    document = graph.model_dump(include={"id", "title", "text", "source", "date"}) | {
        "uid": uid("document", graph.id),
        "origin": graph.origin,
        "text_sha256": checksum(graph.text),
        "metadata": json.dumps(graph.metadata),
    }
    if graph.corrections:  # Otherwise a replaced document keeps those that it has.
        document["corrections"] = json.dumps(graph.corrections)
    triggers = [
        (position, node.model_dump(exclude_defaults=True))
        for position, node in enumerate(graph.nodes)
        if node.id not in stored
    ]
    return {
        "document": document,
        "graph": {
            "uid": uid("graph", graph.id),
            "id": graph.id,
            "input_sha256": input_checksum(graph, graph.provenance),
            "content_sha256": content_checksum(graph),
            "provenance": json.dumps(graph.provenance),
            "triggers": json.dumps(triggers),
        },
    }


def _node_properties(node: Node, id: str, position: int, text: str) -> Row:
    phrases = [mention.phrase for mention in node.mentions]
    return {
        "uid": f"node:{id}",
        "id": id,
        "key": node.id,
        "position": position,
        "name": node.label,
        "type": node.type,
        "negated": node.negated,
        "phrases": [(mention.phrase or mention).of(text) for mention in node.mentions],
        "mention_starts": [mention.start for mention in node.mentions],
        "mention_ends": [mention.end for mention in node.mentions],
        "phrase_starts": [phrase.start if phrase else _NO_PHRASE for phrase in phrases],
        "phrase_ends": [phrase.end if phrase else _NO_PHRASE for phrase in phrases],
    }


def _link_properties(edge: Edge, position: int, text: str) -> Row:
    return edge.model_dump(exclude={"source", "target", "relation"}) | {
        "position": position,
        "evidence": [span.of(text) for span in edge.evidence],
        "evidence_starts": [span.start for span in edge.evidence],
        "evidence_ends": [span.end for span in edge.evidence],
    }


def to_graph(row: Row) -> Graph:
    """The inverse of `Rows.of`, from a row of graphs.cypher."""
    document = row["document"]
    nodes = [_node(node) for node in row["nodes"]]
    for position, trigger in json.loads(row["graph"]["triggers"]):
        nodes.insert(position, Node(**trigger))
    return Graph.model_validate(
        document
        | {
            "metadata": json.loads(document["metadata"]),
            "corrections": json.loads(document.get("corrections", "[]")),
            "provenance": json.loads(row["graph"]["provenance"]),
            "nodes": nodes,
            "edges": [link | {"evidence": _spans(link, "evidence")} for link in row["links"]],
        }
    )


def _spans(properties: Row, name: str) -> list[Span | None]:
    return [
        None if start == _NO_PHRASE else Span(start=start, end=end)
        for start, end in zip(
            properties.get(f"{name}_starts", []), properties.get(f"{name}_ends", []), strict=True
        )
    ]


def _node(properties: Row) -> Node:
    mentions = zip(_spans(properties, "mention"), _spans(properties, "phrase"), strict=True)
    return Node(
        id=properties["key"],
        kind="event" if properties["is_event"] else "participant",
        label=properties["name"],
        type=properties.get("type"),
        negated=properties["negated"],
        mentions=[
            Mention(**dict(trigger), phrase=phrase) for trigger, phrase in mentions if trigger
        ],
    )
