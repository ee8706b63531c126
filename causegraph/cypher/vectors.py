"""Keep all of a library's vectors by one model, so that they can be compared."""

from typing import NamedTuple

from causegraph.cypher.connection import Row, Run
from causegraph.errors import FormatError


def _refusal(held: str, wanted: str) -> FormatError:
    return FormatError(
        f"This library's vectors are by {held}, and the model in use is {wanted}. "
        "Nothing was changed. Run `causegraph reembed` to replace them."
    )


def check_node_model(library: Row, model: str) -> None:
    """`library` has the properties of the library's own node."""
    if library.get("node_vector_model", model) != model:
        raise _refusal(library["node_vector_model"], model)


class VectorModels(NamedTuple):
    """The names of the models in use: for the names of `nodes`, and for whole `graphs`."""

    nodes: str
    graphs: str

    def check(self, library: Row) -> None:
        check_node_model(library, self.nodes)
        if library.get("graph_vector_model", self.graphs) != self.graphs:
            raise _refusal(library["graph_vector_model"], self.graphs)

    def claim(self, run: Run) -> None:
        """Start a write of vectors. The first one decides the library's model."""
        self.check(library := run("library")[0]["library"])
        if "graph_vector_model" not in library:
            run("set_library", properties={"graph_vector_model": self.graphs})
