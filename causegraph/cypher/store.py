"""Write, read and delete whole documents."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from causegraph.cypher.connection import Connection, Row, Run
from causegraph.cypher.migrate import lock
from causegraph.cypher.rows import Rows, checksum, concept_rows, to_graph, type_rows, uid
from causegraph.cypher.schemas import write_schemas
from causegraph.cypher.vectors import Vectors
from causegraph.errors import EMPTY, NotFoundError
from causegraph.graph import Document, Graph
from causegraph.replay import corrected
from causegraph.schema import Schema, abstract
from causegraph.shape import Shape


@dataclass
class Stored:
    """Where a stored document came from, and the checksums of its `text`, `input` and `content`."""

    id: str
    origin: str | None
    text: str
    input: str
    content: str
    corrections: str  # As JSON.

    def clashes_with(self, document: Document) -> bool:
        return self.origin != document.origin and self.text != checksum(document.text)


Held = Mapping[str, Stored]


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
    run("shift_support", uids=[uid("graph", id) for id in ids], by=-1)
    run("delete_graphs", uids=_uids(ids))
    run("delete_corrections", uids=_uids(ids))
    yield
    for tidy in "refresh_clusters", "refresh_concepts":
        run(tidy, uids=shared)
    run("delete_unused_types")


class Store:
    def __init__(self, connection: Connection, vectors: Vectors) -> None:
        self._connection = connection
        self._vectors = vectors

    def states(self, ids: Iterable[str]) -> dict[str, Stored]:
        return _states(self._connection.read, ids)

    def write(self, graphs: Sequence[Graph], replace: bool) -> Held:
        """Store graphs in one transaction, and return what their ids held before.

        Unless `replace`, a graph that clashes with what its id holds is left out. A document's
        corrections are replayed on its new graph.
        """
        return self.prepare(graphs, replace)()

    def prepare(
        self, graphs: Sequence[Graph], replace: bool, shapes: Sequence[Shape] = ()
    ) -> Callable[[], Held]:
        """The first half of `write`; it returns the second. `shapes` saves embedding the graphs."""

        def choose(held: Held) -> list[Graph]:
            return [
                corrected(g, json.loads(held[g.id].corrections) if g.id in held else [])
                for g in graphs
                if replace or g.id not in held or not held[g.id].clashes_with(g)
            ]

        return self._prepared([graph.id for graph in graphs], choose, given=shapes)

    def revise(self, id: str, change: Callable[[Graph], Graph]) -> None:
        """Change a stored graph. It keeps its matches and its cluster."""
        self._prepared([id], lambda _: [change(each) for each in self.graphs([id])], True)()

    def _prepared(
        self,
        ids: Sequence[str],
        choose: Callable[[Held], list[Graph]],
        keep_ties: bool = False,
        given: Sequence[Shape] = (),
    ) -> Callable[[], Held]:
        """Embedding is slow, so it comes before the lock, and again if another writer won."""
        graphs = choose(held := self.states(ids))
        revised = {graph.id for graph in graphs if graph.corrections}
        shapes = {shape.id: shape for shape in given if shape.id not in revised}
        shapes |= {s.id: s for s in self._vectors.embed([g for g in graphs if g.id not in shapes])}
        abstracts = {g.id: each for g in graphs if _is_abstracted(g) and (each := abstract(g))}
        schemas = list(abstracts.values())
        made = list(zip(schemas, self._vectors.embed(schemas), abstracts, strict=True))
        work = partial(self._commit, ids, held, Rows.of(graphs, shapes), made, keep_ties)
        return lambda: (
            held if self._connection.write(work) else self._prepared(ids, choose, keep_ties)()
        )

    def _commit(
        self,
        ids: Sequence[str],
        held: Held,
        rows: Rows,
        abstracts: Sequence[tuple[Schema, Shape, str | None]],
        keep_ties: bool,
        run: Run,
    ) -> bool:
        model = self._vectors.lock(run)
        if _states(run, ids) != held:
            return False
        ties = run("ties", uid=uid("graph", ids[0])) if keep_ties else []
        with _removing(run, [id for row in rows.documents if (id := row["graph"]["id"]) in held]):
            run("write_documents", rows=rows.documents, model=model)
            run("write_types", rows=type_rows(sorted(rows.types)), standard=False)
            for part in "nodes", "links", "concepts", "corrections":
                if own := getattr(rows, part):
                    run(f"write_{part}", rows=own)
            write_schemas(run, abstracts, model)
            for tie in ties:
                run("write_matches", rows=[m | {"roles": dict(m["roles"])} for m in tie["matches"]])
                run("shift_support", uids=[uid("graph", ids[0])], by=1)
                run("join_clusters", rows=tie["clusters"])
        return True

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

    def join_concepts(self, graphs: Iterable[Graph]) -> None:
        """For graphs that were stored before there were concepts."""
        rows = [row for graph in graphs for row in concept_rows(graph)]
        self._connection.write(lambda run: (lock(run), run("write_concepts", rows=rows)))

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
        if not self._connection.read("any_document"):
            raise NotFoundError(EMPTY)
        raise NotFoundError(
            f"The library has no document {names[0]}. `causegraph list` shows the ids."
        )
