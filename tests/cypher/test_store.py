import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from stories import flood, node_count, story

from causegraph import Document, Extractor, Graph, Library, Node
from causegraph.cypher import store
from causegraph.errors import DatabaseError, FormatError, NotFoundError
from causegraph.ingest.writing import GraphWriter
from causegraph.models.embedding.graphs import GraphEmbedder

KILN = "The kiln cracked because the thermostat stuck."
TANK = "The tank overflowed because the valve jammed."


def test_a_graph_is_stored_under_the_documented_names(library):
    graph = flood()
    graph.nodes[1].type = "Damaging"
    library.import_graphs(graph)
    rows = library.query(
        """MATCH (d:Document)-[:HAS_GRAPH]->(g:InstanceGraph)-[:HAS_NODE]->(a:Event:CausalNode)
           MATCH (a)-[r:ENABLES]->(b:Event)-[:HAS_TYPE]->(t:EventType)-[:SUBTYPE_OF]->(:EventType)
           RETURN d.id, a.name, b.name, t.name, r.evidence, r.confidence, r.modality,
                  size(a.embedding), size(g.embedding)"""
    )
    quote = ["heavy rain enables the levee broke."]
    assert [list(row.values()) for row in rows] == [
        ["flood", "heavy rain", "the levee broke", "Damaging", quote, 0.9, "asserted", 384, 384]
    ]
    assert not library.query("MATCH (n) WHERE NOT n:Causegraph OR n.uid IS NULL RETURN n")


def test_export_gives_back_what_was_imported(library, extractor):
    [extracted] = extractor([Document(id="kiln", text=f"Troops attacked the port. {KILN}")])
    assert any(node.trigger_only for node in extracted.nodes)
    bare = Graph(id="x" * 20_000, nodes=[Node(id="a", kind="participant", label="`$x` '\"\0")])
    rich = Graph(**dict(flood()) | {"metadata": {"a": [1, None]}, "corrections": [{"b": 1}]})
    assert rich.metadata == {"a": [1, None], "other_corrections": [{"b": 1}]}
    library.import_graphs([rich, extracted, bare])
    assert [g.model_dump() for g in library.export()] == [
        g.model_dump() for g in (rich, extracted, bare)
    ]


def test_unchanged_documents_are_skipped_before_any_model_loads(library, extractor, tmp_path):
    (tmp_path / "a.txt").write_text(KILN)
    assert library.ingest(tmp_path, extractor=extractor).added == 1
    fresh = Extractor()
    assert library.ingest(tmp_path, extractor=fresh).unchanged == 1
    assert "networks" not in vars(fresh)
    assert library.ingest(tmp_path, extractor=Extractor(threshold=0.3)).replaced == 1


def test_a_changed_document_is_replaced_and_delete_leaves_nothing(library, extractor, tmp_path):
    empty, path = node_count(library), tmp_path / "a.txt"
    for text in (KILN, TANK):
        path.write_text(text)
        report = library.ingest(path, extractor=extractor)
    names = " ".join(row["n.name"] for row in library.query("MATCH (n:CausalNode) RETURN n.name"))
    assert (report.replaced, "valve" in names, "kiln" in names) == (1, True, False)
    assert library.delete("a.txt") == [str(path.resolve())]
    assert node_count(library) == empty


def test_deleting_one_document_spares_the_types_of_another(library):
    graphs = [story(id, ("a", "ENABLES", "b", 1)) for id in "12"]
    for graph in graphs:
        graph.nodes[0].type = "Damaging"
    library.import_graphs(graphs)
    types = library.stats()["event_types"]
    with pytest.raises(NotFoundError, match="causegraph list"):
        library.delete(["2", "3"])
    library.delete("1")
    assert ([row["id"] for row in library.list()], library.stats()["event_types"]) == (["2"], types)


def test_node_ids_outlive_a_rewrite(library):
    ids = "MATCH (n:CausalNode) RETURN n.name, n.id ORDER BY n.name"
    library.import_graphs(graph := flood())
    before = library.query(ids)
    graph.nodes.reverse()
    assert library.import_graphs(graph).replaced == 1
    assert library.query(ids) == before


def test_an_id_that_another_source_holds_is_refused(library, extractor, tmp_path):
    first, second = tmp_path / "first.jsonl", tmp_path / "second.jsonl"
    for path, text in ((first, KILN), (second, TANK)):
        path.write_text(json.dumps({"id": 1, "text": text}))
    assert "already used" in library.ingest([first, second], extractor=extractor).failures[0]
    assert "`replace`" in library.ingest(second, extractor=extractor).failures[0]
    assert library.ingest(second, extractor=extractor, id_prefix="b-").added == 1
    assert [graph.text for graph in library.export()] == [KILN, TANK]
    assert library.ingest(second, extractor=extractor, replace=True).replaced == 1
    assert library.show("1").text == TANK


def test_a_write_that_fails_halfway_keeps_the_old_graph(library, monkeypatch):
    library.import_graphs(flood())
    whole = store.stored_link_rows

    def unstorable(entry):
        return [row | {"properties": {"evidence": [{"not": "storable"}]}} for row in whole(entry)]

    monkeypatch.setattr(store, "stored_link_rows", unstorable)
    with pytest.raises(DatabaseError):
        library.import_graphs(story("flood", ("a", "ENABLES", "b", 1)))
    assert library.show("flood") == flood()


def test_finished_batches_are_committed_while_the_stream_goes_on(library):
    seen = []

    def stream():
        for number in range(3):
            patience = time.monotonic() + 30
            while library.stats()["documents"] < number and time.monotonic() < patience:
                time.sleep(0.02)
            seen.append(library.stats()["documents"])
            yield Graph(id=str(number), text="x" * 30_000)

    library.import_graphs(stream())
    assert seen == [0, 1, 2]


@pytest.mark.slow
def test_writers_at_once_end_as_one_would(library):
    graphs = [story(str(number), ("a", "ENABLES", "b", 1)) for number in range(20)]

    def write(_):
        with Library() as own:
            return own.import_graphs(graphs)

    with ThreadPoolExecutor(3) as pool:
        assert sum(report.added for report in pool.map(write, range(3))) == 20
    assert list(library.stats().values())[:4] == [20, 40, 0, 20]


def test_other_peoples_nodes_are_never_touched_or_counted(library):
    library.query(
        """CREATE (:Document {id: 'flood'})-[:HAS_GRAPH]->(:InstanceGraph)-[:HAS_NODE]->
           (:Event:CausalNode {name: 'the town flooded'})<-[:ENABLES]-(:Event {name: 'theirs'}),
           (:EventType {name: 'Damaging'}), (:Library {id: 'library'})""",
        write=True,
    )
    theirs = "MATCH (n) WHERE NOT n:Causegraph RETURN n, COUNT { (n)--() } ORDER BY elementId(n)"
    before = library.query(theirs)
    assert not any(library.stats().values()) and not library.list()
    library.import_graphs(flood())
    assert all("theirs" not in chain.nodes for chain in library.why("the town flooded"))
    library.delete("flood")
    assert library.query(theirs) == before


@pytest.mark.parametrize("change", [{"format": 99}, {"node_vector_model": "another"}])
def test_a_library_of_another_release_is_refused_untouched(library, change):
    [row] = library.query("MATCH (l:CausegraphLibrary) RETURN l")
    set_library = "MATCH (l:CausegraphLibrary) SET l += $change"
    library.query(set_library, {"change": change}, write=True)
    try:
        before = library.query("MATCH (l) RETURN l")
        with pytest.raises(FormatError, match=r"99|another"):
            Library().import_graphs(flood())
        assert library.query("MATCH (l) RETURN l") == before
    finally:
        library.query(set_library, {"change": row["l"]}, write=True)


@pytest.mark.slow
def test_an_interrupted_migration_is_finished(library):
    library.query("DROP INDEX causegraph_node_words", write=True)
    library.query("MATCH (l:CausegraphLibrary) DELETE l", write=True)
    with Library() as reopened:
        reopened.import_graphs(flood())
        assert reopened.why("the town flooded")


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text(" .\r\n\t\x1bé\N{VOLCANO}\u0301a", max_size=8), min_size=3, max_size=3))
def test_every_stored_quote_is_exactly_its_span_of_the_stored_text(library, extractor, noise):
    text = "{} {kiln} {} {tank} {}".format(*noise, kiln=KILN, tank=TANK)
    library.ingest(Document(id="d", text=text), extractor=extractor)
    rows = library.query(
        """MATCH (d:Document)-[:HAS_GRAPH]->()-[:HAS_NODE]->()-[r:ENABLES|BLOCKS]->()
           RETURN d.text AS text, r.evidence AS quotes, [at IN range(0, size(r.evidence) - 1) |
             substring(left(d.text, r.evidence_ends[at]), r.evidence_starts[at])] AS spans"""
    )
    assert rows and all(row["text"] == text and [] != row["quotes"] == row["spans"] for row in rows)


@pytest.mark.slow
def test_a_library_that_missed_part_of_migration_2_is_mended(library):
    library.import_graphs(flood())
    for change in (
        "DROP INDEX causegraph_title",
        "MATCH (d:Document) REMOVE d.title_key, d.file_key",
        "MATCH (l:CausegraphLibrary) SET l.format = 2",
    ):
        library.query(change, write=True)
    with Library() as reopened:
        assert reopened.show("Spring flood").id == "flood"
        assert reopened.query("SHOW INDEXES YIELD name WHERE name = 'causegraph_title'")


def test_a_batch_is_committed_while_the_next_is_embedded(library, monkeypatch):
    embed, write = GraphEmbedder.__call__, GraphWriter.write
    second_is_embedded, overlapped = threading.Event(), []

    def watched(embedder, graphs, *events):
        if [graph.id for graph in graphs] == ["1"]:
            second_is_embedded.set()
        return embed(embedder, graphs, *events)

    def waiting(*arguments):
        overlapped.append(second_is_embedded.wait(20))
        return write(*arguments)

    monkeypatch.setattr(GraphEmbedder, "__call__", watched)
    monkeypatch.setattr(GraphWriter, "write", waiting)
    long = [Graph(id=n, text="Rain. " * 5000) for n in range(2)]
    assert library.import_graphs(long).added == 2 and overlapped == [True, True]


@pytest.mark.slow
def test_concepts_that_an_old_stemmer_joined_are_parted_by_the_upgrade(library):
    library.import_graphs(
        [story(w, ("rust", "ENABLES", f"{w} failed", 1)) for w in ("plan", "plane")]
    )
    library.query(
        """MATCH (n {name: 'plane failed'})-[:REFERS_TO]->(own), (c:Concept {name: 'plan failed'})
           DETACH DELETE own CREATE (n)-[:REFERS_TO {name: n.name}]->(c)
           WITH 1 AS done MATCH (l:CausegraphLibrary) SET l.format = 2""",
        write=True,
    )
    names = "MATCH (c:Concept) RETURN c.name AS name, COUNT { (c)<--() } AS nodes ORDER BY name"
    with Library() as upgraded:
        found = [tuple(row.values()) for row in upgraded.query(names)]
    assert found == [("plan failed", 1), ("plane failed", 1), ("rust", 2)]
