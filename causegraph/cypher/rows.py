"""Graphs as the properties that Neo4j stores, and back."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from causegraph.corrections import parse
from causegraph.cypher.concepts import concept_of
from causegraph.cypher.connection import Row
from causegraph.graph import Document, Edge, Graph, Mention, Node, Span
from causegraph.hierarchy import lineage, parents
from causegraph.replay import is_placed
from causegraph.shape import Shape

Vector = list[float]
PROPERTIES = {"story": "embedding", "structure": "structure_embedding", "text": "text_embedding"}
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


def type_rows(names: Iterable[str]) -> list[Row]:
    """The `$rows` of write_types.cypher, for these types and those above them."""
    return [
        {
            "uid": uid("type", name),
            "name": name,
            "parent": (parent := parents().get(name)) and uid("type", parent),
        }
        for name in dict.fromkeys(above for name in names for above in lineage(name))
    ]


def trigger_of(node: Row) -> str:
    """From a node's first `phrase`, and the `offsets` of that phrase and of its mention."""
    phrase, (phrase_start, start, end) = node["phrase"] or "", node["offsets"]
    is_inside = phrase and 0 <= phrase_start <= start
    return phrase[start - phrase_start : end - phrase_start] if is_inside else phrase


def concept_rows(graph: Graph) -> list[Row]:
    ids, rows = _node_ids(graph), []
    for node in graph.causal_nodes():
        if concept := concept_of(node):
            id = checksum(concept.key)[:20]
            rows.append(
                {
                    "node": f"node:{ids[node.id]}",
                    "uid": f"concept:{id}",
                    "id": id,
                    "name": concept.name,
                }
            )
    return rows


def _correction_rows(graph: Graph) -> list[Row]:
    return [
        {
            "document": uid("document", graph.id),
            "properties": each.model_dump(include={"id", "action", "quotes"})
            | {"uid": f"correction:{checksum(graph.id, position)[:32]}", "position": position}
            | {"description": str(each), "placed": is_placed(graph, each)},
        }
        for position, each in enumerate(parse(graph.corrections))
    ]


def whole_vectors(shape: Shape) -> Row:
    """A graph's or a schema's vectors, by the names of their properties."""
    return {PROPERTIES[part]: vector.tolist() for part, vector in shape.whole.items()}


@dataclass
class Rows:
    """The `$rows` of the write queries."""

    documents: list[Row] = field(default_factory=list)
    types: set[str] = field(default_factory=set)
    nodes: list[Row] = field(default_factory=list)
    links: list[Row] = field(default_factory=list)
    concepts: list[Row] = field(default_factory=list)
    corrections: list[Row] = field(default_factory=list)

    @classmethod
    def of(cls, graphs: Iterable[Graph], shapes: Mapping[str, Shape]) -> "Rows":
        rows = cls()
        for graph in graphs:
            rows._add(graph, shapes[graph.id])
        return rows

    def _add(self, graph: Graph, shape: Shape) -> None:
        ids, vectors = _node_ids(graph), iter(shape.vectors.tolist())
        self.documents.append(_document_row(graph, ids) | {"vectors": whole_vectors(shape)})
        self.concepts += concept_rows(graph)
        self.corrections += _correction_rows(graph)
        for position, node in enumerate(graph.nodes):
            if node.id in ids:
                type = node.type if node.kind == "event" else None
                self.types.update([type] if type else [])
                self.nodes.append(
                    {
                        "graph": uid("graph", graph.id),
                        "label": node.kind.capitalize(),
                        "type": type and uid("type", type),
                        "embedding": next(vectors),
                        "properties": _node_properties(node, ids[node.id], position, graph.text),
                    }
                )
        self.links += [
            {
                "cause": f"node:{ids[edge.source]}",
                "effect": f"node:{ids[edge.target]}",
                "relation": edge.relation,
                "properties": _link_properties(edge, position, graph),
            }
            for position, edge in enumerate(graph.edges)
        ]


def _node_ids(graph: Graph) -> dict[str, str]:
    """From the document, the kind and the first mention, so that an id outlives a re-run."""
    ids: dict[str, str] = {}
    taken = set()
    for node in graph.causal_nodes():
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
        "corrections": json.dumps(graph.corrections) if graph.corrections else None,
    }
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


def _link_properties(edge: Edge, position: int, graph: Graph) -> Row:
    return edge.model_dump(exclude={"source", "target", "relation"}) | {
        "position": position,
        "evidence": [span.of(graph.text) for span in edge.evidence],
        "evidence_pages": graph.pages(edge.evidence) or None,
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
