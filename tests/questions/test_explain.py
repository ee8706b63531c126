import csv
import io
import json

import pytest
from stories import flood, story

from causegraph import Graph
from causegraph.cypher.keys import content_checksum
from causegraph.questions.explaining import explain


def cast(graph, **parts):
    """Each part is a role, its confidence, and whether the authors state it."""
    for node in graph.nodes:
        node.role, node.role_confidence, *stated = parts[node.id.replace(" ", "_")]
        node.stated = bool(stated) or None
    return graph


def outage():
    graph = story(
        "outage",
        ("no alert", "ENABLES", "checkout failed", 0.9),
        ("renewal broke", "ENABLES", "certificate expired", 0.7),
        ("certificate expired", "ENABLES", "checkout failed", 0.7),
        ("cache", "ENABLES", "checkout failed", 0.99, {"modality": "dismissed"}),
        ("old storm", "ENABLES", "checkout failed", 0.95),
        ("restart", "BLOCKS", "checkout failed", 0.9, {"subrelation": "WITHOUT_EFFECT"}),
        ("new certificate", "BLOCKS", "checkout failed", 0.9, {"subrelation": "ENDS"}),
        ("=monitor", "BLOCKS", "certificate expired", 0.8, {"modality": "hypothetical"}),
    )
    graph.nodes[1].patient = "checkout"
    return cast(
        graph,
        no_alert=("cause", 0.9),
        checkout_failed=("outcome", 0.9),
        renewal_broke=("cause", 0.6, "stated"),
        certificate_expired=("step", 0.8),
        cache=("cause", 0.99),
        old_storm=("aside", 0.9),
        restart=("aftermath", 0.5),
        new_certificate=("fix", 0.9),
        **{"=monitor": ("proposal", 0.9)},
    )


def test_the_authors_own_cause_leads_and_a_ruled_out_one_is_no_cause():
    told = explain(graph := outage())
    assert [(each.role, each.name, each.remark) for each in told.findings] == [
        ("outcome", "checkout failed", None),
        ("cause", "renewal broke", None),
        ("cause", "no alert", None),
        ("step", "certificate expired", None),
        ("aftermath", "restart", "failed safeguard"),
        ("fix", "new certificate", None),
        ("proposal", "=monitor", None),
        ("aside", "cache", "ruled out"),
    ]
    root = told.of("cause")[0]
    assert (graph.text[root.start : root.end], root.steps) == ("broke", 2)
    assert "renewal broke enables certificate expired." in root.quotes[0]


def test_a_graph_with_no_roles_is_told_from_its_links():
    told = explain(flood())
    assert [each.name for each in told.of("outcome")] == ["the town flooded"]
    assert [each.name for each in told.of("cause")] == ["heavy rain"]
    assert [each.name for each in told.of("proposal")] == ["a second pump"]


def test_a_graph_with_no_text_or_no_links_can_be_explained():
    nodes = [{"id": name, "kind": "event", "label": name} for name in ("rain", "flood")]
    edges = [{"source": "rain", "target": "flood", "relation": "ENABLES"}]
    told = explain(Graph(id="bare", nodes=nodes, edges=edges))
    assert [(each.name, each.start, each.quotes) for each in told.findings] == [
        ("flood", None, []),
        ("rain", None, []),
    ]
    assert explain(Graph(id="empty", text="Nothing happened.")).findings == []


def test_roles_and_patients_are_stored_and_come_back(library):
    library.import_graphs(outage())
    assert library.show("outage").nodes == outage().nodes
    assert library.query(
        "MATCH (e:Event {stated: true}) RETURN e.name AS name, e.role AS role"
    ) == [{"name": "renewal broke", "role": "cause"}]
    assert list(library.explain("outage")) == [explain(outage())]


def test_a_graph_with_no_roles_keeps_the_checksum_that_it_was_stored_with():
    graph = Graph(id="a", nodes=[{"id": "n", "kind": "event", "label": "rain"}])
    assert (
        content_checksum(graph)
        == "31becb71a2e82837d850d0c38711530e133feeb4b5ac1cedf1b74a39913e1dda"
    )


@pytest.mark.parametrize("hypothetical", [False, True])
def test_why_puts_the_stated_cause_first_asides_last_and_nothing_dismissed(library, hypothetical):
    library.import_graphs(outage())
    chains = library.why("checkout failed", hypothetical=hypothetical)
    firsts = [chain.nodes[0] for chain in chains if chain.sign > 0]
    assert firsts == ["renewal broke", "no alert", "old storm"]
    factors = library.summary("checkout failed", hypothetical=hypothetical).factors
    assert factors and "cache" not in [each.name for each in factors]


def test_the_command_prints_each_part_in_every_format(library, cli):
    library.import_graphs([outage(), flood()])
    table = cli("explain", "outage").stdout
    parts = (
        "Outcome",
        "Causes",
        "(stated)",
        "Steps",
        "Fix",
        "Did not work",
        "Proposals",
        "Ruled out",
    )
    places = [table.index(part) for part in parts]
    assert places == sorted(places)
    rows = json.loads(cli("explain", "outage", "flood", "--format", "json").stdout)
    assert [row["document"] for row in rows if row["role"] == "outcome"] == ["outage", "flood"]
    assert {"document", "role", "name", "start", "end", "quotes"} <= set(rows[0])
    sheet = csv.DictReader(io.StringIO(cli("explain", "outage", "--format", "csv").stdout))
    assert "'=monitor" in [row["name"] for row in sheet]


def test_the_command_says_what_it_needs(library, cli):
    library.import_graphs(outage())
    assert "Give a document's ID, a file, or --text" in cli("explain").stderr
    unknown = cli("explain", "outage", "The pump failed.")
    assert unknown.exit_code and not unknown.stdout and "use --text" in unknown.stderr


def test_show_prints_a_long_chain_at_one_depth_and_every_link_once(library, cli):
    links = [(f"step {n}", "ENABLES", f"step {n + 1}", 0.9) for n in range(12)]
    links += [("step 3", "ENABLES", "side effect", 0.9), ("step 12", "BLOCKS", "step 0", 0.9)]
    library.import_graphs(story("long", *links))
    lines = [line for line in cli("show", "long").stdout.splitlines() if "(0.90)" in line]
    assert len(set(lines)) == len(lines) == len(links)
    assert {len(line) - len(line.lstrip()) for line in lines} == {2}


@pytest.mark.slow
def test_a_file_is_explained_without_being_stored_or_taken_for_a_namesake(library, cli, tmp_path):
    library.import_graphs(story("/elsewhere/pump.txt", ("hail", "ENABLES", "crop loss", 0.9)))
    (path := tmp_path / "pump.txt").write_text("The pump failed because its seal was worn.")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path)
        rows = json.loads(cli("explain", path.name, "--format", "json").stdout)
    assert [(row["role"], path.read_text()[row["start"] : row["end"]]) for row in rows] == [
        ("outcome", "failed"),
        ("cause", "worn"),
    ]
    assert library.stats()["documents"] == 1


@pytest.mark.slow
def test_a_file_is_explained_by_the_named_model_with_no_library(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("CAUSEGRAPH_HOME", str(tmp_path / "none"))
    (path := tmp_path / "pump.txt").write_text("The pump failed because its seal was worn.")
    for options in [], ["--model", "base"]:
        result = cli("explain", path, *options)
        assert "worn" in result.stdout and "library" not in result.stderr
    assert "no file" in cli("explain", "pump", "--model", "base").stderr
