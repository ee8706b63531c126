import json

import pytest
from stories import site_stories, site_story, told, with_roles

from causegraph import Document, Filter
from causegraph.errors import InputError

COUNTS = """MATCH (:SchemaGraph {id: $id})-[:HAS_NODE]->(step)<-[:INSTANCE_OF]-()<-[:HAS_NODE]-(g)
            RETURN step.key AS step, count(DISTINCT g) AS documents"""
NEW_FALL = site_story("new", "the roofer fell 30 feet", "he slipped")


@pytest.fixture
def site(library):
    library.import_graphs(site_stories())
    return library


def steps(schema):
    return {step.id: (step.role, step.support) for step in schema.nodes}


def test_a_schema_is_a_bow_tie_of_kinds_with_one_count_everywhere(site):
    schema = site.induce(about="a worker fell")
    assert steps(schema).items() >= {
        ("no-fall-protection", ("cause", 4)),
        ("slip", ("cause", 4)),
        ("ladder", ("cause", 2)),
        ("fall", ("outcome", 6)),
        ("injury", ("aftermath", 6)),
    }
    links = {(link.source, link.target): (link.support, link.share) for link in schema.edges}
    assert links["no-fall-protection", "fall"] == links["slip", "fall"] == (4, 0.667)
    counted = {row["step"]: row["documents"] for row in site.query(COUNTS, {"id": schema.id})}
    assert counted == {step.id: step.support for step in schema.nodes}
    quotes = site.schema_quotes(schema.id)
    assert list(map(len, quotes.steps)) == [step.support for step in schema.nodes]
    assert list(map(len, quotes.links)) == [link.support for link in schema.edges]
    assert "ladder" in quotes.steps[list(steps(schema)).index("ladder")][0].quote


def test_ids_and_filters_choose_the_documents(site):
    assert site.induce(["shock-1", "shock-2"]).name == "electric shock"
    recent = site.induce(only=Filter(since="2024"))
    assert sorted(each.document for each in recent.instances) == ["fall-4", "fall-5", "fall-6"]
    with pytest.raises(InputError, match="No document is left"):
        site.induce(["shock-1"], about="a worker fell")


def test_sharing_a_hospital_visit_is_no_fit(site):
    site.induce(about="a worker fell", name="falls")
    assert [found.id for found in site.match(NEW_FALL)] == ["falls"]
    [other] = site.match("shock-1", min_score=0)
    assert other.score < 0.1
    assert {pair.role_id for pair in other.alignment} <= {"injury", "emergency"}


def test_the_library_s_own_set_replaces_the_last_and_no_other(site, cli):
    site.induce(["fall-1", "fall-2"], name="mine")
    result = cli("induce")
    assert (
        "1 of 10 documents fit none" in result.stderr and "no fall protection (4)" in result.stdout
    )
    counts = {row["id"]: row["documents"] for row in site.schemas()}
    assert (counts["fall"], counts["shock"]) == (6, 3)
    site.match_all()
    assert {row["id"]: row["documents"] for row in site.schemas()} == counts
    data = json.loads(site.report().partition('application/json">')[2].partition("</script>")[0])
    shown = {s["name"]: data["library"]["lists"][s["cases"]] for s in data["library"]["schemas"]}
    assert len(shown["a person fell"]) == 6
    site.delete(["shock-1", "shock-2"])
    assert site.induce_all().unmatched == ["concert", "shock-3"]
    ids = {row["id"] for row in site.schemas()}
    assert "mine" in ids and "shock" not in ids


def test_stories_with_one_outcome_are_families_by_their_causes(library):
    causes = {"the TLS certificate expired": "certificate", "the disk filled up": "disk"}
    down = "the site was down"
    library.import_graphs(
        with_roles(told(f"{name}-{n}", f"{cause} -ENABLES-> {down}"), down)
        for cause, name in causes.items()
        for n in range(3)
    )
    found = {schema.id: len(schema.instances) for schema in library.induce_all().schemas}
    assert found == {"outage": 6, "outage-certificate": 3, "outage-disk-full": 3}
    assert {each.id for each in library.match("disk-0")} == {"outage", "outage-disk-full"}


def test_predict_goes_by_what_the_story_tells(site):
    site.induce(about="a worker fell")
    slipped = {step.step: step for step in site.predict(NEW_FALL)}
    on_a_ladder = site.predict(site_story("new", "he fell 9 feet from a ladder"))
    assert on_a_ladder[0].kind == "cause"
    chances = {step.step: step.probability for step in on_a_ladder}
    assert chances["part broke"] > 0.4 > slipped["part broke"].probability
    assert slipped["no fall protection"].omission and "slip" not in slipped


@pytest.mark.slow
def test_a_story_that_stops_before_its_outcome_is_led_on_to_it(new_library):
    text = "A tiler was working by an open floor hatch and had no harness on. He took a step back."
    found = new_library.predict(Document(id="tiler", text=text))
    assert ("next", "the worker falls") in [(each.kind, each.step) for each in found]


def test_an_induced_schema_is_exported_edited_and_imported(site, cli, tmp_path):
    induced = site.induce(about="a worker fell", name="falls")
    text = cli("schemas", "export", "falls", "--format", "toml").stdout
    (file := tmp_path / "falls.toml").write_text(text.replace('"no fall protection"', '"untied"'))
    assert cli("import", str(file), "--replace").exit_code == 0
    edited = site.schema("falls")
    assert steps(edited) == steps(induced) and "untied" in [step.label for step in edited.nodes]
    [record] = json.loads(cli("schemas", "show", "falls", "--quotes", "--format", "json").stdout)
    assert all(
        len(part["evidence"]) == part["support"] for part in record["nodes"] + record["edges"]
    )


def test_similar_says_what_two_stories_share(site):
    found = {each.id: each.shared for each in site.similar("fall-1")}
    assert found["fall-3"].startswith('Both tell of "fall from a height".')
    assert '"no fall protection"' in found["fall-3"] and "fall" not in found["shock-1"]
    assert found["concert"] == "They have no kind of event in common."


@pytest.mark.slow
def test_starters_that_were_stored_without_roles_match_as_well(new_library):
    new_library.import_graphs(site_stories()[0])
    wanted = new_library.match("fall-1", min_score=0, top=99)
    new_library.query("MATCH (s:SchemaNode) REMOVE s.role, s.kinds, s.required", write=True)
    assert new_library.match("fall-1", min_score=0, top=99) == wanted
    assert wanted[0].id == "workplace-fall" and wanted[0].score > 0.5
