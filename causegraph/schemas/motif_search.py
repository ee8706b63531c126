"""Find the motifs of a library's documents, with their quotes."""

import logging
from collections.abc import Sequence

from causegraph.cypher.documents import Documents
from causegraph.cypher.signed_graphs import read_signed_graphs
from causegraph.cypher.vectors import check_node_model
from causegraph.errors import EMPTY, InputError
from causegraph.models.embedding.sentences import Embedder
from causegraph.records.event_types import at_level
from causegraph.records.schema_results import SHAPES, Motif, Occurrence
from causegraph.records.signed_graph import SignedGraph
from causegraph.schemas.groups import Names
from causegraph.schemas.motifs import CountedMotif, mine
from causegraph.schemas.patterns import Pattern

log = logging.getLogger(__name__)

_ALIKE = 0.62


def find_motifs(
    documents: Documents,
    embed: Embedder,
    ids: Sequence[str],
    pattern: str | None = None,
    *,
    by: str = "type",
    level: int | None = None,
    shapes: Sequence[str] = (),
    min_support: int = 2,
    sort: str = "support",
    top: int = 20,
    seed: int = 0,
) -> list[Motif]:
    if by not in ("type", "name") or sort not in ("support", "lift") or {*shapes} - {*SHAPES}:
        raise InputError(
            f"Give by as type or name, sort as support or lift, and shapes from {SHAPES}."
        )
    sought = Pattern(pattern, embed.array) if pattern is not None else None
    check_node_model(documents.database.properties(), embed.name)
    vectors = by == "name" or bool(sought and sought.needs_vectors)
    stream = read_signed_graphs(documents.database, ids, vectors=vectors)
    stream = sought.noting(stream) if sought else stream
    labels: list[str | None]
    if by == "name":
        stories = (names := Names()).take(stream)
        grouped = names.grouped(embed.array, _ALIKE)
        labels = [grouped.name(grouped.of(node)) for s in stories for node in s.nodes]
    else:
        stories = [SignedGraph(s.id, s.title, s.nodes, s.links) for s in stream]
        labels = [n.type and at_level(n.type, level) for s in stories for n in s.nodes]
    if sought:
        found = sought.search(stories, labels, min_support, seed)
    else:
        mined = mine(stories, labels, shapes or SHAPES[1:], min_support, seed)
        found = (each for each in mined if each.lift > 1)

    def rank(each: CountedMotif) -> tuple[bool, float, float, str]:
        first, second = (each.support, each.lift)[:: 1 if sort == "support" else -1]
        return each.shape != "pattern", -first, -second, each.motif

    best = sorted(found, key=rank)[:top]
    if not best:
        lack = "No document has that motif. Try other words, or * for a term."
        hint = "No motif recurs. Try motifs by name, a lower `level`, or the shape link."
        log.info(EMPTY if not stories else lack if sought else hint)
    return [_with_quotes(documents, each, stories) for each in best]


def _with_quotes(
    documents: Documents, found: CountedMotif, stories: Sequence[SignedGraph]
) -> Motif:
    examples = []
    for at, links in found.examples:
        keys = [node.key for node in stories[at].nodes]
        for graph in documents.graphs([stories[at].id]):
            edges = {(e.source, e.target, e.sign): e for e in graph.edges if e.is_fact}
            wanted = [(keys[a], keys[b], sign) for a, b, sign in links]
            examples.append(Occurrence.of(graph, [edges[e] for e in wanted if e in edges]))
    return Motif.model_validate(vars(found) | {"examples": examples})
