import numpy as np
import pytest
import torch
from stories import accident, accidents

from causegraph.evaluation.coded import score_cases, score_causes
from causegraph.kinds.scheme import catalogue
from causegraph.models.kinds.layout import Layout
from causegraph.models.kinds.model import KindModel
from causegraph.records.signed_graph import unit
from causegraph.training.kind_labels import written_sentences
from causegraph.training.kinds import KindTrainer

CATALOGUE = """
[spill]
name = "spill"
description = "A liquid got out."
[cake]
name = "burnt cake"
description = "Baking went wrong."
[left-out]
name = "left out"
"""


@pytest.fixture
def labels(tmp_path):
    (tmp_path / "catalogue.toml").write_text(CATALOGUE)
    (tmp_path / "sentences.txt").write_text(
        "[The milk *spilt]{spill}, so [the cake *burnt]{cake}.\n"
        "A lid would prevent [a *leak]{? spill}.\n[It *rained]{left-out}.\n" * 20
    )
    (tmp_path / "questions.txt").write_text("spill: leaks | [milk] spills\ncake: ruined baking\n")
    (tmp_path / "none.jsonl").write_text(accident("a", "Nothing.").to_json())
    return tmp_path


def test_marked_sentences_are_read(labels):
    first, second, *_ = written_sentences(labels)
    assert first.text == "The milk spilt, so the cake burnt."
    assert [first.text[slice(*event.trigger)] for event in first.events] == ["spilt", "burnt"]
    assert (second.events[0].kinds, second.events[0].happened) == (["spill"], False)


@pytest.mark.slow
def test_a_model_is_trained_and_its_onnx_form_agrees_with_its_network(labels, cli):
    result = cli(
        *("train-kinds", labels / "none.jsonl", "--labels", labels, "--output", labels / "model"),
        *("--catalogue", labels / "catalogue.toml", "--without", "left-out", "--epochs", 2),
    )
    assert result.exit_code == 0, result.output
    model = KindModel(labels / "model")
    tree = catalogue(model.folder)
    assert list(tree) == ["spill", "cake"]
    senses = model.senses(["the juice leaked", "the loaf was charred"])
    assert [int(np.argmax(model.prototypes @ sense.vector)) for sense in senses] == [0, 1]

    trainer = KindTrainer(tree)
    trainer.network.load_state_dict(torch.load(labels / "model/checkpoint.pt")["weights"], False)
    with torch.no_grad():
        vectors, _ = trainer.network([trainer.layout.question("the juice leaked")])
    assert unit(vectors.mean(0).numpy()) @ senses[0].vector > 0.98


def test_a_sentence_that_runs_on_is_read_whole_and_every_node_gets_a_vector():
    model, graph = KindModel(), accident("long", "and then [the pump failed]{cause} " * 200)
    graph.nodes[0].mentions, graph.nodes[1].label = [], "?"
    [events] = model.events([graph])
    assert sorted(events["node"][events["node"] >= 0]) == list(range(200))
    pieces = list(Layout(model._layout.tokenizer).sentence(graph.text, (0, len(graph.text))))
    assert sum(len(piece.words) for piece in pieces) == len(graph.text.split())


def test_cases_and_causes_are_scored_beside_their_baselines(library, monkeypatch):
    monkeypatch.setattr("causegraph.evaluation.coded._LEAST_CODED", 2)
    library.import_graphs(graphs := accidents())
    asked = {"shock": type("Asked", (), {"wordings": ["a", "b"], "regex": "electrocut"})}
    found = {"a": ["line", "panel"], "b": ["line", "roof"]}
    *_, mean = score_cases(graphs, {"shock": {"line", "panel"}}, asked, found.get)
    assert (mean["f1"], mean["worst"], mean["regex"]) == (75, 50, 66.7)
    row, _ = score_causes(graphs, {"untied": {"scaffold", "beam"}}, library.summary(top=40))
    assert (row["row"], row["f1"]) == ("no fall protection", 100) and row["nmf"] > 0
