"""Added links and nodes, merges, splits and roles, in a library and on the command line."""

import json

import pytest
import torch
from outage import SENTENCES, TEXT, outage, reread
from transformers import AutoTokenizer

from causegraph import Graph
from causegraph.models.text.passage import Segmenter
from causegraph.records.graph_parts import ROLES
from causegraph.training.extractor import teachable
from causegraph.training.targets import Targets

WATCHING = "Nobody was watching the dashboard"
MENDING = (
    *("--split", "outage", "--merge", "down", "outage", "--add", "job:expiry"),
    *("--add-node", WATCHING, "--role", "r2", "cause", "--add-node", "lasted an hour"),
)


@pytest.fixture
def stored(library):
    library.import_graphs(outage())
    return library


def test_corrections_are_made_in_the_order_typed_and_change_the_answers(stored, cli):
    result = cli("review", "d", *MENDING, "--format", "json")
    assert {row["id"] for row in json.loads(result.stdout)} == {"r1", "r2", "r3"}
    assert 'job ("renewal job had been failing") is now cause' in result.stderr
    [chain] = stored.chains("renewal job had been failing", "orders were lost")
    assert chain.nodes[1:3] == ["the certificate expired", "checkout went down"]
    assert chain.quotes == SENTENCES[:3]
    vouched = (
        "MATCH (a)-[r:ENABLES {salient: true}]->() WHERE 'review' IN r.extractors RETURN a.key"
    )
    assert stored.query(vouched) == [{"a.key": "job"}]
    assert "r2" in [each.id for each in next(stored.explain("d")).of("cause")]
    assert "r3" in cli("review", "d", "--nodes").stdout


def test_they_come_back_through_a_file_and_a_new_model_and_can_be_undone(stored, cli):
    cli("review", "d", *MENDING)
    exported = cli("export").stdout
    stored.delete("d")
    cli("import", "-", input=exported)
    assert cli("export").stdout == exported
    stored.import_graphs(reread())
    assert WATCHING in [node.label for node in stored.show("d").nodes]
    for row in stored.corrections():
        stored.undo(row["id"])
    assert (stored.show("d").nodes, stored.show("d").edges) == (reread().nodes, reread().edges)


def test_an_added_node_is_counted_by_its_kind_and_an_aside_is_not(library):
    graph = outage(f"{TEXT} The basement flooded.")
    library.import_graphs(graph)
    [id] = library.correct("d", "add-node", "The basement flooded").nodes
    kinds = "MATCH (:Event {key: $id})-[:OF_KIND]->(k) RETURN k.id AS kind"
    assert {"kind": "flood"} in library.query(kinds, {"id": id})

    def is_counted():
        return "basement flooded" in library.summary().model_dump_json()

    library.correct("d", "role", id, "cause")
    assert is_counted()
    library.correct("d", "role", id, "aside")
    assert not is_counted()


def test_the_same_correction_twice_is_one_and_a_bad_one_stops_them_all(stored, cli):
    options = "--add", "fix:down", "--blocks", "--add-node", WATCHING, "--role", "job", "cause"
    cli("review", "d", *options)
    assert cli("review", "d", *options).stderr.count("Already saved") == 3
    result = cli("review", "d", "--split", "outage", "--add-node", "the certificate")
    assert result.exit_code == 1 and "--occurrence" in result.stderr
    assert "Give --add" in cli("review", "d", "--blocks").stderr
    assert len(stored.corrections()) == 3


def test_an_undo_says_which_node_a_later_correction_keeps(stored, cli):
    node, link = stored.correct_all("d", [("add-node", WATCHING), ("add", "r1:down")])
    assert f"stays until you undo {link.id}" in cli("review", "--undo", node.id).stderr
    cli("review", "d", "--undo", "last")
    assert stored.show("d").nodes == outage().nodes


def test_mentions_are_numbered_and_stay_text(library, cli):
    library.import_graphs(outage(TEXT.replace("An expiry", "[red]\x1b[2J An expiry")))
    rows = json.loads(cli("review", "d", "--mentions", "outage", "--format", "json").stdout)
    assert [(row["mention"], row["links"]) for row in rows] == [
        ("outage@1", "outage:lost"),
        ("outage@2", "disk:outage"),
    ]
    listed = cli("review", "d", "--nodes").stdout
    assert "[red]" in listed and "\x1b" not in listed


def test_a_dialogue_starts_at_the_main_chain_and_outlives_a_slip(stored, cli):
    stored.correct("d", "role", "job", "cause")
    result = cli("review", "d", input="l\njob:nope\nl\njob:expiry\nr\nu\na\nq\n")
    assert "renewal job had been failing [job]" in result.stdout
    assert "Link expiry:down, 1 of 3, on the main chain" in result.stdout
    assert "no node nope" in result.stderr
    assert [each.action for each in stored.show("d").corrections] == ["role", "add", "accept"]


def test_the_export_teaches_added_nodes_roles_and_merges(stored, cli, tiny_base):
    cli("review", "d", *MENDING)
    graph = teachable(Graph(**json.loads(cli("review", "--export").stdout)))
    passage = Segmenter(AutoTokenizer.from_pretrained(tiny_base))(graph.text)
    targets = Targets([(passage.windows()[0], graph)], torch.device("cpu"))
    words = [passage.word(at) for at in range(len(passage.words))]
    owner = dict(reversed([*zip(words, targets.owner[0].tolist(), strict=True)]))
    assert owner["lasted"] and owner["down"] == owner["outage"] != owner["May"]
    assert targets.role[0, words.index("watching")] == ROLES.index("cause")
    assert targets.nearest[0, words.index("failing"), words.index("expired")]
