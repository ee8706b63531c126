import json

import pytest
from stories import floods, outages, told

from causegraph.errors import InputError
from causegraph.evaluation.retrieval import event_purity, ranking_scores
from causegraph.models.text.polarity import are_opposed, polarity
from causegraph.records.signed_graph import METHODS, SignedGraph
from causegraph.schemas.motifs import mine


def typed(id, *chains):
    """Each node's name is its type."""
    graph = told(id, *chains)
    for node in graph.nodes:
        node.type = node.label
    return graph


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


@pytest.mark.parametrize(
    ("shape", "one", "other"),
    [
        ("chain", "a -ENABLES-> b -BLOCKS-> c", "c <-BLOCKS- b <-ENABLES- a"),
        ("blocked-blocker", "a -BLOCKS-> b -BLOCKS-> c", "c <-BLOCKS- b <-BLOCKS- a"),
        ("fork", "a <-ENABLES- b -ENABLES-> c", "c <-ENABLES- b -ENABLES-> a"),
        ("collider", "a -ENABLES-> b <-BLOCKS- c", "c -BLOCKS-> b <-ENABLES- a"),
        ("loop", "a -ENABLES-> b -BLOCKS-> a", "b -BLOCKS-> a -ENABLES-> b"),
        (
            "loop",
            "a -ENABLES-> b -ENABLES-> c -ENABLES-> a",
            "c -ENABLES-> a -ENABLES-> b -ENABLES-> c",
        ),
    ],
)
def test_a_motif_is_one_however_it_is_written(shape, one, other):
    shapes = [SignedGraph.of(told(str(at), chain)) for at, chain in enumerate([one, other])]
    [found] = mine(shapes, [node.name for s in shapes for node in s.nodes], [shape])
    assert (found.motif, found.shape, found.support) == (one, shape, 2)


def test_lift_tells_a_planted_motif_from_one_that_is_merely_common():
    chains = ["p -ENABLES-> q"] * 10 + [f"{a}1 -ENABLES-> {b}2" for a in "xy" for b in "xy"] * 40
    shapes = [SignedGraph.of(told("g", chain)) for chain in chains]
    labels = [node.name[0] for shape in shapes for node in shape.nodes]
    lifts = {found.motif: found.lift for found in mine(shapes, labels, ["link"])}
    assert lifts["p -ENABLES-> q"] > 5 and 0.8 < lifts["x -ENABLES-> y"] < 1.3


def test_motifs_over_types_and_a_search_for_ones_own(library, cli):
    ends = "Traveling", "Traveling", "Attack"
    library.import_graphs(
        [typed(str(n), f"Protest -ENABLES-> Arrest -BLOCKS-> {end}") for n, end in enumerate(ends)]
        + [typed("other", "Protest -BLOCKS-> Arrest -BLOCKS-> Attack")]
    )
    [motif] = library.motifs()
    assert (motif.motif, motif.support) == ("Protest -ENABLES-> Arrest -BLOCKS-> Traveling", 2)
    assert motif.examples[0].quotes == ["Protest enables Arrest.", "Arrest blocks Traveling."]
    result = cli("motifs", "Protest -ENABLES-> Arrest -BLOCKS-> *", "--format", "json")
    assert [(row["motif"].split()[-1], row["support"]) for row in json.loads(result.stdout)] == [
        ("*", 3),
        ("Traveling", 2),
    ]
    assert library.motifs("Violence <-BLOCKS- *")[0].support == 2
    assert library.motifs("Arrest -ENABLES-> Protest") == []
    with pytest.raises(InputError, match="not a chain"):
        library.motifs("Protest")


@pytest.mark.slow
def test_motifs_over_like_names_keep_opposites_apart(library):
    prices = [
        told(f"{verb}{n}", f"the harvest -ENABLES-> prices {verb} -ENABLES-> a protest")
        for verb in ("rose", "fell")
        for n in range(2)
    ]
    library.import_graphs([*floods(), *outages(), *prices])
    found = library.motifs(by="name")
    assert [motif.support for motif in found] == [3, 2, 2, 2] and "levee" in found[0].motif
    assert library.motifs("prices increased -ENABLES-> *")[0].support == 2


@pytest.mark.parametrize(
    ("a", "b", "opposed"),
    [
        ("prices rose", "prices fell", True),
        ("the pump started", "the pump did not start", True),
        ("the pump failed to start", "the pump didn't start", False),
        ("the road reopened", "the road closure", True),
        ("he fell", "the fall", False),
    ],
)
def test_opposites(a, b, opposed):
    assert are_opposed(polarity(a), polarity(b)) == opposed


def test_the_measures_are_as_defined():
    scores = ranking_scores([[False, True, True], [False, False], [True]])
    assert scores == {"queries": 2, "MAP": 0.792, "MRR": 0.75, "P@5": 0.3}
    many = [set("abcdefghij"), set("abcdefghijk")]
    assert event_purity([0, 0, 1], [*many, {"z"}]) == 7
