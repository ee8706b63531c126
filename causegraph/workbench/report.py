"""One self-contained HTML page, for a document or for the library."""

import json
from collections.abc import Iterable, Sequence
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np

from causegraph.answers import Link, Summary
from causegraph.findings import Resemblance
from causegraph.graph import Graph, Span
from causegraph.shape import Array
from causegraph.workbench.templates import render

Row = dict[str, Any]

MAPPED = 3000  # The most documents on the map.
_DOCUMENT_BYTES = 7_000_000
_EVIDENCE = 20
_VIS_NETWORK = "pyvis/lib/vis-9.1.2/vis-network.min.js"


def _levels(graph: Graph) -> dict[str, int]:
    """Each node's depth below its causes. A cycle is opened at its weakest link."""
    import networkx as nx

    from causegraph.models.tidy import without_cycles

    dag: nx.DiGraph[str] = nx.DiGraph((e.source, e.target) for e in without_cycles(graph.edges))
    levels = {n: at for at, nodes in enumerate(nx.topological_generations(dag)) for n in nodes}
    for node in dag:  # A first cause sits just above its nearest effect.
        if not dag.in_degree(node):
            levels[node] = min(levels[effect] for effect in dag[node]) - 1
    return levels


def _bounds(spans: Iterable[Span]) -> list[tuple[int, int]]:
    return [(span.start, span.end) for span in spans]


def document_data(graph: Graph, schemas: Sequence[Resemblance]) -> Row:
    levels = _levels(graph)
    return {
        **graph.model_dump(include={"id", "title", "date", "source", "text"}),
        "nodes": [
            node.model_dump(include={"id", "label", "kind", "negated"})
            | {"level": levels[node.id], "spans": _bounds(m.phrase or m for m in node.mentions)}
            for node in graph.nodes
            if node.id in levels
        ],
        "links": [
            {"from": edge.source, "to": edge.target, "spans": _bounds(edge.evidence)}
            | {"real": edge.is_fact, "relation": edge.relation, "remarks": link.remarks}
            | {"pages": link.pages}
            for edge, link in zip(graph.edges, Link.all_of(graph), strict=True)
        ],
        "schemas": [
            {"name": each.name, "score": each.score}
            | {"roles": [(pair.event, pair.role) for pair in each.alignment]}
            | {"missing": [str(link) for link in each.missing]}
            for each in schemas
        ],
    }


def within_budget(documents: Iterable[Row]) -> list[Row]:
    kept, size = [], 0
    for document in documents:
        if (size := size + len(json.dumps(document))) > _DOCUMENT_BYTES:
            break
        kept.append(document)
    return kept


def summary_data(summary: Summary) -> Row:
    factors = [f.model_copy(update={"evidence": f.evidence[:_EVIDENCE]}) for f in summary.factors]
    events = dict(list(summary.events.items())[:_EVIDENCE])
    return summary.model_copy(update={"factors": factors, "events": events}).model_dump()


def map_points(vectors: Array) -> list[list[float]]:
    """Places in the unit square, with like stories near each other."""
    from sklearn.manifold import TSNE

    points = np.random.default_rng(0).random((len(vectors), 2))
    if len(np.unique(vectors, axis=0)) > 3:
        perplexity = min(30, (len(vectors) - 1) / 3)
        points = TSNE(perplexity=perplexity, max_iter=400, random_state=0).fit_transform(vectors)
    return ((points - points.min(0)) / np.maximum(np.ptp(points, 0), 1e-9)).round(3).tolist()


def page(title: str, documents: Sequence[Row], library: Row | None = None) -> str:
    """Users' text reaches the page as JSON alone, and the script only ever sets it as text."""
    here = Path(__file__).parent
    graphs = Path(str(distribution("pyvis").locate_file(_VIS_NETWORK)))
    return render(
        "report.html",
        title=title,
        data={"title": title, "documents": documents, "library": library},
        css=(here / "report.css").read_text("utf-8"),
        scripts=[
            path.read_text("utf-8").partition("//# sourceMappingURL")[0]
            for path in (graphs, here / "report-document.js", here / "report-library.js")
        ],
    )
