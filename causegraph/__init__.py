"""Causal graphs from documents, stored in Neo4j, with a quote for every link."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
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

_MODULES = {
    "answers": ["Chain", "Link", "Summary"],
    "cypher.filters": ["Filter"],
    "errors": ["CausegraphError"],
    "findings": ["Cluster", "Motif", "Prediction", "Resemblance"],
    "graph": ["Document", "Edge", "Graph", "Mention", "Node", "Span"],
    "ingestion": ["Report"],
    "library": ["Library"],
    "loader.tables": ["Columns"],
    "models.extractor": ["Extractor"],
    "schema": ["Schema"],
}


def __getattr__(name: str) -> Any:
    """Each name is imported on first use, so that the command line starts quickly."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    import_module(f"{__name__}.library")  # It brings modules that programs reach as attributes.
    if name not in globals():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
