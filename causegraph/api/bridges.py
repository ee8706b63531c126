"""The library in other tools' terms."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import causegraph.conversion as conversion
from causegraph.api.connected import Connected
from causegraph.cypher.shapes import read_shapes
from causegraph.errors import CausegraphError
from causegraph.server.private import USERNAME

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


class Bridges(Connected):
    """Each takes some documents' `ids`, or else the whole library."""

    def to_networkx(self, ids: str | Iterable[str] = ()) -> "nx.MultiDiGraph[str]":
        return conversion.to_networkx(self._graphs(self._chosen(ids)))

    def to_pandas(self, ids: str | Iterable[str] = ()) -> dict[str, "pd.DataFrame"]:
        """The frames "documents", "nodes" and "links"."""
        import pandas as pd

        graphs = list(self._graphs(self._chosen(ids)))
        return {
            "documents": pd.DataFrame(map(conversion.document_row, graphs)),
            "nodes": pd.DataFrame(row for graph in graphs for row in conversion.node_rows(graph)),
            "links": pd.DataFrame(row for graph in graphs for row in conversion.link_rows(graph)),
        }

    def to_torch_geometric(self, ids: str | Iterable[str] = ()) -> list[Any]:
        """A `Data` for each document."""
        shapes = read_shapes(self._connection, self._chosen(ids), vectors=True)
        return [conversion.to_data(shape) for shape in shapes]

    def py2neo(self) -> Any:
        """A connected py2neo `Graph`, for notebooks that were written for it."""
        try:
            import py2neo
        except ImportError as error:
            raise CausegraphError(
                "py2neo is absent. Run: pip install 'causegraph[py2neo]'"
            ) from error
        self.stats()  # Starts the server, or says why it cannot be used.
        if not self.uri:
            return py2neo.Graph(self.server.start().uri, auth=(USERNAME, self.server.password))
        return py2neo.Graph(
            self.uri, name=self._database, auth=(self._username, self._password or "")
        )
