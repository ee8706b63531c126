import json

import pytest
from helpers import EXAMPLES
from stories import floods, node_count, outages, told

from causegraph import Document
from causegraph.errors import InputError, NotFoundError

pytestmark = pytest.mark.slow

LEVEE = """
[levee]
name = "Levee failure"
description = "Heavy rain breaks a levee, and a town is flooded."
links = [
  "neglect -ENABLES-> breach",
  "rain -ENABLES-> breach -ENABLES-> flood -ENABLES-> people were evacuated",
  "sandbags -BLOCKS-> flood",
]
steps.neglect = "inspections were skipped"
steps.breach = ["the levee broke", "a dike gave way"]
steps.flood = ["the town flooded"]
"""
OBITUARY = "The poet Ada Quill died on Monday, aged 91. She wrote nine books and loved gardening."


@pytest.fixture
def levee(library, tmp_path):
    (tmp_path / "mine.toml").write_text(LEVEE)
    assert library.import_graphs([tmp_path, *floods(), *outages()]).schemas == 1
    return library


def support(library, id="levee"):
    schema = library.schema(id)
    return [step.support for step in schema.nodes], [link.support for link in schema.edges]


def test_match_is_useful_after_the_first_ingest(new_library, extractor, cli):
    names = "bank-run.md", "scaffold-fall.txt", "database-disk-outage.txt"
    new_library.ingest([EXAMPLES / name for name in names], extractor=extractor)
    best = [new_library.match(name)[0].id for name in names]
    assert best == ["bank-run", "workplace-fall", "service-outage"]
    result = cli("match", "--text", OBITUARY, "--format", "json")
    assert json.loads(result.stdout) == [] and "No schema fits" in result.stderr
    under = "MATCH (t:EventType)-[:SUBTYPE_OF*]->(:EventType {name: 'Violence'}) RETURN t.name AS n"
    assert {"n": "Attack"} in new_library.query(under)
    new_library.delete_schemas("Bank run")
    assert len(new_library.schemas()) >= 30
    with pytest.raises(NotFoundError, match="causegraph schemas"):
        new_library.schema("bank-run")


def test_a_match_is_stored_once_with_its_roles(levee):
    for _ in range(2):
        [found] = levee.match("f1")
    assert [str(link) for link in found.agree] == [
        "rain -ENABLES-> the levee broke",
        "the levee broke -ENABLES-> the town flooded",
    ]
    assert levee.query(
        """MATCH (:InstanceGraph {id: 'f1'})-[m:MATCHES]->(:SchemaGraph)-[:HAS_NODE]->(s:SchemaNode)
           MATCH (:Event {name: 'heavy rain'})-[:INSTANCE_OF]->(s) RETURN m.score, s.name"""
    ) == [{"m.score": found.score, "s.name": "rain"}]


def test_nothing_is_stored_for_a_misfit_or_for_outside_text(levee):
    assert levee.match("o1") == []
    text = "Heavy rain broke the levee, so the town was flooded."
    assert levee.match(Document(id="f1", text=text))[0].id == "levee"
    assert not levee.query("MATCH ()-[r:MATCHES|INSTANCE_OF]->() RETURN r")


def test_support_follows_matching_replacing_and_deleting(levee):
    assert sum(map(bool, levee.match_all().values())) == 3
    assert support(levee) == ([0, 3, 3, 3, 0, 0], [0, 3, 3, 0, 0])
    levee.delete("f1")
    levee.import_graphs(told("f2", "a joke -ENABLES-> laughter"))
    assert support(levee) == ([0, 1, 1, 1, 0, 0], [0, 1, 1, 0, 0])
    assert levee.match("f3", min_score=2) == []
    assert not any(support(levee)[0]) and not levee.schema("levee").instances


def test_predict_names_the_unreported_steps_with_their_support(levee):
    levee.import_graphs(
        told(
            "f4",
            "rain -ENABLES-> the levee broke -ENABLES-> the town flooded -ENABLES-> evacuations",
        )
    )
    levee.match_all()
    assert [(p.kind, p.step, p.support, p.documents) for p in levee.predict("f1")] == [
        ("cause", "inspections were skipped", 0, 4),
        ("next", "people were evacuated", 1, 4),
        ("blocker", "sandbags", 0, 4),
    ]


def test_an_induced_schema_has_support_and_leads_back_to_the_quotes(library, cli):
    empty = node_count(library)
    library.import_graphs([*floods(), *outages()])
    schema = library.induce(["f1", "f2", "f3", "o1"], name="River flood")
    assert support(library, schema.id) == ([3, 3, 3], [3, 3])
    quotes = [each.quotes for link in library.schema_evidence("river-flood") for each in link]
    assert len(quotes) == 6 and ["torrential rain enables a levee broke."] in quotes
    assert "enables" in cli("schemas", "show", "river-flood", "--quotes").stdout
    library.match_all(min_score=2)
    library.delete("f3")
    assert support(library, schema.id) == ([2, 2, 2], [2, 2])
    with pytest.raises(InputError, match="more alike"):
        library.induce(["f1", "o1"])
    library.delete(["f1", "f2", "o1", "o2"])
    library.delete_schemas(schema.id)
    assert node_count(library) == empty


def test_induce_does_not_replace_a_written_schema(levee):
    with pytest.raises(InputError, match="`name`"):
        levee.induce(["f1", "f2"], name="Levee")


def test_schemas_and_matches_come_back_through_a_graph_file(levee, cli):
    levee.induce(["o1", "o2"], name="disks")
    levee.match_all()
    exported = cli("export").stdout
    levee.query("MATCH (n) WHERE NOT n:CausegraphLibrary DETACH DELETE n", write=True)
    assert cli("import", "-", input=exported).exit_code == 0
    for before, after in zip(exported.splitlines(), cli("export").stdout.splitlines(), strict=True):
        before, after = json.loads(before), json.loads(after)
        assert after.pop("text_embedding", 0) == pytest.approx(before.pop("text_embedding", 0))
        assert after == before
    assert support(levee, "disks") == ([2, 2, 2], [2])


def test_a_graph_is_shown_as_its_schema_at_any_level(library, cli):
    graph = told("raid", "a raid -ENABLES-> panic")
    graph.nodes[0].type = "Attack"
    library.import_graphs(graph)
    assert "Attack -ENABLES-> panic" in cli("show", "raid", "--schema").stdout
    assert "Violence -ENABLES-> panic" in cli("show", "raid", "--level", "2").stdout


def test_a_changed_document_keeps_its_match_or_is_told_of(levee, cli):
    levee.match_all()
    longer = (
        "heavy rain -ENABLES-> the levee broke -ENABLES-> the town flooded -ENABLES-> evacuations"
    )
    levee.import_graphs(told("f1", longer))
    assert support(levee) == ([0, 3, 3, 3, 1, 0], [0, 3, 3, 1, 0])
    result = cli("import", "-", "--replace", input=told("f1", "a joke -ENABLES-> mirth").to_json())
    assert "f1 has changed, and no longer fits levee" in result.stderr


def test_an_edited_schema_keeps_its_documents_and_an_induced_one_is_not_replaced(levee, tmp_path):
    levee.match_all()
    (tmp_path / "mine.toml").write_text(LEVEE.replace('  "sandbags -BLOCKS-> flood",\n', ""))
    levee.import_graphs(tmp_path)
    assert support(levee) == ([0, 3, 3, 3, 0], [0, 3, 3, 0])
    levee.induce(["o1", "o2"], name="disks")
    (tmp_path / "mine.toml").write_text(LEVEE.replace("[levee]", "[disks]"))
    assert "`replace`" in levee.import_graphs(tmp_path).failures[0]
    assert levee.schema("disks").source == "induced"


@pytest.mark.parametrize("in_browser", [False, True])
def test_support_follows_deletions_that_were_made_in_cypher(levee, in_browser):
    levee.match_all()
    for query in (
        "MATCH (e:Event {name: 'heavy rain'}) DETACH DELETE e",
        "MATCH (d:Document {id: 'f2'}) DETACH DELETE d",
    ):
        if in_browser:
            levee.database.create().query(query, {}, True, 10)
        else:
            levee.query(query, write=True)
    assert support(levee) == ([0, 2, 1, 2, 0, 0], [0, 1, 2, 0, 0])
    assert levee.import_graphs(floods()[1]).added == 1
