"""Graphs as the `$rows` of the queries that write them."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from causegraph.cypher.connection import Row
from causegraph.cypher.keys import checksum, content_checksum, input_checksum, uid
from causegraph.records.event_types import lineage, parents
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import STORY_FIELDS, Edge, Node
from causegraph.records.schema import Schema
from causegraph.records.signed_graph import SignedGraph

Vector = list[float]
PROPERTIES = {"story": "embedding", "structure": "structure_embedding", "text": "text_embedding"}
NO_PHRASE = -1  # Neo4j's lists cannot hold null.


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


class Concept(NamedTuple):
    key: list[str]
    name: str


@dataclass
class GraphEntry:
    """A graph with all that is stored beside it.

    `concepts` is keyed by its nodes' ids. `correction_states` says of each correction whether it is
    `placed` and whether it is `stale`. `abstraction` is a schema that goes with the graph.
    """

    graph: Graph
    signed: SignedGraph
    concepts: Mapping[str, Concept]
    correction_states: Sequence[Mapping[str, bool]] = ()
    abstraction: tuple[Schema, SignedGraph] | None = None

    @cached_property
    def content(self) -> str:
        return content_checksum(self.graph)


def concept_rows(graph: Graph, concepts: Mapping[str, Concept]) -> Iterator[Row]:
    ids = _node_ids(graph)
    for node, concept in concepts.items():
        id = checksum(concept.key)[:20]
        yield {"node": f"node:{ids[node]}", "uid": f"concept:{id}", "id": id, "name": concept.name}


def _correction_uid(graph: Graph, position: int) -> str:
    return f"correction:{checksum(graph.id, position)[:32]}"


def correction_rows(entry: GraphEntry) -> Iterator[Row]:
    for position, each in enumerate(entry.graph.corrections):
        properties = each.model_dump(include={"id", "action", "quotes"}) | {
            "uid": _correction_uid(entry.graph, position),
            "position": position,
            "description": str(each),
            **entry.correction_states[position],
        }
        yield {"document": uid("document", entry.graph.id), "properties": properties}


def whole_vectors(signed: SignedGraph) -> Row:
    """A graph's or a schema's vectors, by the names of their properties."""
    return {PROPERTIES[part]: vector.tolist() for part, vector in signed.whole.items()}


def document_rows(entry: GraphEntry) -> Iterator[Row]:
    row = _document_row(entry.graph, _node_ids(entry.graph), entry.content)
    yield row | {"vectors": whole_vectors(entry.signed)}


def event_type(node: Node) -> str | None:
    return node.type if node.kind == "event" else None


def stored_node_rows(entry: GraphEntry) -> Iterator[Row]:
    graph, ids, vectors = entry.graph, _node_ids(entry.graph), iter(entry.signed.vectors)
    for position, node in enumerate(graph.nodes):
        if node.id in ids:
            yield {
                "graph": uid("graph", graph.id),
                "label": node.kind.capitalize(),
                "type": (type := event_type(node)) and uid("type", type),
                "embedding": next(vectors).tolist(),
                "properties": _node_properties(node, ids[node.id], position, graph.text),
            }


def stored_link_rows(entry: GraphEntry) -> Iterator[Row]:
    ids = _node_ids(entry.graph)
    for position, edge in enumerate(entry.graph.edges):
        yield {
            "cause": f"node:{ids[edge.source]}",
            "effect": f"node:{ids[edge.target]}",
            "relation": edge.relation,
            "properties": _link_properties(edge, position, entry.graph),
        }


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


def _document_row(graph: Graph, stored: Mapping[str, str], content: str) -> Row:
    corrections = graph.model_dump(include={"corrections"})["corrections"]
    document = graph.model_dump(
        include={"id", "title", "text", "source", "date", "date_source"}
    ) | {
        "headings": [each.of(graph.text) for each in graph.headings] or None,
        "heading_starts": [each.start for each in graph.headings] or None,
        "heading_ends": [each.end for each in graph.headings] or None,
        "heading_levels": [each.level for each in graph.headings] or None,
        "uid": uid("document", graph.id),
        "origin": graph.origin,
        "text_file": graph.text_file,
        "text_sha256": checksum(graph.text),
        "metadata": json.dumps(graph.metadata),
        "corrections": json.dumps(corrections) if corrections else None,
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
            "content_sha256": content,
            "provenance": json.dumps(graph.provenance),
            "triggers": json.dumps(triggers),
        },
    }


def move_row(old_id: str, graph: Graph) -> Row:
    """A row of move_documents.cypher. `graph` has the new id."""
    ids = _node_ids(graph)
    return _document_row(graph, ids, content_checksum(graph)) | {
        "old": uid("document", old_id),
        "nodes": ids,
        "corrections": [_correction_uid(graph, at) for at in range(len(graph.corrections))],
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
        **{name: getattr(node, name) for name in STORY_FIELDS},
        "phrases": [(mention.phrase or mention).of(text) for mention in node.mentions],
        "mention_starts": [mention.start for mention in node.mentions],
        "mention_ends": [mention.end for mention in node.mentions],
        "phrase_starts": [phrase.start if phrase else NO_PHRASE for phrase in phrases],
        "phrase_ends": [phrase.end if phrase else NO_PHRASE for phrase in phrases],
    }


def _link_properties(edge: Edge, position: int, graph: Graph) -> Row:
    return edge.model_dump(exclude={"source", "target", "relation"}) | {
        "position": position,
        "evidence": [span.of(graph.text) for span in edge.evidence],
        "evidence_pages": graph.pages(edge.evidence) or None,
        "evidence_starts": [span.start for span in edge.evidence],
        "evidence_ends": [span.end for span in edge.evidence],
    }
