import json

import pytest
import torch
from stories import GRAPHS

from causegraph import Extractor
from causegraph.errors import InputError
from causegraph.models.backend.trained_weights import save_network
from causegraph.models.generator.config import GeneratorConfig
from causegraph.models.generator.network import GeneratorNetwork
from causegraph.training import generator_recipe
from causegraph.training.generator import train_generator
from causegraph.training.loop import Schedule


@pytest.mark.parametrize(("kind", "rank"), [("gpt2", 0), ("gpt2", 16), ("t5", 16)])
def test_training_learns_links_and_the_saved_model_writes_them(
    tiny_writers, extractor, tmp_path, kind, rank
):
    torch.manual_seed(0)
    taught = {"conditions": ["text"], "styles": ["links"]}
    network = GeneratorNetwork(GeneratorConfig(base=tiny_writers[kind], rank=rank, **taught))
    graphs = [GRAPHS[0], GRAPHS[-1]]
    train_generator(network, graphs, ["text"], {}, Schedule(60, 6e-3, 6e-3), tmp_path / "c.pt")
    save_network(network, tmp_path)
    trained = Extractor(tmp_path, threshold=0)
    trained.networks.ilif = extractor.networks.ilif
    for reference, graph in zip(graphs, trained(graphs), strict=True):
        linked = [node.label for node in graph.nodes if not node.trigger_only]
        assert linked == [node.label for node in reference.nodes]
        assert [(e.source, e.relation, e.extractors) for e in graph.edges] == [
            ("n1", reference.edges[0].relation, ["generator"])
        ]


def test_train_knows_a_generators_base_and_records_what_was_taught(cli, tiny_writers, tmp_path):
    path, output = tmp_path / "graphs.jsonl", tmp_path / "model"
    path.write_text("\n".join(graph.to_json() for graph in GRAPHS))
    options = "--base", tiny_writers["gpt2"], "--rank", 2, "--condition", "types", "--epochs", 1
    assert cli("train", path, "--output", output, *options).exit_code == 0
    config = json.loads((output / "config.json").read_text())
    assert (config["kind"], config["rank"], config["conditions"]) == ("generator", 2, ["types"])
    assert "--condition types" in cli("extract", path, "--model", output).stderr
    result = cli("extract", path, "--model", output, "--condition", "types")
    assert json.loads(result.stdout.splitlines()[0])["provenance"]["extractor"] == "generator"


def test_a_condition_that_no_graph_can_teach_is_refused(tmp_path):
    with pytest.raises(InputError, match="temporal_questions"):
        generator_recipe.train(GRAPHS, tmp_path, conditions=["temporal"])
