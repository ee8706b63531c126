"""No shipped query reads the whole database, and a question's work does not grow with it."""

from pathlib import Path

import pytest
from stories import flood, told

from causegraph import Schema
from causegraph.cypher import connection
from causegraph.cypher.recipes import cookbook

pytestmark = pytest.mark.slow

QUERIES = sorted(Path(connection.__file__).parent.glob("queries/*.cypher"))
# Their job is the whole library, so they go through one of its labels.
WHOLE = {
    *("any_document", "clusters", "conflicts", "corrections", "delete_unused_types"),
    *("document_ids", "documents", "filtered_documents", "library", "schema_list"),
    *("stale_vectors", "stats", "write_clusters", "any_content", "delete_orphans"),
    *("files_named", "moved_documents", "filter_counts"),
    *("delete_unused_kinds", "kind_counts", "kind_edits", "nodes_of_no_kind", "stale_kinds"),
    *("stored_kinds", "write_kind_edit", "schema_topics"),
}


def operators(plan):
    yield plan
    for child in plan.get("children", []):
        yield from operators(child)


def others(numbers):
    return [told(f"other{n}", f"violin {n} -ENABLES-> concerto {n}", title=f"{n}") for n in numbers]


def scans(session, cypher):
    plan = session.run(f"EXPLAIN {cypher}").consume().plan
    return [
        f"{each['operatorType'].partition('@')[0]} {each['args']['Details']}"
        for each in operators(plan)
        if "Scan" in each["operatorType"]
    ]


def of_all_nodes(found):
    return [each for each in found if each.startswith("AllNodes") or each.endswith(":Causegraph")]


@pytest.fixture
def session(library):
    library.import_graphs([flood(), *others(range(150))])
    library.query("CALL db.prepareForReplanning()")
    with library.database.create()._session() as session:
        yield session


def test_no_query_scans_all_nodes(session):
    assert len(QUERIES) > 50
    for path in QUERIES:
        found = scans(session, path.read_text())
        assert not (of_all_nodes(found) if path.stem in WHOLE else found), path
    for recipe in cookbook().values():
        assert not of_all_nodes(scans(session, recipe.cypher)), recipe.name


def test_the_profile_of_a_write_and_a_lookup_ignores_other_documents(library, monkeypatch):
    def rain(numbers):
        return [told(f"r{n}", "rain -ENABLES-> the town flooded", title=f"T{n}") for n in numbers]

    def profiled(tx, name, /, **parameters):
        result = tx.run(f"PROFILE {connection.cypher(name)}", parameters)
        rows = result.data()
        hits.append(sum(each.get("dbHits", 0) for each in operators(result.consume().profile)))
        return rows

    def work():
        library.import_graphs(rain([0]))
        assert library.match("T0", min_score=0) and library.delete("T0")

    steps = [{"id": "a", "label": "rain"}, {"id": "b", "label": "the town flooded"}]
    link = {"source": "a", "target": "b", "relation": "ENABLES"}
    library.import_graphs(Schema(id="wet", name="Wet", nodes=steps, edges=[link]))
    totals = []
    for more in range(1, 20), range(20, 200):
        library.import_graphs(rain(more))
        library.match_all(min_score=0)
        library.query("CALL db.prepareForReplanning()")
        hits = []
        with monkeypatch.context() as patch:
            patch.setattr(connection, "_run", profiled)
            work()
        totals.append(sum(hits))
    assert 0 < totals[1] < totals[0] + 100
    assert [link.support for link in library.schema("wet").edges] == [199]
