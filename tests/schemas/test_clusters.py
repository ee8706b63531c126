import pytest
from stories import floods, outages, site_stories, told

from causegraph import Filter
from causegraph.records.signed_graph import METHODS


@pytest.mark.slow
def test_clusters_are_named_stored_and_kept_up_to_date(library, cli):
    library.import_graphs([*floods(), *outages()])
    big, small = library.cluster()
    assert (sorted(big.members), sorted(small.members)) == (["f1", "f2", "f3"], ["o1", "o2"])
    assert "levee" in big.name and "database" in small.name
    assert len(library.induce(cluster=1).instances) == 3
    library.delete([big.prototype, "o1", "o2"])
    assert library.query(
        "MATCH (c:Cluster)-[:HAS_PROTOTYPE]->(g:InstanceGraph) RETURN c.size AS n, g.id AS id"
    ) == [{"n": 2, "id": big.members[1]}]
    assert "from 1 to 2" in cli("cluster", "--k", "3").stderr


def test_every_method_clusters(library):
    forks = [
        told(f"o{n}", f"logs grew <-ENABLES- disk {n} <-ENABLES- a bug -BLOCKS-> logins")
        for n in "12"
    ]
    library.import_graphs([*floods(), *forks])
    for by in METHODS:
        members = [sorted(each.members) for each in library.cluster(2, by=by)]
        assert members == [["f1", "f2", "f3"], ["o1", "o2"]], by
    assert len(library.clusters()) == 2


def test_only_the_documents_that_pass_are_clustered(library):
    library.import_graphs(site_stories())
    [recent] = library.cluster(1, about="a worker fell", only=Filter(since="2024"))
    assert sorted(recent.members) == ["fall-4", "fall-5", "fall-6"]
