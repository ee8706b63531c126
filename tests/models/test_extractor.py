"""The shipped weights, on text that they were not trained on."""

import shutil

import networkx as nx
import pytest
from helpers import EXAMPLES, extract, link

from causegraph import Extractor
from causegraph.errors import ModelError
from causegraph.loader.files import read_documents
from causegraph.models.folder import SHIPPED
from causegraph.models.ilif.gathering import borrows_a_rival


@pytest.mark.parametrize(
    ("text", "cause", "relation", "effect"),
    [
        ("The kiln cracked because the thermostat stuck.", "stuck", "ENABLES", "cracked"),
        (
            "The hoist cable snapped. The crate fell and crushed his foot.",
            "snapped",
            "ENABLES",
            "fell",
        ),
        (
            "A firebreak stopped the blaze from reaching the mill.",
            "firebreak",
            "BLOCKS",
            "reaching",
        ),
        (
            "Uploads were failing. We restarted the gateway and they recovered.",
            "restart",
            "BLOCKS",
            "failing",
        ),
        ("THE TANK OVERFLOWED BECAUSE THE VALVE JAMMED.", "jammed", "ENABLES", "overflowed"),
    ],
)
def test_finds_links_with_their_sign(extractor, text, cause, relation, effect):
    assert link(extract(extractor, text), cause, effect).relation == relation


def test_an_omission_is_a_negated_node(extractor):
    graph = extract(extractor, "The roofer fell from the eaves. He was not using a lifeline.")
    source = link(graph, "not using", "fell").source
    assert [node.negated for node in graph.nodes if node.id == source] == [True]


def test_proposals_and_failed_safeguards_are_not_facts(extractor):
    proposal = extract(extractor, "A taller fence would prevent deer from eating the saplings.")
    assert link(proposal, "fence", "eating").modality == "hypothetical"
    failure = extract(extractor, "The regatta went ahead despite the storm warning.")
    assert link(failure, "warning", "went ahead").subrelation == "WITHOUT_EFFECT"


def test_order_in_time_is_no_link_but_its_triggers_are_typed(extractor):
    graph = extract(extractor, "The mayor arrived at noon, and the troops attacked a fort in Peru.")
    assert not graph.edges
    assert {(node.label, node.type) for node in graph.nodes} >= {("attacked", "Attack")}


@pytest.mark.parametrize(
    "text", ["", " \n", "?!", "x" * 5000, "\U0001f525 " * 600, "</s> <mask> <pad>"]
)
def test_text_with_no_story_gives_no_links(extractor, text):
    assert not extract(extractor, text).edges


def test_a_long_document_is_read_to_its_last_sentence(extractor):
    last = "The barn burned down because lightning struck its roof."
    graph = extract(extractor, "The valley is wide and green \U0001f333. " * 400 + last)
    assert [span.of(graph.text) for span in link(graph, "struck", "burned").evidence] == [last]


def test_every_link_of_the_examples_is_quoted_named_and_confident(extractor):
    graphs = list(extractor.extract(read_documents([EXAMPLES])))
    assert all(graph.edges for graph in graphs)
    for graph in graphs:
        nodes = {node.id: node for node in graph.nodes}
        assert any(edge.salient for edge in graph.edges)
        for edge in graph.edges:
            assert edge.confidence >= extractor.networks.ilif.config.joining_threshold
            assert edge.evidence and edge.subrelation and edge.source != edge.target
            assert nodes[edge.source].label and not nodes[edge.source].trigger_only
    assert any(len(node.mentions) > 1 for graph in graphs for node in graph.nodes)


def test_acyclic_gives_a_dag(extractor):
    text = "Uploads were failing. We restarted the gateway, which fixed the problem."
    graphs = extract(extractor, text), extract(Extractor(acyclic=True), text)
    loops = [nx.DiGraph([(e.source, e.target) for e in graph.edges]) for graph in graphs]
    assert list(map(nx.is_directed_acyclic_graph, loops)) == [False, True]


@pytest.mark.slow
def test_a_folder_that_is_no_model_is_explained(tmp_path):
    with pytest.raises(ModelError, match="causegraph train"):
        Extractor(tmp_path)
    shutil.copy(SHIPPED / "config.json", tmp_path)
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="damaged"):
        extract(Extractor(tmp_path), "Rain fell.")


def test_a_legal_footer_stays_in_the_text_and_yields_no_link(extractor):
    story = "The kiln cracked because the thermostat stuck."
    footer = (
        "The Kiln Inquiry Board investigates accidents solely to prevent others. The law precludes "
        "the use of its reports as evidence in an action for damages resulting from an accident."
    )
    graph = extract(extractor, f"{story}\n\n{footer}")
    assert graph.text.endswith(footer) and link(graph, "stuck", "cracked")
    assert {span.of(graph.text) for edge in graph.edges for span in edge.evidence} == {story}


@pytest.mark.parametrize(
    "text",
    [
        "The upper gate jammed because of rust. The lower gate jammed because a log hit it.",
        "Oven 3 overheated because a fan broke. Oven 4 overheated because its vent was blocked.",
        "The barn burned because of a heater. The mill burned because lightning hit it.",
    ],
)
def test_two_events_with_one_verb_are_two_nodes_with_their_own_causes(extractor, text):
    graph = extract(extractor, text)
    assert len({edge.target for edge in graph.edges}) == 2
    assert all(len(edge.evidence) == 1 for edge in graph.edges)


def test_the_means_of_a_safeguard_is_not_what_it_blocks(extractor):
    graph = extract(extractor, "The fuse prevents fires by cutting the current.")
    names = {node.id: node.label for node in graph.nodes}
    blocked = [names[edge.target] for edge in graph.edges if edge.relation == "BLOCKS"]
    assert blocked and not any("cutting" in name for name in blocked)


def test_a_cause_that_is_ruled_out_is_dismissed(extractor):
    text = (
        "Exports failed all morning. We first suspected that a full disk had caused the failures, "
        "but that was ruled out. The real cause was an expired password."
    )
    graph = extract(extractor, text)
    names = {node.id: node.label for node in graph.nodes}
    facts = [names[edge.source] for edge in graph.edges if edge.is_fact]
    assert any("password" in name for name in facts) and not any("disk" in name for name in facts)


def test_a_root_cause_beyond_the_window_is_joined_to_the_outcome(extractor):
    timeline = "".join(f"At 10:{n:02} the team met in room {n}.\n" for n in range(60))
    text = (
        f"Summary\n\nThe booking site was down for two hours.\n\nTimeline\n\n{timeline}\n"
        "Root cause\n\nThe root cause of the outage was an expired database password."
    )
    graph = extract(extractor, text)
    [outcome] = [node for node in graph.nodes if node.role == "outcome"]
    assert "booking site" in outcome.label
    assert link(graph, "password", "down").relation == "ENABLES"


def test_a_link_across_sentences_does_not_quote_a_passing_mention(extractor):
    graph = extract(
        extractor,
        "The village flooded on Sunday because the dike broke. Volunteers stacked sandbags all "
        "afternoon. The sandbags failed to stop the flood. Water destroyed 40 homes.",
    )
    quotes = [span.of(graph.text) for span in link(graph, "flooded", "destroyed").evidence]
    assert quotes == [
        "The village flooded on Sunday because the dike broke.",
        "Water destroyed 40 homes.",
    ]


def test_who_acted_and_what_was_acted_on_are_recorded(extractor):
    graph = extract(extractor, "A forklift struck the rack, so the rack collapsed.")
    [struck] = [node for node in graph.causal_nodes() if "struck" in node.label]
    assert (struck.agent, struck.patient) == ("forklift", "rack")


@pytest.mark.parametrize(
    ("second", "is_rival"),
    [
        ("The lower gate jammed when a log hit it.", True),
        ("The gate jammed when a log hit it.", False),
        ("The upper gate jammed when a log hit it.", False),
    ],
)
def test_a_name_may_not_borrow_the_twin_of_its_sentences_own_subject(extractor, second, is_rival):
    passage = extractor.networks.ilif.segment(f"The upper gate was rusty. {second}")
    hit = len(passage.words) - 3
    assert borrows_a_rival(passage, hit, {hit - 1, hit, 1, 2}) == is_rival
