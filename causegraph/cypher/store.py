"""Write, move and delete whole documents."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain

from causegraph.cypher.connection import Row, Run
from causegraph.cypher.database import Database
from causegraph.cypher.documents import Held, document_uids, read_states
from causegraph.cypher.keys import uid
from causegraph.cypher.kinds import Assignment, note_change
from causegraph.cypher.rows import (
    Concept,
    GraphEntry,
    concept_rows,
    correction_rows,
    document_rows,
    event_type,
    move_row,
    stored_link_rows,
    stored_node_rows,
    type_rows,
)
from causegraph.cypher.schemas import write_schemas
from causegraph.cypher.ties import keeping_ties
from causegraph.cypher.vectors import VectorModels
from causegraph.records.batching import chunks
from causegraph.records.graph import Graph

_DOCUMENTS = 500  # To delete in one transaction.
_ROWS = 2000  # In one query. The server holds a query's values in several times their size.


@contextmanager
def _removing_shared(run: Run, ids: Sequence[str]) -> Iterator[None]:
    """On leaving, remove the clusters, concepts and types that only these documents supported."""
    shared = [row["uid"] for row in run("shared_by", uids=document_uids(ids))] if ids else []
    yield
    if ids:
        for tidy in "refresh_clusters", "refresh_concepts":
            run(tidy, uids=shared)
        run("delete_unused_types")
        run("delete_unused_kinds")


def _remove_graphs(run: Run, ids: Sequence[str]) -> None:
    if ids:
        run("shift_support", uids=[uid("graph", id) for id in ids], by=-1)
        run("delete_graphs", uids=document_uids(ids))
        run("delete_corrections", uids=document_uids(ids))


def write_graphs(
    database: Database,
    entries: Sequence[GraphEntry],
    kinds: Assignment,
    expected: Held,
    models: VectorModels,
) -> Mapping[str, Sequence[str]] | None:
    """Store graphs in one transaction, and return the schemas that any of them no longer fits.

    If their ids no longer hold what was `expected`, another writer has won, and it returns None.
    """
    graphs = {entry.graph.id: entry.graph for entry in entries}
    replaced = {id: graph for id, graph in graphs.items() if id in expected}
    types = {event_type(node) for graph in graphs.values() for node in graph.causal_nodes()}
    parts: dict[str, Callable[[GraphEntry], Iterable[Row]]] = {
        "write_documents": document_rows,
        "write_nodes": stored_node_rows,
        "write_links": stored_link_rows,
        "write_concepts": lambda entry: concept_rows(entry.graph, entry.concepts),
        "write_corrections": correction_rows,
    }

    def work(run: Run) -> Mapping[str, Sequence[str]] | None:
        models.claim(run)
        if read_states(run, graphs) != {id: expected[id] for id in replaced}:
            return None
        with _removing_shared(run, list(replaced)), keeping_ties(run, replaced) as lost:
            _remove_graphs(run, list(replaced))
            run("write_types", rows=type_rows(sorted(filter(None, types))), standard=False)
            for query, rows_of in parts.items():
                for rows in chunks(chain.from_iterable(map(rows_of, entries)), _ROWS):
                    run(query, rows=rows, model=models.graphs)
            kinds.write(run)
        note_change(run)
        abstractions = [(*e.abstraction, e.graph.id) for e in entries if e.abstraction]
        write_schemas(run, abstractions, models.graphs)
        return lost

    return database.write(work)


def move_graphs(database: Database, graphs: Mapping[str, Graph]) -> None:
    """Each graph, which has a new id or file, is keyed by the id that it is stored under."""
    rows = [move_row(id, graph) for id, graph in graphs.items()]
    database.write(lambda run: run("move_documents", rows=rows))


def delete_documents(database: Database, ids: Sequence[str]) -> None:
    def work(some: Sequence[str], run: Run) -> None:
        with _removing_shared(run, some):
            _remove_graphs(run, some)
            run("delete_documents", uids=document_uids(some))
        note_change(run)

    for some in chunks(ids, _DOCUMENTS):
        database.write(partial(work, some))


def replace_concepts(
    database: Database, graphs: Sequence[tuple[Graph, Mapping[str, Concept]]]
) -> None:
    def work(run: Run) -> None:
        with _removing_shared(run, ids := [graph.id for graph, _ in graphs]):
            run("delete_references", uids=[uid("graph", id) for id in ids])
            run("write_concepts", rows=[row for each in graphs for row in concept_rows(*each)])

    database.write(work)
