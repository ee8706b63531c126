"""Causal graphs from documents, stored in Neo4j, with a quote for every link."""

from causegraph.answers import Chain, Link
from causegraph.errors import CausegraphError
from causegraph.graph import Document, Edge, Graph, Mention, Node, Span
from causegraph.ingestion import Report
from causegraph.library import Library
from causegraph.models.extractor import Extractor

__all__ = [
    "CausegraphError",
    "Chain",
    "Document",
    "Edge",
    "Extractor",
    "Graph",
    "Library",
    "Link",
    "Mention",
    "Node",
    "Report",
    "Span",
]
