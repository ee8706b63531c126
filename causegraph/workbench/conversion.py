"""Graphs in the forms that other tools take: rows, networkx and GraphML."""

import json
import re
from collections.abc import Iterable, Iterator

import networkx as nx

from causegraph.cypher.connection import Row
from causegraph.records.chains import Link
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import STORY_FIELDS

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def document_row(graph: Graph) -> Row:
    own = graph.model_dump(include={"id", "title", "date", "source", "text"})
    return own | {f"metadata.{key}" if key in own else key: v for key, v in graph.metadata.items()}


def node_rows(graph: Graph) -> Iterator[Row]:
    for node in graph.causal_nodes():
        fields = node.model_dump(include={"kind", "type", "negated", *STORY_FIELDS})
        yield {"document": graph.id, "id": node.id, "name": node.label, **fields}


def link_rows(graph: Graph) -> Iterator[Row]:
    """Each row can stand alone in a spreadsheet."""
    types = {node.id: node.type for node in graph.nodes}
    for edge, link in zip(graph.edges, Link.all_of(graph), strict=True):
        yield {
            "document": graph.id,
            "title": graph.title,
            "date": graph.date,
            **link.model_dump(
                include={"cause", "relation", "effect", "subrelation", "modality", "confidence"}
            ),
            "salient": edge.salient,
            "quotes": " | ".join(link.quotes),
            "pages": " ".join(map(str, dict.fromkeys(link.pages))),
            "cause_id": edge.source,
            "effect_id": edge.target,
            "cause_type": types[edge.source],
            "effect_type": types[edge.target],
            "extractors": " ".join(edge.extractors),
            "metadata": json.dumps(graph.metadata, ensure_ascii=False) if graph.metadata else "",
        }


def to_networkx(graphs: Iterable[Graph]) -> "nx.MultiDiGraph[str]":
    """All in one graph. A node is keyed DOCUMENT#NODE, and an absent value is left out."""
    whole: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    for graph in graphs:
        for row in node_rows(graph):
            whole.add_node(f"{graph.id}#{row.pop('id')}", **_present(row), label=row["name"])
        for edge, row in zip(graph.edges, link_rows(graph), strict=True):
            ends = f"{graph.id}#{edge.source}", f"{graph.id}#{edge.target}"
            own = {
                k: v for k, v in row.items() if not k.startswith(("cause", "effect", "metadata"))
            }
            whole.add_edge(
                *ends, key=whole.graph.setdefault("links", 0), **_present(own), sign=edge.sign
            )
            whole.graph["links"] += 1
    return whole


def _present(row: Row) -> Row:
    return {key: value for key, value in row.items() if value not in (None, "")}


def graphml_lines(graphs: Iterable[Graph]) -> Iterator[str]:
    """A character that XML cannot hold is written as an escape."""
    for line in nx.generate_graphml(to_networkx(graphs), named_key_ids=False):
        yield _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], line)
