"""Measure similarity, clustering, induction and matching, each beside its baselines."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score, v_measure_score
from sklearn.metrics.cluster import contingency_matrix

from causegraph.errors import InputError
from causegraph.evaluation.bench import Bench
from causegraph.evaluation.topics import TOPICS, Stories
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.records.graph import Graph
from causegraph.records.schema import Schema, abstract
from causegraph.records.schema_results import Resemblance
from causegraph.records.signed_graph import METHODS, PART_OF, SignedGraph
from causegraph.schemas.baselines import feather, tfidf
from causegraph.schemas.clustering import cluster
from causegraph.schemas.ranking import rank_stories
from causegraph.schemas.scoring import Match, matches

Row = dict[str, Any]

_LARGEST_KINDS = 6
_SEEDS = 5
_TOP_TYPES = 10


def ranking_scores(rankings: Iterable[Sequence[bool]]) -> Row:
    """Each ranking says which of its results are relevant. One that has none does not count."""
    rows = []
    for relevant in map(np.array, rankings):
        if len(ranks := np.flatnonzero(relevant) + 1):
            precisions = np.arange(1, len(ranks) + 1) / ranks
            rows.append((precisions.mean(), 1 / ranks[0], relevant[:5].sum() / 5))
    if not rows:
        raise InputError("No query has a relevant result. Give files with more of each kind.")
    means = np.mean(rows, 0).round(3).tolist()
    return {"queries": len(rows), **dict(zip(("MAP", "MRR", "P@5"), means, strict=True))}


def _vectors(graphs: Sequence[Graph], signed_graphs: Sequence[SignedGraph], by: str) -> Any:
    if by == "tfidf":
        return tfidf(graph.prose() for graph in graphs).toarray()
    if by == "feather":
        return np.array([feather(signed) for signed in signed_graphs])
    return np.array([s.whole.get(PART_OF[by], 0 * s.whole["text"]) for s in signed_graphs])


def _order(ranked: Iterable[Resemblance | Match], among: Sequence[SignedGraph]) -> list[int]:
    place = {signed.id: at for at, signed in enumerate(among)}
    return [place[each.id] for each in ranked]


def _orders(scores: Any) -> Any:
    return np.argsort(-scores, axis=1, kind="stable")


def score_similar(stories: Stories) -> list[Row]:
    """Each article ranks all the others; those of its own kind are relevant."""
    signed_graphs, kinds, rows = GraphEmbedder()(stories.graphs), stories.kinds, []
    for by in METHODS:
        if by in ("story", "structure"):
            orders = [
                _order(rank_stories(signed, signed_graphs, by), signed_graphs)
                for signed in signed_graphs
            ]
        else:
            vectors = _vectors(stories.graphs, signed_graphs, by)
            orders = _orders(vectors @ vectors.T)
        rankings = (
            [kinds[other] == kinds[own] for other in order if other != own]
            for own, order in enumerate(orders)
        )
        rows.append({"method": by, **ranking_scores(rankings)})
    return rows


def event_purity(labels: Sequence[int], types: Sequence[set[str]]) -> float:
    """How many of its cluster's ten commonest event types an article has, on average."""
    shared = 0
    for label in set(labels):
        members = [own for each, own in zip(labels, types, strict=True) if each == label]
        counts = Counter(name for own in members for name in own)
        shared += sum(count for _, count in counts.most_common(_TOP_TYPES))
    return shared / len(labels)


def score_clusters(stories: Stories) -> list[Row]:
    """k-means over the largest kinds, with k given. Each figure is the mean of several seeds."""
    stories = stories.only(kind for kind, _ in Counter(stories.kinds).most_common(_LARGEST_KINDS))
    signed_graphs, kinds, rows = GraphEmbedder()(stories.graphs), stories.kinds, []
    for by in (by for by in METHODS if by != "structure"):  # It clusters as "gat" does.
        vectors, runs = _vectors(stories.graphs, signed_graphs, by), []
        for seed in range(_SEEDS):
            labels = cluster(vectors, len(set(kinds)), seed)[0].tolist()
            purity = contingency_matrix(kinds, labels).max(0).sum() / len(kinds)
            agreement = adjusted_rand_score(kinds, labels), v_measure_score(kinds, labels)
            runs.append((purity, *agreement, event_purity(labels, stories.types)))
        names, means = ("purity", "ARI", "V-measure", "event purity"), np.mean(runs, 0).round(3)
        rows.append(
            {"method": by, "articles": len(kinds)} | dict(zip(names, means.tolist(), strict=True))
        )
    return rows


def score_induction(train: Stories, test: Stories) -> list[Row]:
    """A schema is induced for each kind. The baselines rank the kinds' mean vectors."""
    bench = Bench()
    taught, asked = bench.embed(train.graphs), bench.embed(test.graphs)
    kinds = sorted(set(train.kinds))
    members = np.array([[own == kind for own in train.kinds] for kind in kinds])
    templates = bench.templates(bench.induced(bench.plots(train.graphs), train.groups()))
    named = ([each.id for each in matches(plot, templates)] for plot in bench.plots(test.graphs))
    orders = {"match": [list(dict.fromkeys([*names, *kinds])) for names in named]}
    for by in "text", "tfidf":
        vectors = _vectors([*train.graphs, *test.graphs], [*taught, *asked], by)
        means = members @ vectors[: len(taught)]
        scores = vectors[len(taught) :] @ means.T / np.linalg.norm(means, axis=1)
        orders[by] = [[kinds[at] for at in order] for order in _orders(scores)]
    rows = []
    for by, each in orders.items():
        rankings = [[kind == own for kind in o] for o, own in zip(each, test.kinds, strict=True)]
        scores = ranking_scores(rankings)
        first = round(sum(ranking[0] for ranking in rankings) / scores["queries"], 3)
        rows.append(
            {"method": by, "queries": scores["queries"], "MRR": scores["MRR"], "first": first}
        )
    return rows


def score_schema_retrieval(stories: Stories, records: Sequence[Graph | Schema]) -> list[Row]:
    """The paper's Table 6, from Torquestra's graphs and RESIN-11's chapters. Topic is relevance."""
    embed, rows = (bench := Bench()).embed, []
    articles, plots = embed(stories.graphs), bench.plots(stories.graphs)
    texts = [r for r in records if isinstance(r, Graph) and r.edges and r.metadata.get("topics")]
    topics = [" ".join(graph.metadata["topics"]) for graph in texts]
    chapters = [r for r in records if isinstance(r, Schema)]
    abstracts = [schema for graph in texts if (schema := abstract(graph))]

    def table(task: str, scores: dict[str, Any], relevant: Any) -> None:
        for method, each in scores.items():
            rankings = (row[order] for row, order in zip(relevant, each, strict=True))
            rows.append({"task": task, "method": method, **ranking_scores(rankings)})

    def relevance(descriptions: Sequence[str]) -> Any:
        return np.array([[TOPICS[k].covers(each) for each in descriptions] for k in stories.kinds])

    def cosines(words: Sequence[str], signed_graphs: Sequence[SignedGraph]) -> dict[str, Any]:
        counts = tfidf([*(graph.prose() for graph in stories.graphs), *words])
        found = {"tfidf": (counts[: len(articles)] @ counts[len(articles) :].T).toarray()}
        for by in "text", "gat":
            found[by] = _vectors([], articles, by) @ _vectors([], signed_graphs, by).T
        return found

    if texts:
        signed_graphs = embed(texts)
        orders = {
            by: _orders(each.T)
            for by, each in cosines([g.prose() for g in texts], signed_graphs).items()
        }
        orders["story"] = [
            _order(rank_stories(s, articles, "story"), articles) for s in signed_graphs
        ]
        table("Torquestra to articles", orders, relevance(topics).T)
    for name, schemas, descriptions in (
        ("RESIN-11", chapters, [chapter.name for chapter in chapters]),
        ("Torquestra", abstracts, topics),
    ):
        if schemas:
            signed_graphs = embed(schemas)
            orders = {
                by: _orders(s)
                for by, s in cosines(list(map(_words, schemas)), signed_graphs).items()
            }
            templates = bench.templates(schemas)
            orders["match"] = [_order(matches(plot, templates), signed_graphs) for plot in plots]
            table(f"articles to {name} schemas", orders, relevance(descriptions))
    return rows


def _words(schema: Schema) -> str:
    names = (name for step in schema.nodes for name in (step.label, *step.examples))
    return re.sub("_", " ", " ".join([schema.name, schema.description, *names]))
