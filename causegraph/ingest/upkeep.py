"""Keep a library's vectors, concepts, kinds and starter schemas fit for this release."""

import logging
from collections.abc import Callable, Iterator, Sequence

from causegraph.cypher.connection import Row, Run
from causegraph.cypher.documents import Documents
from causegraph.cypher.keys import uid
from causegraph.cypher.rows import type_rows, whole_vectors
from causegraph.cypher.schemas import read_schemas, write_schemas
from causegraph.cypher.store import replace_concepts
from causegraph.ingest.concepts import concepts_of
from causegraph.ingest.writing import GraphWriter
from causegraph.loader.schema_file import starter_schemas
from causegraph.models.folder import SHIPPED_GAT
from causegraph.records.batching import chunks
from causegraph.records.event_types import parents
from causegraph.records.graph import Graph
from causegraph.records.schema import Schema

log = logging.getLogger(__name__)

_BATCH = 100
_SHARE = 50  # An addition is small if the library has this many times its documents.
_FORMAT_2_GAT = "gat e89be471a7c52512 r1"
_UNFINISHED = "an unfinished `causegraph reembed`"


class Upkeep:
    def __init__(self, documents: Documents, writer: GraphWriter) -> None:
        self._documents, self._database, self._writer = documents, documents.database, writer

    def prepare(self) -> None:
        """Before graphs are written or compared: check the models, and stock a new library."""
        if not self._database.is_open:
            return
        self.refresh_concepts()
        if self._has_earlier_vectors():
            log.info("Renewing this library's graph vectors, once. It is safe to interrupt.")
            self.reembed()
        self._writer.models.check(library := self._database.properties())
        if not library.get("stocked"):
            self._stock()
        self._database.catch_up()

    def prepare_schemas(self) -> None:
        """The starter schemas can be read and matched before there is a library."""
        self._database.create_temporary()
        self.prepare()

    def refresh_shared(self) -> None:
        """Before the library is read in Cypher."""
        self.refresh_concepts()
        is_ours = self._database.properties().get("node_vector_model") == self._writer.models.nodes
        if is_ours and self._database.read("any_document"):
            self._writer.kinds.settled()

    def settle_kinds_after(self, written: int) -> None:
        """Discovery reads the whole library, so after a small addition it waits until needed."""
        if written and self._database.read("document_count")[0]["count"] <= _SHARE * written:
            self._writer.kinds.settled()

    def refresh_concepts(self) -> None:
        """Join the nodes of a library that has just been upgraded to their concepts."""
        if self._database.properties().get("stale_concepts"):
            log.info("Joining this library's concepts again, once. It is safe to interrupt.")
            for graphs in chunks(self._documents.graphs(self._documents.ids()), _BATCH):
                replace_concepts(self._database, [(graph, concepts_of(graph)) for graph in graphs])
            self._database.change("set_library", properties={"stale_concepts": None})

    def _has_earlier_vectors(self) -> bool:
        """Format 1 gave a graph the sentence vector of its names. Format 2 shipped another GAT."""
        library, sentences = self._database.properties(), self._writer.models.nodes
        earlier = {sentences}
        if self._writer.embed.folder == SHIPPED_GAT:
            earlier.add(f"{sentences} + {_FORMAT_2_GAT}")
        return (
            library.get("graph_vector_model") in earlier
            and library["node_vector_model"] == sentences
        )

    def _stock(self) -> None:
        """The hierarchy of types and the starter schemas. One that is deleted stays deleted."""
        starters = starter_schemas()
        made = [(*both, None) for both in zip(starters, self._writer.embed(starters), strict=True)]

        def work(run: Run) -> None:
            self._writer.models.claim(run)
            if not run("library")[0]["library"].get("stocked"):
                run("write_types", rows=type_rows(parents()), standard=True)
                write_schemas(run, made, self._writer.models.graphs)
                run("set_library", properties={"stocked": True})

        self._database.write(work)

    def reembed(self, progress: Callable[[int, int], None] = lambda done, of: None) -> int:
        """Embed again whatever another model embedded. An interrupted run keeps its work."""
        if not (database := self._database).is_open:
            return 0
        models, done = self._writer.models, 0
        nodes_too = database.properties()["node_vector_model"] != models.nodes
        stale = database.read("stale_vectors", model=models.graphs)
        if stale and not self._has_earlier_vectors():  # That upgrade resumes by itself.
            database.change("set_library", properties={"graph_vector_model": _UNFINISHED})
            stale = database.read("stale_vectors", model=models.graphs)
        for some in chunks(stale, _BATCH):
            rows = list(self._vector_rows(some, nodes_too))
            database.change("write_vectors", rows=rows, model=models.graphs)
            progress(done := done + len(some), len(stale))
        names = {"graph_vector_model": models.graphs, "node_vector_model": models.nodes}
        database.change("set_library", properties=names)
        return len(stale)

    def _vector_rows(self, stale: Sequence[Row], nodes_too: bool) -> Iterator[Row]:
        items: list[Graph | Schema] = [
            *self._documents.graphs(row["id"] for row in stale if not row["is_schema"]),
            *read_schemas(self._database.read, [row["id"] for row in stale if row["is_schema"]]),
        ]
        for item, signed in zip(items, self._writer.embed(items), strict=True):
            nodes = zip(signed.nodes, signed.vectors.tolist(), strict=True)
            yield {
                "uid": uid("graph" if isinstance(item, Graph) else "schema", item.id),
                "vectors": whole_vectors(signed),
                "nodes": {node.key: vector for node, vector in nodes if nodes_too},
            }
