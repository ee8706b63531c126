"""The `evaluate` commands for similarity, on a small corpus in MAVEN-ERE's layout."""

import json

import pytest
from stories import RESIN

from causegraph.evaluation.matching import calibration_error
from causegraph.evaluation.retrieval import event_purity, ranking_scores

pytestmark = pytest.mark.slow

TEXTS = {
    "hurricane": "The storm brought heavy rain to {} , which caused floods and killed people .",
    "military conflict": "The army attacked {} , which caused the defenders to retreat .",
}


def test_each_evaluation_runs_from_raw_text(cli, tmp_path):
    articles, resin = tmp_path / "articles.jsonl", tmp_path / "resin.json"
    records = [
        {"id": topic + town, "topic": topic, "tokens": [text.format(town).split()], "events": []}
        for topic, text in TEXTS.items()
        for town in ("Alden", "Brill", "Corr")
    ]
    articles.write_text("\n".join(map(json.dumps, records)))
    chapter = {"nodes": ["Storm.", "Heavy rain.", "Floods."], "edges": [["Storm.", "Floods."]]}
    resin.write_text(json.dumps(RESIN | {"natural disaster, A storm.": chapter}))

    def scores(*command):
        result = cli("evaluate", *command, "--cache", tmp_path / "kept.jsonl", "--format", "json")
        return {row["method"]: row for row in json.loads(result.stdout)}

    similar = scores("similar", articles)
    assert similar["story"]["MAP"] == similar["tfidf"]["MAP"] == 1
    assert scores("clusters", articles)["gat"]["ARI"] == 1
    assert scores("induction", articles, articles)["match"]["MRR"] == 1
    assert scores("schemas", articles, resin)["match"]["queries"] == 3
    assert len((tmp_path / "kept.jsonl").read_text().splitlines()) == 6


def test_the_measures_are_as_defined():
    scores = ranking_scores([[False, True, True], [False, False], [True]])
    assert scores == {"queries": 2, "MAP": 0.792, "MRR": 0.75, "P@5": 0.3}
    many = [set("abcdefghij"), set("abcdefghijk")]
    assert event_purity([0, 0, 1], [*many, {"z"}]) == 7
    assert calibration_error([0.75] * 4 + [0.01], [True, True, False, False, True]) == 0.25
