"""What each correction does to a graph, with no database."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from outage import SENTENCES, TEXT, outage, reread
from stories import told

from causegraph import CausegraphError, Edge, Graph, Mention, Node
from causegraph.questions.explaining import explain
from causegraph.records.corrections import Request
from causegraph.review.corrections import make_correction
from causegraph.review.main_chain import agenda, loose_causes
from causegraph.review.replay import corrected, is_placed, is_stale, undone

WATCHING = "Nobody was watching the dashboard"
MENDING = [
    ("add", "job:expiry"),
    ("split", "outage"),
    ("merge", "down", "outage"),
    ("add-node", WATCHING),
    ("add", "r2:down"),
    ("rename", "down", "the shop was down"),
    ("role", "r2", "cause"),
    ("add", "expiry:down"),
]


def after(graph, *requests):
    for each in requests:
        graph = corrected(graph, [make_correction(graph, Request(*each))])
    return graph


def node(graph, id):
    return next(each for each in graph.nodes if each.id == id)


def link(graph, id):
    return next(each for each in graph.edges if each.id == id)


def named_links(graph):
    names = {each.id: each.label for each in graph.nodes}
    return {(names[edge.source], names[edge.target]) for edge in graph.edges}


def told_as(graph, role):
    return [each.id for each in explain(graph).of(role)]


def test_an_added_link_quotes_both_ends_and_brings_an_aside_into_the_main_chain():
    graph = after(outage(), ("add", "job:expiry"))
    added = link(graph, "job:expiry")
    assert [span.of(TEXT) for span in added.evidence] == SENTENCES[:2]
    assert (added.relation, added.modality, added.confidence) == ("ENABLES", "asserted", 1)
    assert added.salient and added.extractors == ["review"]
    assert told_as(graph, "cause") == ["job", "expiry"]


def test_an_added_blocker_is_a_fix_that_ended_it_or_only_a_proposal():
    graph = after(outage(), *(("add", f"{id}:down", None, True) for id in ("fix", "alert")))
    assert link(graph, "fix:down").subrelation == "ENDS"
    assert link(graph, "alert:down").modality == "hypothetical"
    graph = after(outage(), ("add", "disk:down", None, False, "dismissed"))
    assert not link(graph, "disk:down").is_fact and node(graph, "disk").role == "aside"


@pytest.mark.parametrize("blocks", [False, True])
def test_adding_a_link_that_is_there_leaves_one(blocks):
    graph = after(outage(), ("add", "expiry:down", None, blocks))
    [own] = [edge for edge in graph.edges if edge.id == "expiry:down"]
    assert (own.sign < 0, own.confidence) == (blocks, 1)
    assert [span.of(TEXT) for span in own.evidence] == [SENTENCES[1]]


def test_a_merge_keeps_the_first_name_the_outcome_and_one_of_each_link():
    graph = after(
        outage(), ("add", "down:lost"), ("add", "down:outage"), ("merge", "outage", "down")
    )
    merged = node(graph, "outage")
    assert (merged.label, merged.role, len(merged.mentions)) == ("The outage", "outcome", 3)
    assert sorted(edge.id for edge in graph.edges) == [
        "disk:outage",
        "expiry:outage",
        "outage:lost",
    ]
    assert link(graph, "outage:lost").confidence == 1


@pytest.mark.parametrize("target", ["outage", "outage@2", "outage@1"])
def test_a_split_sends_each_link_with_the_mention_that_it_quotes(target):
    graph = after(outage(), ("split", target))
    assert {("The outage", "orders were lost"), ("the disk filled up", "An outage in May")} < (
        named_links(graph)
    )
    assert graph.corrections[0].nodes == ["outage", "r1"]


def test_a_split_may_take_some_mentions_and_leaves_one_outcome():
    graph = after(reread(), ("split", "n2@1,2"))
    assert [m.of(TEXT) for m in node(graph, "r1").mentions] == ["down", "expired"]
    assert told_as(graph, "outcome") == ["n2"]
    assert len(after(graph, ("split", "r1")).nodes) == len(graph.nodes) + 1


@pytest.mark.parametrize(
    ("quote", "occurrence", "name", "trigger"),
    [
        ("nobody  was WATCHING the dashboard", None, WATCHING, "watching"),
        ("watching the *dashboard", None, "watching the dashboard", "dashboard"),
        ("lasted an hour", None, "lasted an hour", "lasted"),
        ("was", 1, "was", "was"),
    ],
)
def test_an_added_node_is_the_words_of_the_text(quote, occurrence, name, trigger):
    added = node(after(outage(), ("add-node", quote, None, False, None, occurrence)), "r1")
    assert (added.label, added.mentions[0].of(TEXT)) == (name, trigger)
    assert added.negated == (name == WATCHING)


def test_an_added_node_takes_the_place_and_the_type_of_a_lone_trigger():
    graph, at = outage(), TEXT.index("dashboard")
    lone = {"mentions": [Mention(start=at, end=at + 9)], "type": "Check", "trigger_only": True}
    graph.nodes.append(Node(id="t", kind="event", label="dashboard", **lone))
    added = after(graph, ("add-node", WATCHING))
    assert node(added, "r1").type == "Check" and len(added.nodes) == len(graph.nodes)
    assert undone(added, added.corrections[0].id) == graph


def test_a_new_outcome_replaces_the_old_and_an_aside_leaves_the_story():
    graph = after(outage(), ("add", "down:lost"), ("role", "lost", "outcome"))
    assert told_as(graph, "outcome") == ["lost"] and "down" in told_as(graph, "step")
    graph = after(graph, ("role", "job", "aside"), ("add", "job:expiry"))
    assert "job" not in [each.id for each in explain(graph).findings]


def test_one_role_does_not_hide_a_story_that_had_none():
    graph = told("d", "rain -ENABLES-> breach -ENABLES-> flood -ENABLES-> hunger")
    graph = after(graph, ("role", "flood", "outcome"))
    assert [each.role for each in graph.nodes] == ["cause", "step", "outcome", "aftermath"]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (("add", "job:job"), "needs two nodes"),
        (("add", "job"), "SOURCE:TARGET"),
        (("add", "job:nope"), "no node nope"),
        (("add", "job:down", None, False, "maybe"), "is no modality"),
        (("merge", "job", "job"), "two different nodes"),
        (("merge", "job"), "needs two nodes"),
        (("split", "job"), "cannot be split"),
        (("split", "outage@3"), "mentions 1 to 2"),
        (("split", "outage@1,2"), "but not all"),
        (("role", "job", "villain"), "outcome, cause"),
        (("add-node", " ?"), "no words"),
        (("add-node", "atching"), "does not have"),
        (("add-node", "no one watched the dashboard"), "nearest sentence is: .Nobody was"),
        (("add-node", "the certificate"), r"(?s)occurs 2 times.*2\. ….*We replaced"),
        (("add-node", "hour", None, False, None, 2), "occurs once"),
        (("add-node", "checkout went down"), "already a mention of down"),
        (("add-node", "outage in"), "split off outage@2"),
        (("add-node", TEXT + TEXT), "over 300"),
        (("reject", "expiry:down", None, True), "describe a new link"),
        (("join", "job:down"), "is no action"),
    ],
)
def test_a_bad_request_names_its_cause(request_, message):
    with pytest.raises(CausegraphError, match=message):
        after(outage(), request_)


def test_a_node_goes_by_its_name_too_and_a_merged_one_is_traced():
    graph = after(outage(), ("merge", "Checkout went down", "outage"))
    with pytest.raises(CausegraphError, match="merged it into down"):
        after(graph, ("role", "outage", "step"))


def test_a_graph_with_no_text_can_be_corrected():
    nodes = [Node(id=id, kind="event", label="a fault") for id in ("a:1", "b", "c")]
    graph = Graph(id="d", nodes=nodes, edges=[Edge(source="b", target="c", relation="ENABLES")])
    mended = after(graph, ("add", "a:1:b"), ("merge", "c", "b"))
    assert [edge.id for edge in mended.edges] == ["a:1:c"]
    assert corrected(graph, mended.corrections) == mended


@pytest.mark.parametrize("text", [TEXT, f"Report 7 \N{VOLCANO}.\n\n{TEXT}"])
def test_corrections_outlive_a_model_with_other_ids_names_and_merges(text):
    graph = corrected(reread(text), after(outage(), *MENDING).corrections)
    assert {pair for pair in named_links(graph) if pair[1] != "the shop was down"} == {
        ("renewal job had been failing", "the certificate expired"),
        ("the shop was down", "lost"),
        ("disk filled", "outage in May"),
    }
    assert {a for a, b in named_links(graph) if b == "the shop was down"} == {
        "the certificate expired",
        WATCHING,
    }
    assert not any(is_stale(graph, each) for each in graph.corrections)
    for each in graph.corrections:
        graph = undone(graph, each.id)
    assert graph == reread(text)


def test_an_added_link_outlives_an_edit_of_its_sentence_but_nobody_vouches_for_it():
    made = after(outage(), ("add", "job:expiry")).corrections
    graph = corrected(outage(text := TEXT.replace("since March", "for months")), made)
    added = link(graph, "job:expiry")
    assert added.confidence is None and not added.extractors and is_stale(graph, made[0])
    assert added.evidence[0].of(text).endswith("for months.")


def test_corrections_whose_words_are_gone_are_kept_and_change_nothing():
    graph = corrected(Graph(id="d", text="All is well."), after(outage(), *MENDING).corrections)
    assert not graph.nodes and len(graph.corrections) == len(MENDING)
    assert not any(is_placed(graph, each) for each in graph.corrections)


def test_undoing_one_in_the_middle_leaves_what_was_built_on_it():
    graph = after(outage(), *MENDING)
    unmerged = undone(graph, graph.corrections[2].id)
    assert node(unmerged, "down").label == "the shop was down"
    assert {"outage:lost", "r2:down"} < {edge.id for edge in unmerged.edges}
    assert named_links(undone(graph, graph.corrections[3].id)) == named_links(graph)


IDS = st.sampled_from([each.id for each in outage().nodes[:5]] + ["r1", "r2"])
PAIRS = st.tuples(IDS, IDS).map(":".join)
LINKS = st.sampled_from([edge.id for edge in outage().edges]) | PAIRS
REQUESTS = st.one_of(
    st.tuples(st.just("add"), PAIRS, st.none(), st.booleans()),
    st.tuples(st.sampled_from(["accept", "reject", "reverse", "resign"]), LINKS),
    st.tuples(st.sampled_from(["merge", "rename"]), IDS, IDS),
    st.tuples(st.just("split"), IDS),
    st.tuples(st.just("role"), IDS, st.sampled_from(["outcome", "aside", "cause"])),
    st.tuples(st.just("add-node"), st.sampled_from([WATCHING, "lasted an hour"])),
)


@given(st.lists(REQUESTS, min_size=6, max_size=14), st.randoms())
def test_any_corrections_replay_alike_survive_a_file_and_undo_in_any_order(requests, chance):
    graph = outage()
    for each in requests:
        with suppress(CausegraphError):
            graph = after(graph, each)
    assert corrected(outage(), graph.corrections) == graph
    for model in outage, reread:
        now = corrected(model(), graph.corrections)
        for each in chance.sample(graph.corrections, len(graph.corrections)):
            assert corrected(Graph(**json.loads(now.to_json()))) == now
            assert all(edge.source != edge.target for edge in now.edges)
            now = undone(now, each.id)
        assert now == model()


def test_the_main_chain_is_asked_about_first_and_then_what_leads_to_the_outcome():
    graph = outage()
    graph.edges.append(Edge(source="job", target="down", relation="ENABLES", confidence=0.7))
    graph.edges.append(Edge(source="fix", target="down", relation="BLOCKS", confidence=0.5))
    node(graph, "job").role = node(graph, "disk").role = "cause"
    asked = [each.link.id for each in agenda(graph)]
    assert asked == ["expiry:down", "job:down", "fix:down", "disk:outage", "outage:lost"]
    assert [each.id for each in loose_causes(graph)] == ["disk"]


def test_corrections_of_an_earlier_release_can_be_built_on_and_undone():
    lines = (Path(__file__).parents[1] / "fixtures/format-2.jsonl").read_text("utf-8").splitlines()
    graphs = [Graph(**record) for record in map(json.loads, lines) if "corrections" in record]
    assert all(corrected(graph) == graph for graph in graphs)
    old = next(graph for graph in graphs if graph.corrections[0].action == "rename")
    graph = undone(after(old, ("merge", "n4", "n7")), old.corrections[0].id)
    assert node(graph, "n4").label == "pushed the river"
    assert "n7" not in [each.id for each in graph.nodes]


def test_a_node_may_be_added_inside_the_phrase_of_another_and_stays_apart_from_it():
    with pytest.raises(CausegraphError, match="put a star"):
        after(outage(), ("add-node", "renewal job had been"))
    graph = after(outage(), ("add-node", "*renewal job had been"), ("role", "r1", "step"))
    for each in graph, corrected(outage(), graph.corrections[1:]):
        assert (node(each, "r1").role, node(each, "job").role) == ("step", "aside")
