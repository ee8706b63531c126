"""Graphs for pandas, torch-geometric and py2neo. Each is imported only for its own call."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from causegraph.cypher.database import Database
from causegraph.errors import CausegraphError
from causegraph.records.graph import Graph
from causegraph.records.signed_graph import SignedGraph

if TYPE_CHECKING:
    import pandas as pd


def to_frames(graphs: Sequence[Graph]) -> dict[str, "pd.DataFrame"]:
    import pandas as pd

    from causegraph.workbench.conversion import document_row, link_rows, node_rows

    return {
        "documents": pd.DataFrame(map(document_row, graphs)),
        "nodes": pd.DataFrame(row for graph in graphs for row in node_rows(graph)),
        "links": pd.DataFrame(row for graph in graphs for row in link_rows(graph)),
    }


def to_data(signed: SignedGraph) -> Any:
    """`x` has the names' vectors, and `edge_attr` each real link's sign."""
    import torch

    from causegraph.models.embedding.geometric import Data

    links = torch.tensor(signed.links, dtype=torch.long).view(-1, 3)
    return Data(
        x=torch.from_numpy(signed.vectors).reshape(-1, 384),
        edge_index=links[:, :2].T.contiguous(),
        edge_attr=links[:, 2:].float(),
        id=signed.id,
        names=[node.name for node in signed.nodes],
    )


def to_py2neo(database: Database) -> Any:
    try:
        import py2neo
    except ImportError as error:
        raise CausegraphError("py2neo is absent. Run: pip install 'causegraph[py2neo]'") from error
    database.create()
    login = database.login()
    return py2neo.Graph(login.uri, name=login.database, auth=(login.username, login.password or ""))
