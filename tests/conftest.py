import os

import pytest
from click.testing import CliRunner
from hypothesis import settings

from causegraph import Extractor, Library
from causegraph.cli import main
from causegraph.server.private import PrivateServer

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def _own_environment(tmp_path_factory):
    """No test can reach the developer's own library or server."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        patch.setenv("CAUSEGRAPH_HOME", str(tmp_path_factory.mktemp("home") / "bibliothèque 1"))
        yield


@pytest.fixture(scope="session")
def server(_own_environment):
    server = PrivateServer()
    server.start()
    yield server
    server.stop()


@pytest.fixture
def library(server):
    """An empty library on the real server."""
    with Library() as library:
        yield library
        library.query("MATCH (n) WHERE NOT n:CausegraphLibrary DETACH DELETE n", write=True)


@pytest.fixture(scope="session")
def extractor():
    return Extractor()


@pytest.fixture
def cli():
    def run(*arguments, **options):
        return CliRunner().invoke(
            main, list(map(str, arguments)), catch_exceptions=False, **options
        )

    return run


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    """An untrained two-layer encoder, with the shipped model's tokenizer."""
    import torch
    from transformers import AutoTokenizer, RobertaConfig, RobertaModel

    from causegraph.models.network import Config

    folder = tmp_path_factory.mktemp("tiny")
    tokenizer = AutoTokenizer.from_pretrained(Config().base)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "max_position_embeddings": 514}
    config = RobertaConfig(
        vocab_size=len(tokenizer), num_hidden_layers=2, num_attention_heads=2, **sizes
    )
    RobertaModel(config).save_pretrained(folder)
    return str(folder)
