"""Scores of extracted graphs against corpora that people labelled."""

from collections.abc import Iterable

from causegraph.loader.corpora.article import Article
from causegraph.records.graph import Graph
from causegraph.records.signed_graph import signed_paths
from causegraph.training.metrics import prf


def score_corpus_links(pairs: Iterable[tuple[Article, Graph]]) -> dict[str, float]:
    """Precision among links that join two labelled events, and recall by path, without signs."""
    right = shown = found = labelled = 0
    for article, graph in pairs:
        owners = _owners(article, graph)
        ends = set().union(*owners)
        ours = {(edge.source, edge.target, 1) for edge in graph.edges}
        theirs = [*article.links, *article.undirected, *(link[::-1] for link in article.undirected)]
        true = {(a, b, 1) for i, j in theirs for a in owners[i] for b in owners[j]}
        right += len(ours & true)
        shown += sum(a in ends and b in ends for a, b, _ in ours)
        reached = signed_paths(dict.fromkeys(ours, 1.0))
        found += sum(
            any((a, b, 1) in reached for a in owners[i] for b in owners[j])
            for i, j in article.links
        )
        labelled += len(article.links)
    return prf(right, shown, found, labelled)


def _owners(article: Article, graph: Graph) -> list[set[str]]:
    """For each labelled mention, our nodes that have it as a trigger."""
    return [
        {n.id for n in graph.nodes if any(ours.overlap(theirs) for ours in n.mentions)}
        for theirs in map(article.span, range(len(article.mentions)))
    ]


def score_types(pairs: Iterable[tuple[Article, Graph]]) -> dict[str, float]:
    """A trigger is right when its offsets and its type both are."""
    right = shown = labelled = 0
    for article, graph in pairs:
        ours = {(m.start, m.end, n.type) for n in graph.nodes if n.type for m in n.mentions}
        theirs = {(article.span(m).start, article.span(m).end, t) for m, t in article.types.items()}
        right, shown, labelled = (
            right + len(ours & theirs),
            shown + len(ours),
            labelled + len(theirs),
        )
    return prf(right, shown, right, labelled)
