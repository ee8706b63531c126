"""Write, read and delete whole documents."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from causegraph.cypher.connection import Connection, Row, Run
from causegraph.cypher.migrate import lock
from causegraph.cypher.rows import Rows, Vector, checksum, stored_nodes, story, to_graph, uid
from causegraph.errors import NotFoundError
from causegraph.graph import Document, Graph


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


class Store:
    def __init__(
        self, connection: Connection, embed: Callable[[Sequence[str]], list[Vector]]
    ) -> None:
        self._connection = connection
        self._embed = embed

    def states(self, ids: Iterable[str]) -> dict[str, Stored]:
        return _states(self._connection.read, ids)

    def write(self, graphs: Sequence[Graph], replace: bool) -> Mapping[str, Stored]:
        """Store graphs in one transaction, and return what their ids held before.

        Unless `replace`, a graph that clashes with what its id holds is left out.
        """
        names = {node.label for graph in graphs for node in stored_nodes(graph)}
        texts = sorted(names | set(map(story, graphs)))
        vectors = dict(zip(texts, self._embed(texts), strict=True))

        def work(run: Run) -> dict[str, Stored]:
            lock(run)
            before = _states(run, (graph.id for graph in graphs))
            taken = [
                g
                for g in graphs
                if replace or g.id not in before or not before[g.id].clashes_with(g)
            ]
            rows = Rows.of(taken, vectors)
            run("delete_graphs", uids=_uids(graph.id for graph in taken))
            run("write_documents", rows=rows.documents)
            run("write_types", rows=list(rows.types.values()))
            run("write_nodes", rows=rows.nodes)
            run("write_links", rows=rows.links)
            if before:
                run("delete_unused_types")
            return before

        return self._connection.write(work)

    def delete(self, ids: Sequence[str]) -> None:
        def work(run: Run) -> None:
            lock(run)
            run("delete_graphs", uids=_uids(ids))
            run("delete_documents", uids=_uids(ids))
            run("delete_unused_types")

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
