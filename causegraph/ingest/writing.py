"""Embed graphs, replay their corrections, and store them."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from causegraph.cypher.connection import Run
from causegraph.cypher.documents import Documents, Held, StoredState
from causegraph.cypher.rows import GraphEntry
from causegraph.cypher.schemas import write_schemas
from causegraph.cypher.store import write_graphs
from causegraph.cypher.vectors import VectorModels
from causegraph.ingest.concepts import concepts_of
from causegraph.kinds.keeping import KindKeeper
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.records.batching import chunks
from causegraph.records.graph import Graph
from causegraph.records.kinds import Events
from causegraph.records.quotes import storable
from causegraph.records.schema import Schema, abstract
from causegraph.records.signed_graph import SignedGraph
from causegraph.records.story import Story
from causegraph.review.replay import corrected, is_placed, is_stale

_SCHEMAS = 50  # In one transaction.


class GraphBatch(NamedTuple):
    """Graphs, with their `vectors` and `events` by id once they have been embedded."""

    graphs: Sequence[Graph]
    vectors: Mapping[str, SignedGraph] = {}
    events: Mapping[str, Events] = {}


def embedded(batch: GraphBatch, embed: GraphEmbedder) -> GraphBatch:
    """With the vectors and events that it lacks."""
    lacking = [graph for graph in batch.graphs if graph.id not in batch.vectors]
    ids = [graph.id for graph in lacking]
    events = dict(zip(ids, embed.kinds.events(lacking), strict=True))
    vectors = dict(zip(ids, embed(lacking, events), strict=True))
    return GraphBatch(batch.graphs, {**batch.vectors, **vectors}, {**batch.events, **events})


class Written(NamedTuple):
    """The `graphs` that were stored, the ids that they `replaced`, and any that were `refused`."""

    graphs: Sequence[Graph]
    replaced: set[str]
    refused: Sequence[tuple[Graph, StoredState]]
    lost_schemas: Mapping[str, Sequence[str]]


class GraphWriter:
    def __init__(self, documents: Documents, embed: GraphEmbedder) -> None:
        self._documents, self._database, self.embed = documents, documents.database, embed
        self.kinds = KindKeeper(documents, embed.kinds)

    @property
    def models(self) -> VectorModels:
        return VectorModels(self.embed.sentences.name, self.embed.name)

    def write_all(
        self, batches: Iterable[GraphBatch], replace: bool, count: Callable[[Written], None]
    ) -> None:
        """One batch is committed while the next is made. A commit that has begun is finished."""
        commits: deque[Future[Written]] = deque()
        with ThreadPoolExecutor(1, "writer") as thread:
            try:
                for batch in batches:
                    while commits:
                        count(commits.pop().result())
                    commits.append(thread.submit(self.write, batch, replace))
            finally:
                while commits:
                    count(commits.pop().result())

    def write(self, batch: GraphBatch, replace: bool) -> Written:
        """Unless `replace`, a graph that clashes with what its id holds is left out."""
        while True:
            held = self._documents.states(graph.id for graph in batch.graphs)
            graphs, refused = [], []
            for graph in batch.graphs:
                state = held.get(graph.id)
                if state and not replace and state.clashes_with(graph):
                    refused.append((graph, state))
                else:
                    graphs.append(corrected(storable(graph), state.corrections if state else ()))
            vectors = {g.id: batch.vectors[g.id] for g in graphs if not g.corrections}
            lost = self._commit(GraphBatch(graphs, vectors, batch.events), held)
            if lost is not None:
                return Written(graphs, {graph.id for graph in graphs} & set(held), refused, lost)

    def revise(self, id: str, change: Callable[[Graph], Graph]) -> None:
        """Change a stored graph. If another writer comes first, its graph is changed instead."""
        while True:
            held = self._documents.states([id])
            graphs = [change(graph) for graph in self._documents.graphs([id])]
            if self._commit(GraphBatch(graphs), held) is not None:
                return

    def write_schemas(self, schemas: Sequence[Schema]) -> None:
        def work(made: Sequence[tuple[Schema, SignedGraph, None]], run: Run) -> None:
            self.models.claim(run)
            write_schemas(run, made, self.embed.name)

        for some in chunks(schemas, _SCHEMAS):
            made = [(*both, None) for both in zip(some, self.embed(some), strict=True)]
            self._database.write(partial(work, made))

    def _commit(self, batch: GraphBatch, held: Held) -> Mapping[str, Sequence[str]] | None:
        graphs, vectors, events = embedded(batch, self.embed)
        entries = [self.entry(graph, vectors[graph.id]) for graph in graphs]
        stories = [Story.of(graph, events[graph.id]) for graph in graphs]
        kinds = self.kinds.assignment(stories, [entry.content for entry in entries])
        return write_graphs(self._database, entries, kinds, held, self.models)

    def entry(self, graph: Graph, signed: SignedGraph) -> GraphEntry:
        states = [
            {"placed": is_placed(graph, each), "stale": is_stale(graph, each)}
            for each in graph.corrections
        ]
        # Torquestra pairs each of its graphs with a schema graph.
        is_paired = graph.source == "Torquestra" and graph.metadata.get("style") == "torquestra"
        schema = abstract(graph) if is_paired else None
        abstraction = (schema, self.embed([schema])[0]) if schema else None
        return GraphEntry(graph, signed, concepts_of(graph), states, abstraction)
