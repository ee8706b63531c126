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
        for name in [
            name
            for name in os.environ
            if name.startswith(("NEO4J_", "CAUSEGRAPH_LLM_", "CAUSEGRAPH_GRAPH_"))
        ]:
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
    """An empty library on the real server, as if its starter schemas had been deleted."""
    with Library() as library:
        library.query("MATCH (l:CausegraphLibrary) SET l.stocked = true", write=True)
        yield library
        library.query("MATCH (n) WHERE NOT n:CausegraphLibrary DETACH DELETE n", write=True)


@pytest.fixture
def new_library(library):
    """One that gets the starter schemas on first use."""
    library.query("MATCH (l:CausegraphLibrary) REMOVE l.stocked", write=True)
    return library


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


@pytest.fixture(scope="session")
def tiny_writers(tmp_path_factory):
    """Untrained two-layer models of each kind, with real tokenizers."""
    import torch
    import transformers as hf

    from causegraph.models.generator.config import Config
    from causegraph.models.network import Config as EncoderConfig

    torch.manual_seed(0)
    t5, bpe = (hf.AutoTokenizer.from_pretrained(each().base) for each in (Config, EncoderConfig))
    shape = {"n_embd": 48, "n_layer": 2, "n_head": 2, "n_positions": 400}
    gpt2 = hf.GPT2Config(vocab_size=len(bpe), initializer_range=0.2, **shape)
    sizes = {"d_model": 48, "d_kv": 24, "d_ff": 96, "num_layers": 2, "num_heads": 2}
    seq2seq = hf.T5Config(vocab_size=len(t5), decoder_start_token_id=0, dropout_rate=0.0, **sizes)
    folders = {}
    for name, model, tokenizer in (
        ("gpt2", hf.GPT2LMHeadModel(gpt2), bpe),
        ("t5", hf.T5ForConditionalGeneration(seq2seq), t5),
    ):
        folders[name] = str(tmp_path_factory.mktemp(name))
        model.save_pretrained(folders[name])
        tokenizer.save_pretrained(folders[name])
    return folders
