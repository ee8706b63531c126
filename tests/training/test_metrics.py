import pytest
from stories import story

from causegraph.evaluation.corpora import score_corpus_links, score_types
from causegraph.loader.corpora.article import Article
from causegraph.training.metrics import calibration_error, score_links


def with_links(graph, *links):
    return graph.model_copy(update={"edges": story("s", *links).edges})


def test_a_shortcut_is_right_by_chain_and_a_wrong_sign_is_not():
    truth = story("s", ("a", "ENABLES", "b", 1), ("b", "BLOCKS", "c", 1))
    ours = with_links(
        truth, ("a", "ENABLES", "b", 1), ("a", "BLOCKS", "c", 1), ("b", "ENABLES", "c", 1)
    )
    scores = score_links([(truth, ours)])
    assert [scores[name] for name in ("chain p", "chain r", "blocks p", "blocks r")] == [
        66.7,
        50,
        100,
        0,
    ]


def test_a_proposal_told_as_fact_is_unreal():
    truth = story("s", ("a", "BLOCKS", "b", 1, {"modality": "hypothetical"}))
    assert score_links([(truth, truth)])["unreal"] == 0
    assert score_links([(truth, with_links(truth, ("a", "BLOCKS", "b", 1)))])["unreal"] == 100


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    judged = [(0.95, True), (0.95, False), (0.5, True), (0.5, False)]
    assert calibration_error(judged) == pytest.approx(0.45 / 2)


def test_corpus_scores_count_only_labelled_events():
    graph = story("s", ("a", "ENABLES", "b", 1), ("b", "ENABLES", "c", 1), ("c", "ENABLES", "d", 1))
    article = Article.of("s", "", [graph.text.split()])
    article.tokens = [(start, start + 1) for start, _ in article.tokens]
    article.mentions, article.links = [[0], [2], [5]], {(0, 1), (0, 2)}
    assert score_corpus_links([(article, graph)]) == {"p": 50, "r": 100, "f1": 66.7}
    article.types = {0: "Attack", 2: "Motion"}
    graph.nodes[0].type = graph.nodes[2].type = "Attack"
    assert score_types([(article, graph)])["r"] == 50
