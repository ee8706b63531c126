import json

import numpy as np
import pytest
from helpers import ROOT
from safetensors.numpy import load_file, save_file
from stories import flood, floods, outages, told

from causegraph import Graph, Library, Node
from causegraph.errors import FormatError
from causegraph.evaluation.retellings import retelling_library
from causegraph.ingest import upkeep
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.models.folder import SHIPPED_GAT
from causegraph.records.signed_graph import METHODS
from causegraph.training.gat import train_gat

pytestmark = pytest.mark.slow

RETELLINGS = (ROOT / "labels/retellings.txt").read_text()


def test_a_retelling_outranks_the_same_words_with_other_links(library):
    graphs = retelling_library(RETELLINGS)
    library.import_graphs(graphs)
    stories = [graph.id for graph in graphs if graph.id.isdigit()]
    firsts = [library.similar(id, by="structure")[0].id == f"{id} retold" for id in stories]
    assert len(firsts) >= 30 and np.mean(firsts) >= 0.9


def test_the_shipped_gat_has_not_collapsed_and_sees_sign_and_direction():
    shapes = {s.id: s.whole["structure"] for s in GraphEmbedder()(retelling_library(RETELLINGS))}
    stories = np.array([vector for id, vector in shapes.items() if id.isdigit()])
    assert (stories @ stories.T).mean() < 0.4
    for change in "reversed", "flipped":
        assert np.mean([shapes[str(n)] @ shapes[f"{n} {change}"] for n in range(1, 31)]) < 0.95


def test_a_result_says_which_event_plays_which_role_and_which_links_are_kept(library, cli):
    other = told(
        "other",
        "torrential rain -ENABLES-> a levee broke -BLOCKS-> the village flooded",
        "a levee broke -ENABLES-> a lawsuit",
    )
    library.import_graphs([floods()[0], other])
    [found] = json.loads(cli("similar", "f1", "--format", "json").stdout)
    assert ("heavy rain", "torrential rain") in [
        (p["event"], p["role"]) for p in found["alignment"]
    ]
    effects = [[link["effect"] for link in found[key]] for key in ("agree", "contrary", "missing")]
    assert effects == [["a levee broke"], ["the village flooded"], ["a lawsuit"]]
    assert "heavy rain = torrential rain" in cli("similar", "f1").stdout


@pytest.mark.parametrize("by", METHODS)
def test_every_method_takes_graphs_with_no_edge_or_no_text(library, by):
    lone = Graph(id="lone", nodes=[Node(id="a", kind="event", label="a concert")])
    library.import_graphs([*floods(), *outages(), lone, Graph(id="blank")])
    found = library.similar("o1", by=by, top=3)
    assert len(found) == 3 and "o1" not in [each.id for each in found]
    assert by == "feather" or found[0].id == "o2"
    assert library.similar("lone", by=by)
    assert bool(library.similar("blank", by=by)) == (by not in ("structure", "gat"))


def test_plain_cypher_can_search_the_vectors(library):
    library.import_graphs([*floods(), *outages()])
    rows = library.query(
        """MATCH (g:InstanceGraph {id: 'o1'})
           CALL db.index.vector.queryNodes('causegraph_graph_structure', 2, g.structure_embedding)
           YIELD node RETURN node"""
    )
    assert [row["node"]["id"] for row in rows] == ["o1", "o2"]
    assert not [key for key in rows[0]["node"] if "embedding" in key]


@pytest.fixture
def other_model(library, tmp_path, monkeypatch):
    """A library that was filled under the shipped model, opened under another."""
    train_gat([*floods(), *outages()], tmp_path, epochs=2)
    library.import_graphs([*floods(), *outages()])
    library.induce(["f1", "f2"], name="levee")
    monkeypatch.setenv("CAUSEGRAPH_GRAPH_MODEL", str(tmp_path))
    with Library() as changed:
        yield changed
    library.reembed()


def test_another_model_is_noticed_before_any_write(library, other_model):
    for act in (lambda: other_model.import_graphs(flood()), lambda: other_model.match("f1")):
        with pytest.raises(FormatError, match="causegraph reembed"):
            act()
    assert len(library.list()) == 5 and other_model.why("the town flooded")


def test_an_interrupted_reembed_resumes(library, other_model, monkeypatch):
    def interrupt(done, of):
        raise KeyboardInterrupt

    stored = "MATCH (g:InstanceGraph {id: 'f1'}) RETURN g.embedding AS vector"
    before = library.query(stored)
    monkeypatch.setattr(upkeep, "_BATCH", 2)
    with pytest.raises(KeyboardInterrupt):
        other_model.reembed(interrupt)
    for each in library, other_model:
        with pytest.raises(FormatError, match="unfinished"):
            each.similar("f1")
    assert other_model.reembed() == 4
    assert library.query(stored) != before and other_model.similar("o1")[0].id == "o2"


def test_a_format_1_library_opens_whole_and_gains_its_vectors(library):
    library.import_graphs(graphs := [*floods(), *outages()])
    for change in (
        "MATCH (g:InstanceGraph) REMOVE g.vector_model, g.text_embedding, g.structure_embedding",
        "MATCH (l:CausegraphLibrary) SET l.format = 1, l.graph_vector_model = l.node_vector_model",
        "DROP INDEX causegraph_graph_structure",
    ):
        library.query(change, write=True)
    with Library() as upgraded:
        assert upgraded.why("the town flooded")
        assert upgraded.similar("o1", by="structure")[0].id == "o2"
        assert list(upgraded.export()) == graphs


def test_the_vectors_of_the_last_release_are_renewed_unasked(library):
    library.import_graphs([*floods(), *outages()])
    library.query(
        """MATCH (l:CausegraphLibrary), (g:InstanceGraph)
           SET l.graph_vector_model = $model, g.vector_model = $model
           REMOVE g.structure_embedding""",
        {"model": "sentence-transformers/all-MiniLM-L6-v2 + gat e89be471a7c52512 r1"},
        write=True,
    )
    assert library.similar("o1", by="structure")[0].id == "o2"


def test_a_network_that_was_trained_without_kinds_still_loads(tmp_path):
    weights = load_file(SHIPPED_GAT / "model.safetensors")
    del weights["tags"]
    save_file(weights, tmp_path / "model.safetensors")
    (tmp_path / "config.json").write_text('{"kind": "gat"}')
    one, other, outage = (
        s.whole["structure"] for s in GraphEmbedder(tmp_path)([*floods()[:2], outages()[0]])
    )
    assert one @ other > one @ outage
