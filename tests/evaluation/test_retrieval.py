"""The `evaluate` commands for similarity, on a small corpus in MAVEN-ERE's layout."""

import json

import pytest
from stories import RESIN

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
