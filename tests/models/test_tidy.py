from stories import story

from causegraph.models.drafts import tidy


def ends(edges):
    return [edge.source + edge.target for edge in edges]


def kept(*links):
    return ends(tidy.without_shortcuts([(e, e.confidence) for e in story("s", *links).edges]))


def test_a_link_that_restates_a_surer_path_is_dropped():
    path = ("a", "ENABLES", "b", 0.9), ("b", "ENABLES", "c", 0.8)
    assert kept(*path, ("a", "ENABLES", "c", 0.6)) == ["ab", "bc"]
    assert kept(*path, ("a", "ENABLES", "c", 0.85)) == ["ab", "bc", "ac"]
    assert kept(*path, ("a", "BLOCKS", "c", 0.6)) == ["ab", "bc", "ac"]


def test_a_proposal_does_not_stand_in_for_a_fact():
    proposal = "a", "ENABLES", "b", 0.9, {"modality": "hypothetical"}
    assert "ac" in kept(proposal, ("b", "ENABLES", "c", 0.8), ("a", "ENABLES", "c", 0.6))


def test_a_cycle_breaks_at_its_weakest_link():
    links = ("a", "ENABLES", "b", 0.9), ("b", "ENABLES", "c", 0.5), ("c", "BLOCKS", "a", 0.7)
    assert ends(tidy.without_cycles(story("s", *links).edges)) == ["ab", "ca"]


def test_the_main_chain_is_salient():
    links = ("a", "ENABLES", "b", 0.6), ("b", "ENABLES", "c", 0.6), ("x", "ENABLES", "c", 0.9)
    edges = story("s", *links).edges
    tidy.mark_main_chain(edges)
    assert [edge.salient for edge in edges] == [True, True, False]
