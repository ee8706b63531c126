import json

import pytest
from stories import floods, node_count, told

from causegraph import Document, Extractor, Graph, Link
from causegraph.training.extractor import teachable

CHAIN = "rain -ENABLES-> breach -ENABLES-> flood -ENABLES-> harvest -ENABLES-> drought"
TEXT = "The kiln cracked because the thermostat stuck. Rain caused a flood."


def links(library, id="d"):
    graph = library.show(id)
    names = {node.id: node.label for node in graph.nodes}
    return sorted((names[e.source], e.relation, names[e.target], e.confidence) for e in graph.edges)


@pytest.fixture
def reviewed(library, cli):
    library.import_graphs(told("d", CHAIN))
    result = cli(
        *("review", "d", "--accept", "rain:breach", "--reject", "breach:flood"),
        *("--resign", "flood:harvest", "--reverse", "harvest:drought"),
        *("--rename", "rain", "heavy rain"),
    )
    assert result.exit_code == 0
    return library


CORRECTED = [
    ("drought", "ENABLES", "harvest", 1),
    ("flood", "BLOCKS", "harvest", 1),
    ("heavy rain", "ENABLES", "breach", 1),
]


def test_each_kind_of_correction_changes_the_answers(reviewed):
    assert links(reviewed) == CORRECTED
    assert reviewed.why("breach")[0].nodes == ["heavy rain", "breach"]
    stored = "MATCH (:Document)-[:HAS_CORRECTION]->(c:Correction) RETURN count(c) AS n"
    assert reviewed.query(stored) == [{"n": 5}]


@pytest.mark.slow
def test_corrections_come_back_through_a_graph_file_and_can_still_be_undone(reviewed, cli):
    exported = cli("export").stdout
    reviewed.delete("d")
    assert node_count(reviewed) == 1
    cli("import", "-", input=exported)
    assert cli("export").stdout == exported
    for row in reviewed.corrections():
        reviewed.undo(row["id"])
    graph = reviewed.show("d")
    assert not graph.corrections and graph.nodes == told("d", CHAIN).nodes
    assert sorted(graph.edges, key=str) == sorted(told("d", CHAIN).edges, key=str)


def test_corrections_outlive_a_model_that_finds_other_links(reviewed):
    graph = told("d", CHAIN)
    graph.nodes, graph.edges = graph.nodes[1:], graph.edges[1:]
    for node in graph.nodes:
        node.id += "2"
    for edge in graph.edges:
        edge.source, edge.target = edge.source + "2", edge.target + "2"
    reviewed.import_graphs(graph)
    assert links(reviewed) == CORRECTED
    assert reviewed.why("breach")[0].quotes == ["rain enables breach."]


def test_corrections_outlive_new_settings_and_an_edited_text(library, extractor):
    library.ingest(Document(id="d", text=TEXT), extractor=extractor)
    for link in Link.all_of(library.show("d")):
        library.correct("d", "accept" if link.cause == "Rain" else "reject", link.id)
    assert links(library) == (expected := [("Rain", "ENABLES", "a flood", 1)])
    assert library.ingest(Document(id="d", text=TEXT), extractor=extractor).unchanged == 1
    for each in Extractor(threshold=1), extractor:
        library.ingest(Document(id="d", text=f"Monday \N{VOLCANO}. {TEXT}"), extractor=each)
        after = links(library)  # The new text may give other names, and further links.
        assert [link[1:] for link in after if link[3] == 1] == [expected[0][1:]]
        assert not any("thermostat" in cause and "kiln" in effect for cause, _, effect, _ in after)
        assert library.why("a flood")[0].quotes == [TEXT.split(". ")[1]]
    library.ingest(Document(id="d", text="Nothing happened."), extractor=extractor)
    assert not links(library) and not any(row["placed"] for row in library.corrections())


def test_a_mistyped_id_makes_no_correction(library, cli):
    library.import_graphs(told("d", CHAIN))
    result = cli("review", "d", "--accept", "rain:breach", "--reject", "x:y")
    assert "no link x:y" in result.stderr and not library.corrections()


@pytest.mark.slow
def test_an_interactive_review_saves_each_answer(library, cli):
    library.import_graphs(told("d", CHAIN))
    result = cli("review", "d", input="c\nheavy rain\na\nr\ns\nv\n")
    assert "rain enables breach." in result.stdout and links(library) == CORRECTED
    assert "reverse harvest" in cli("review", "d", "--undo", "last").stderr


def test_corrected_documents_are_training_data(reviewed, cli):
    reviewed.import_graphs(told("untouched", CHAIN))
    graph = Graph(**json.loads(cli("review", "--export").stdout))
    assert graph.id == "d" and len(graph.edges) == 3 and teachable(graph).edges


@pytest.mark.slow
def test_a_correction_keeps_the_matches_and_the_cluster(library):
    library.import_graphs(floods())
    library.cluster(1)
    library.induce(cluster=1, name="levee")
    library.correct("f1", "reject", "heavy rain:the levee broke")
    schema = library.schema("levee")
    assert sorted(link.support for link in schema.edges) == [2, 3] and len(schema.instances) == 3
    assert library.clusters()[0].size == 3


HEATER = "The store caught fire because the heater overheated."


@pytest.fixture
def judge(library, extractor):
    """Correct the one link of HEATER, and then ingest an edit of it."""

    def run(action, edited):
        library.ingest(Document(id="d", text=HEATER), extractor=extractor)
        library.correct("d", action, library.show("d").edges[0].id)
        return library.ingest(Document(id="d", text=edited), extractor=extractor)

    return run


@pytest.mark.parametrize(
    "spaced", ["heater  overheated", "heater\noverheated", "heater over heated"]
)
def test_spacing_changes_no_correction(library, judge, spaced):
    report = judge("reject", "Report 7. " + HEATER.replace("heater overheated", spaced))
    assert not links(library) and not report.stale_corrections


def test_a_rejection_outlives_a_new_word_but_needs_another_look(library, judge):
    report = judge("reject", HEATER.replace("heater", "heater badly"))
    assert not links(library) and len(report.stale_corrections) == 1


@pytest.mark.parametrize(
    "edited",
    [
        f"Investigators ruled out the theory that {HEATER.lower()}",
        HEATER.replace(".", ", a witness wrongly said."),
    ],
)
def test_nobody_vouches_for_a_sentence_that_has_changed(library, judge, edited):
    report = judge("accept", edited)
    assert all(link[3] < 1 for link in links(library))
    [row] = library.corrections()
    assert row["stale"] and report.stale_corrections == [row["id"]]


def test_a_reversal_outlives_an_edit_without_its_confidence_and_can_be_undone(library, judge):
    judge("reverse", HEATER.replace(".", " on Monday."))
    [(cause, _, effect, confidence)] = links(library)
    assert "fire" in cause and confidence < 1
    library.undo("last", "d")
    assert links(library) == [(effect, "ENABLES", cause, confidence)]
