"""The shipped large model, on text that it was not trained on."""

import pytest
from helpers import EXAMPLES, extract, link

from causegraph import Extractor
from causegraph.loader.files import read_documents

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def large():
    return Extractor("large")


def test_it_finds_signs_omissions_and_proposals(large):
    graph = extract(large, "A firebreak stopped the blaze from reaching the mill.")
    assert link(graph, "firebreak", "reaching").relation == "BLOCKS"
    graph = extract(large, "The roofer fell from the eaves. He was not using a lifeline.")
    source = link(graph, "not using", "fell").source
    assert [node.negated for node in graph.nodes if node.id == source] == [True]
    graph = extract(large, "A taller fence would prevent deer from eating the saplings.")
    assert link(graph, "fence", "eating").modality == "hypothetical"


def test_it_types_events_and_records_who_acted(large):
    graph = extract(large, "The mayor arrived at noon, and the troops attacked a fort in Peru.")
    assert not graph.edges
    assert ("attacked", "Attack") in {(node.label, node.type) for node in graph.nodes}
    graph = extract(large, "A forklift struck the rack, so the rack collapsed.")
    [struck] = [node for node in graph.causal_nodes() if "struck" in node.label]
    assert (struck.agent, struck.patient) == ("forklift", "rack")


def test_it_tells_the_story_of_a_whole_report(large):
    [graph] = large.extract(read_documents([EXAMPLES / "freight-train-derailment.txt"]))
    roles = {node.label: node.role for node in graph.causal_nodes()}
    assert any("derail" in name for name, role in roles.items() if role == "outcome")
    assert any("seal" in name for name, role in roles.items() if role == "cause")
    assert link(graph, "overheated", "broke").evidence
