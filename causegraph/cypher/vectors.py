"""Keep all of a library's vectors by one model, so that they can be compared."""

from collections.abc import Callable, Sequence
from typing import Protocol

from causegraph.cypher.connection import Connection, Row, Run
from causegraph.cypher.migrate import lock
from causegraph.cypher.rows import to_graph, uid, whole_vectors
from causegraph.cypher.schemas import read_schemas
from causegraph.errors import FormatError
from causegraph.graph import Graph
from causegraph.schema import Schema
from causegraph.shape import Shape

_BATCH = 100
_UNFINISHED = "an unfinished `causegraph reembed`"


class GraphModel(Protocol):
    @property
    def name(self) -> str: ...

    def __call__(self, items: Sequence[Graph | Schema]) -> list[Shape]: ...


def _refusal(held: str, wanted: str) -> FormatError:
    return FormatError(
        f"This library's vectors are by {held}, and the model in use is {wanted}. "
        "Nothing was changed. Run `causegraph reembed` to replace them."
    )


class Vectors:
    """`embed` makes the vectors of whole graphs, and `node_model` names the one for names."""

    def __init__(self, connection: Connection, embed: GraphModel, node_model: str) -> None:
        self._connection, self.embed, self._node_model = connection, embed, node_model

    @property
    def library(self) -> Row:
        return self._connection.read("library")[0]["library"]

    def check_nodes(self, library: Row) -> None:
        if library["node_vector_model"] != self._node_model:
            raise _refusal(library["node_vector_model"], self._node_model)

    def check(self, library: Row) -> None:
        self.check_nodes(library)
        if library.get("graph_vector_model", self.embed.name) != self.embed.name:
            raise _refusal(library["graph_vector_model"], self.embed.name)

    def are_format_1(self, library: Row) -> bool:
        """Format 1 gave a graph the sentence vector of its names."""
        return library.get("graph_vector_model") == library["node_vector_model"] == self._node_model

    def lock(self, run: Run) -> str:
        """Start a write of vectors. Returns the name of their model."""
        self.check(library := lock(run))
        if "graph_vector_model" not in library:
            run("set_library", properties={"graph_vector_model": self.embed.name})
        return self.embed.name

    def replace(self, progress: Callable[[int, int], None]) -> int:
        """Embed again whatever another model embedded. An interrupted run keeps its work."""
        library, model = self.library, self.embed.name
        nodes_too = library["node_vector_model"] != self._node_model
        stale = self._connection.read("stale_vectors", model=model)
        if stale and not self.are_format_1(library):  # That one resumes by itself.
            self._write("set_library", properties={"graph_vector_model": _UNFINISHED})
            stale = self._connection.read("stale_vectors", model=model)
        for start in range(0, len(stale), _BATCH):
            rows = self._rows(stale[start : start + _BATCH], nodes_too)
            self._write("write_vectors", rows=rows, model=model)
            progress(min(start + _BATCH, len(stale)), len(stale))
        models = {"graph_vector_model": model, "node_vector_model": self._node_model}
        self._write("set_library", properties=models)
        return len(stale)

    def _rows(self, stale: Sequence[Row], nodes_too: bool) -> list[Row]:
        documents = [uid("document", row["id"]) for row in stale if not row["is_schema"]]
        items: list[Graph | Schema] = [
            *map(to_graph, self._connection.read("graphs", uids=documents)),
            *read_schemas(self._connection.read, [r["id"] for r in stale if r["is_schema"]]),
        ]
        rows = []
        for item, shape in zip(items, self.embed(items), strict=True):
            nodes = zip(shape.nodes, shape.vectors.tolist(), strict=True)
            rows.append(
                {
                    "uid": uid("graph" if isinstance(item, Graph) else "schema", item.id),
                    "vectors": whole_vectors(shape),
                    "nodes": {node.key: vector for node, vector in nodes if nodes_too},
                }
            )
        return rows

    def _write(self, name: str, **parameters: object) -> None:
        self._connection.write(lambda run: (lock(run), run(name, **parameters)))
