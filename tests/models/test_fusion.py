from stories import story

from causegraph.models.drafts.draft import Candidate, Draft
from causegraph.models.drafts.fusion import fuse
from causegraph.models.generator.config import GeneratorConfig

TEXT = story("s", ("rain", "ENABLES", "the flood", 1), ("a wall", "BLOCKS", "looting", 1))


def draft(extractor, *links):
    edge = TEXT.edges[0].model_copy(update={"extractors": [extractor]})
    candidates = []
    for cause, relation, effect, confidence in links:
        fields = {"source": extractor + cause, "target": extractor + effect}
        fields |= {"relation": relation, "confidence": confidence}
        candidates.append(Candidate(edge.model_copy(update=fields), confidence))
    return Draft([n.model_copy(update={"id": extractor + n.id}) for n in TEXT.nodes], candidates)


def fused(ours, theirs):
    both = fuse(draft("ilif", *ours), draft("generator", *theirs), (0.5, 0.3))
    nodes, edges = both.weighed(GeneratorConfig().fusion).finish(0.1)
    names = {node.id: node.label for node in nodes}
    return {
        (names[e.source], e.relation, names[e.target]): (e.extractors, e.confidence) for e in edges
    }


def test_agreement_raises_confidence_and_each_link_lists_its_finders():
    flood, wall = ("rain", "ENABLES", "the flood"), ("a wall", "BLOCKS", "looting")
    links = fused([(*flood, 0.7)], [(*flood, 0.7), (*wall, 0.7)])
    assert links[flood][0] == ["ilif", "generator"] and links[wall][0] == ["generator"]
    assert links[flood][1] > 0.7 > fused([(*flood, 0.7)], [])[flood][1]


def test_a_conflict_of_sign_or_direction_leaves_one_link():
    ours = ("rain", "ENABLES", "the flood")
    for theirs in (
        ("rain", "BLOCKS", "the flood"),
        ("the flood", "ENABLES", "rain"),
        ("the flood", "BLOCKS", "rain"),
    ):
        assert list(fused([(*ours, 0.9)], [(*theirs, 0.6)])) == [ours]
        assert list(fused([(*ours, 0.2)], [(*theirs, 0.95)])) == [theirs]


def test_a_failure_and_its_fix_both_stand_if_one_extractor_found_both():
    loop = ("the flood", "ENABLES", "a wall", 0.9), ("a wall", "BLOCKS", "the flood", 0.8)
    assert len(fused(loop, loop[:1])) == 2
