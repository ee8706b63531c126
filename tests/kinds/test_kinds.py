"""The kinds that a library stores, and the user's edits of them."""

import json

import pytest
from stories import accident, accidents, node_count

from causegraph.errors import InputError, NotFoundError
from causegraph.kinds import keeping

STORED = """MATCH (d:Document)-[:HAS_GRAPH]->()-[:HAS_NODE*0..1]->(n)-[r:OF_KIND|TELLS_OF]->(k:Kind)
            RETURN d.id AS document, n.name AS name, k.id AS kind, k.name AS called,
              r.score AS score, [(k)-[:SUBKIND_OF]->(p) | p.id] AS parent
            ORDER BY document, name, kind, score"""
CASES = """MATCH (:Kind {id: $id})<-[:SUBKIND_OF*0..]-()<-[:OF_KIND|TELLS_OF {happened: true}]-()
             <-[:HAS_NODE*0..1]-()<-[:HAS_GRAPH]-(d) RETURN DISTINCT d.id AS id"""


def choirs():
    return [
        accident(
            f"choir{n}", f"[The {who} hummed the anthem]{{cause}}, so [we were late]{{outcome}}."
        )
        for n, who in enumerate(["tenor", "baritone", "soprano"])
    ]


def members(library, kind):
    """The command and Cypher must agree."""
    listed = {case.id for case in library.cases(kind).cases}
    assert listed == {row["id"] for row in library.query(CASES, {"id": library.kinds.get(kind).id})}
    return listed


def test_kinds_ignore_the_order_of_ingestion_and_go_with_their_documents(library):
    empty, results, graphs = node_count(library), [], [*accidents(), *choirs()]
    for batches in [graphs], [[graph] for graph in graphs[::-1]]:
        for batch in batches:
            library.import_graphs(batch)
        results.append(library.query(STORED))
        library.delete([graph.id for graph in graphs])
        assert node_count(library) == empty
    assert results[0] == results[1] and len(results[0]) > 20


def test_what_fits_no_kind_is_discovered_and_named_by_what_it_shares(library):
    library.import_graphs(choirs())
    [found] = [row for row in library.kinds.list() if row["source"] == "discovered"]
    assert (found["name"], found["documents"]) == ("hummed anthem", 3)
    assert library.summary().factors[0].kind == found["id"]
    library.delete("choir0")
    assert not library.query("MATCH (k:Kind {source: 'discovered'}) RETURN k")


def test_an_older_library_gets_its_kinds_by_a_resumable_upgrade(library, monkeypatch):
    library.import_graphs(accidents())
    wanted = library.query(STORED)
    library.query(
        """MATCH (g:InstanceGraph) REMOVE g.event_embedding, g.event_model, g.kind_scheme
           WITH count(g) AS graphs MATCH (k:Kind) DETACH DELETE k""",
        write=True,
    )
    model, read = library._writer.kinds.model, []
    events = model.events

    def interrupted(graphs):
        read.append(len(graphs))
        if len(read) == 2:
            raise KeyboardInterrupt
        return events(graphs)

    monkeypatch.setattr(keeping, "_BATCH", 4)
    monkeypatch.setattr(model, "events", interrupted)
    with pytest.raises(KeyboardInterrupt):
        library.cases("falls")
    assert library.query(STORED) == wanted and sum(read) == len(accidents()) + 4


def test_a_rename_and_a_merge_last_and_can_be_undone(library, cli):
    library.import_graphs(accidents())
    before = library.query(STORED)
    assert "Saved" in cli("kinds", "rename", "no fall protection", "unclipped").stderr
    cli("kinds", "merge", "no-lockout", "unclipped")
    library.import_graphs(accident("new", "[He had no harness on]{cause} and [fell]{outcome}."))
    assert members(library, "unclipped") == {"scaffold", "beam", "panel", "new"}
    assert "unclipped" in [factor.name for factor in library.summary(top=50).factors]
    with pytest.raises(NotFoundError, match="no kind no-lockout"):
        library.kinds.get("no-lockout")

    rename, _ = json.loads(cli("kinds", "edits", "--format", "json").stdout)
    assert "Undo it first" in cli("kinds", "undo", rename["id"]).stderr
    assert "merge" in cli("kinds", "undo").stderr and library.kinds.undo(rename["id"])
    library.delete("new")
    assert library.query(STORED) == before


def test_a_broad_kind_can_be_merged_into_one_under_it(library):
    library.import_graphs(accidents())
    falls = members(library, "fall")
    library.kinds.merge("fall", "fall-height")
    assert members(library, "fall-height") == falls
    assert library.kinds.get("fall-level").parent == "fall-height"


def test_a_move_takes_like_cases_with_it_and_outlasts_a_new_graph(library):
    library.import_graphs(accidents())
    library.kinds.move("beam", "n1", "rule-broken")
    later = accident("later", "[She was not wearing a harness]{cause}, and [fell]{outcome}.")
    library.import_graphs([later, *(g.model_copy(update={"title": "New"}) for g in accidents())])
    assert members(library, "rule-broken") >= {"beam", "later"}
    assert "panel" not in members(library, "rule-broken")
    assert not members(library, "no-fall-protection") & {"beam", "later"}
    library.delete("beam")
    assert not library.kinds.edits() and "later" in members(library, "no-fall-protection")
    with pytest.raises(NotFoundError, match="no node n9"):
        library.kinds.move("later", "n9", "rule-broken")


def test_kinds_are_exported_edited_and_imported(library, cli, tmp_path):
    library.import_graphs([*accidents(), *choirs()])
    (path := tmp_path / "kinds.toml").write_text(text := cli("kinds", "export").stdout, "utf-8")
    assert "already" in cli("kinds", "import", path).stderr
    ours = '[trucks]\nname = "forklift rollovers"\nparent = "overturn"\n'
    path.write_text(text.replace('"electric shock"', '"zapped"') + ours, "utf-8")
    assert "import 2 " in cli("kinds", "import", path).stderr
    assert members(library, "trucks") == {"forklift"}
    assert members(library, "zapped") == {"line", "panel"}
    assert "forklift" in cli("kinds", "show", "trucks").stdout and "zapped" in cli("kinds").stdout
    with pytest.raises(InputError, match="merge"):
        library.kinds.rename("trucks", "Zapped")


def test_a_discovered_kind_that_was_edited_is_kept(library):
    library.import_graphs(choirs())
    library.kinds.rename("hummed anthem", "humming")
    library.delete("choir0")
    assert members(library, "humming") == {"choir1", "choir2"}
