"""Write, read and delete whole documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from causegraph.cypher.connection import Connection, Row, Run
from causegraph.cypher.migrate import lock
from causegraph.cypher.rows import Rows, checksum, to_graph, type_rows, uid
from causegraph.cypher.schemas import write_schemas
from causegraph.cypher.vectors import Vectors
from causegraph.errors import NotFoundError
from causegraph.graph import Document, Graph
from causegraph.schema import Schema, abstract


@dataclass
class Stored:
    """Where a stored document came from, and the checksums of its `text`, `input` and `content`."""

    id: str
    origin: str | None
    text: str
    input: str
    content: str

    def clashes_with(self, document: Document) -> bool:
        return self.origin != document.origin and self.text != checksum(document.text)


def _uids(ids: Iterable[str]) -> list[str]:
    return [uid("document", id) for id in ids]


def _states(run: Run, ids: Iterable[str]) -> dict[str, Stored]:
    return {row["id"]: Stored(**row) for row in run("document_states", uids=_uids(ids))}


def _is_abstracted(graph: Graph) -> bool:
    """Torquestra pairs each of its graphs with a schema graph."""
    return graph.source == "Torquestra" and graph.metadata.get("style") == "torquestra"


@contextmanager
def _removing(run: Run, ids: Sequence[str]) -> Iterator[None]:
    """Remove these documents' graphs, and on leaving, all that only they supported."""
    if not ids:
        yield
        return
    shared = [row["uid"] for row in run("shared_by", uids=_uids(ids))]
    run("delete_graphs", uids=_uids(ids))
    yield
    for tidy in "refresh_support", "refresh_clusters":
        run(tidy, uids=shared)
    run("delete_unused_types")


class Store:
    def __init__(self, connection: Connection, vectors: Vectors) -> None:
        self._connection = connection
        self._vectors = vectors

    def states(self, ids: Iterable[str]) -> dict[str, Stored]:
        return _states(self._connection.read, ids)

    def write(self, graphs: Sequence[Graph], replace: bool) -> Mapping[str, Stored]:
        """Store graphs in one transaction, and return what their ids held before.

        Unless `replace`, a graph that clashes with what its id holds is left out.
        """
        shapes = {shape.id: shape for shape in self._vectors.embed(graphs)}
        abstracts = {g.id: each for g in graphs if _is_abstracted(g) and (each := abstract(g))}
        abstract_shapes = self._vectors.embed(list(abstracts.values()))

        def work(run: Run) -> dict[str, Stored]:
            model = self._vectors.lock(run)
            before = _states(run, (graph.id for graph in graphs))
            taken = {
                g.id: g
                for g in graphs
                if replace or g.id not in before or not before[g.id].clashes_with(g)
            }
            rows = Rows.of(taken.values(), shapes)
            with _removing(run, [id for id in taken if id in before]):
                run("write_documents", rows=rows.documents, model=model)
                run("write_types", rows=type_rows(sorted(rows.types)), standard=False)
                run("write_nodes", rows=rows.nodes)
                run("write_links", rows=rows.links)
            pairs = zip(abstracts.items(), abstract_shapes, strict=True)
            write_schemas(run, [(s, shape, id) for (id, s), shape in pairs if id in taken], model)
            return before

        return self._connection.write(work)

    def write_schemas(self, schemas: Sequence[Schema]) -> None:
        made = [
            (s, shape, None) for s, shape in zip(schemas, self._vectors.embed(schemas), strict=True)
        ]
        self._connection.write(lambda run: write_schemas(run, made, self._vectors.lock(run)))

    def delete(self, ids: Sequence[str]) -> None:
        def work(run: Run) -> None:
            lock(run)
            with _removing(run, ids):
                run("delete_documents", uids=_uids(ids))

        self._connection.write(work)

    def graphs(self, ids: Sequence[str]) -> list[Graph]:
        return [to_graph(row) for row in self._connection.read("graphs", uids=_uids(ids))]

    def documents(self) -> list[Row]:
        return self._connection.read("documents")

    def resolve(self, names: Sequence[str]) -> str:
        """The id that the first of `names` stands for; the rest are other spellings of it."""
        held = self.states(names)
        found = [name for name in names if name in held][:1] or [
            row["id"] for row in self._connection.read("document_names", name=names[0])
        ]
        if len(found) == 1:
            return found[0]
        if found:
            raise NotFoundError(f"{names[0]} could be {' or '.join(found)}. Give the whole id.")
        raise NotFoundError(
            f"The library has no document {names[0]}. `causegraph list` shows the ids."
        )
