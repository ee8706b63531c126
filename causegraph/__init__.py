"""Causal graphs from documents, stored in Neo4j, with a quote for every link."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from causegraph.errors import CausegraphError
    from causegraph.ingest.report import Report
    from causegraph.library import Library
    from causegraph.loader.tables import Columns
    from causegraph.models.extractor import Extractor
    from causegraph.records.chains import Chain, Link
    from causegraph.records.explanation import Explanation, Finding
    from causegraph.records.filter import Filter
    from causegraph.records.graph import Document, Graph
    from causegraph.records.graph_parts import Edge, Mention, Node, Span
    from causegraph.records.schema import Schema
    from causegraph.records.schema_results import Cluster, Motif, Prediction, Resemblance
    from causegraph.records.summaries import Case, Cases, Summary

__all__ = [
    "Case", "Cases", "CausegraphError", "Chain", "Cluster", "Columns", "Document", "Edge",
    "Explanation", "Extractor", "Filter", "Finding", "Graph", "Library", "Link", "Mention", "Motif",
    "Node", "Prediction", "Report", "Resemblance", "Schema", "Span", "Summary",
]  # fmt: skip

_MODULES = {
    "errors": ["CausegraphError"],
    "ingest.report": ["Report"],
    "library": ["Library"],
    "loader.tables": ["Columns"],
    "models.extractor": ["Extractor"],
    "records.chains": ["Chain", "Link"],
    "records.explanation": ["Explanation", "Finding"],
    "records.filter": ["Filter"],
    "records.graph": ["Document", "Graph"],
    "records.graph_parts": ["Edge", "Mention", "Node", "Span"],
    "records.schema": ["Schema"],
    "records.schema_results": ["Cluster", "Motif", "Prediction", "Resemblance"],
    "records.summaries": ["Case", "Cases", "Summary"],
}


def __getattr__(name: str) -> Any:
    """Each name is imported on first use, so that the command line starts quickly."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
