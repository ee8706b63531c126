"""Causal graphs from documents, stored in Neo4j, with a quote for every link."""

from causegraph.answers import Chain, Link, Summary
from causegraph.cypher.filters import Filter
from causegraph.errors import CausegraphError
from causegraph.findings import Cluster, Motif, Prediction, Resemblance
from causegraph.graph import Document, Edge, Graph, Mention, Node, Span
from causegraph.ingestion import Report
from causegraph.library import Library
from causegraph.loader.tables import Columns
from causegraph.models.extractor import Extractor
from causegraph.schema import Schema

__all__ = [
    "CausegraphError",
    "Chain",
    "Cluster",
    "Columns",
    "Document",
    "Edge",
    "Extractor",
    "Filter",
    "Graph",
    "Library",
    "Link",
    "Mention",
    "Motif",
    "Node",
    "Prediction",
    "Report",
    "Resemblance",
    "Schema",
    "Span",
    "Summary",
]
