import csv
import io

import networkx as nx
import pytest
from stories import flood, story

HOSTILE = '=cmd() <b>&"\x1b'


@pytest.fixture
def library(library):
    library.import_graphs([flood(), story("h", (HOSTILE, "BLOCKS", "b", 1), metadata={"site": 3})])
    return library


def test_graphml_is_read_back_by_networkx(library, cli):
    graph = nx.parse_graphml(cli("export", "--format", "graphml").stdout)
    assert (len(graph), graph.number_of_edges()) == (11, 10)
    assert graph.edges["flood#heavy rain", "flood#the levee broke"]["confidence"] == 0.9
    assert '=cmd() <b>&"\\x1b' in dict(graph.nodes(data="name")).values()


def test_csv_has_a_row_for_each_link_and_no_formula(library, cli):
    rows = list(csv.DictReader(io.StringIO(cli("export", "--format", "csv").stdout)))
    assert len(rows) == 10 and rows[0]["quotes"] == "heavy rain enables the levee broke."
    assert not any(cell.startswith("=") for cell in rows[-1].values())


def test_networkx_pandas_and_torch_geometric(library):
    assert nx.has_path(library.to_networkx("flood"), "flood#heavy rain", "flood#the harvest")
    frames = library.to_pandas()
    assert [len(frame) for frame in frames.values()] == [2, 11, 10]
    assert frames["documents"].set_index("id").loc["h", "site"] == 3
    data = library.to_torch_geometric()[1]
    assert data.validate() and data.x.shape == (2, 384) and data.edge_attr.tolist() == [[-1]]


def test_py2neo_is_connected(library):
    graph = library.py2neo()
    assert graph.nodes.match("Document", id="flood").first()["title"] == "Spring flood"
    graph.service.connector.close()
