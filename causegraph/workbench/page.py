"""One self-contained HTML page, for a document or for the library."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

import networkx as nx
import numpy as np
from sklearn.manifold import TSNE

from causegraph.cypher.connection import Row
from causegraph.cypher.documents import StoredState
from causegraph.models.drafts.tidy import without_cycles
from causegraph.records.chains import Link
from causegraph.records.filter import Filter
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Span
from causegraph.records.schema_results import Resemblance
from causegraph.records.signed_graph import Array
from causegraph.records.summaries import Summary
from causegraph.workbench.templates import render

MAPPED = 3000  # The most documents on the map.
_DOCUMENT_BYTES = 7_000_000
_EVIDENCE = 20
_SCRIPTS = "document", "graph", "library"


def _levels(graph: Graph) -> dict[str, int]:
    """Each node's depth below its causes. A cycle is opened at its weakest link."""
    dag: nx.DiGraph[str] = nx.DiGraph((e.source, e.target) for e in without_cycles(graph.edges))
    dag.add_nodes_from(edge.source for edge in graph.edges)  # Its only link may be to itself.
    levels = {n: at for at, nodes in enumerate(nx.topological_generations(dag)) for n in nodes}
    for node in dag:  # A first cause sits just above its nearest effect.
        if dag[node] and not dag.in_degree(node):
            levels[node] = min(levels[effect] for effect in dag[node]) - 1
    return levels


def _bounds(spans: Iterable[Span]) -> list[tuple[int, int]]:
    return [(span.start, span.end) for span in spans]


def document_data(graph: Graph, schemas: Sequence[Resemblance]) -> Row:
    levels = _levels(graph)
    return {
        **graph.model_dump(include={"id", "title", "date", "text"}),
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


def summary_data(heading: str, summary: Summary, lack: str) -> Row:
    factors = [f.model_copy(update={"evidence": f.evidence[:_EVIDENCE]}) for f in summary.factors]
    events = dict(list(summary.events.items())[:_EVIDENCE])
    shown = summary.model_copy(update={"factors": factors, "events": events})
    more = {"heading": heading, "lack": lack, "uncovered": len(summary.uncovered)}
    return shown.model_dump(exclude={"near"}) | more


def _without_folders(text: str) -> str:
    is_path = PurePosixPath(text).is_absolute() or PureWindowsPath(text).is_absolute()
    return PureWindowsPath(text).name if is_path else text


def scope(about: Sequence[str], only: Filter) -> str:
    """Which documents the page is on, if not all."""
    conditions = str(replace(only, source=only.source and _without_folders(only.source)))
    event = " or ".join(about)
    parts = (
        event and f'Only documents that tell of "{event}".',
        conditions and f"Filter: {conditions}.",
    )
    return " ".join(filter(None, parts))


def public_names(documents: Iterable[StoredState]) -> dict[str, str]:
    """Each id without the folders of this machine. Ids that differ only in those are numbered."""
    names, counts = {}, Counter[str]()
    for each in documents:
        file = each.text_file or each.id
        name = _without_folders(each.id.replace(file, _without_folders(file)))
        counts[name] += 1
        names[each.id] = name if counts[name] == 1 else f"{name} ({counts[name]})"
    return names


def _renamed(data: Any, names: Mapping[str, str]) -> Any:
    """A document that the page does not cite is not named at all."""
    if isinstance(data, list):
        return [_renamed(item, names) for item in data]
    if not isinstance(data, dict):
        return data
    renamed = {key: _renamed(value, names) for key, value in data.items()}
    if "document" in data:
        renamed["document"] = names.get(data["document"])
    if "members" in data:
        renamed["members"] = [names[id] for id in data["members"]]
    return renamed


def map_points(vectors: Array) -> list[list[float]]:
    """Places in the unit square, with like stories near each other."""
    points = np.random.default_rng(0).random((len(vectors), 2))
    if len(np.unique(vectors, axis=0)) > 3:
        perplexity = min(30, (len(vectors) - 1) / 3)
        points = TSNE(perplexity=perplexity, max_iter=400, random_state=0).fit_transform(vectors)
    return ((points - points.min(0)) / np.maximum(np.ptp(points, 0), 1e-9)).round(3).tolist()


def page(
    title: str, documents: Sequence[Row], names: Mapping[str, str], library: Row | None = None
) -> str:
    """Users' text reaches the page as JSON alone, and the script only ever sets it as text."""
    documents = [each | {"id": names[each["id"]]} for each in documents]
    library = _renamed(library, names)
    here = Path(__file__).parent
    return render(
        "report.html",
        title=title,
        data={"title": title, "documents": documents, "library": library},
        css=(here / "report.css").read_text("utf-8"),
        scripts=[(here / f"report-{part}.js").read_text("utf-8") for part in _SCRIPTS],
    )
