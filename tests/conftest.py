"""Fixtures, and the rule for which tests are quick."""

import logging
import os
import zlib

import numpy as np
import pytest
import torch
import transformers as hf
from click.testing import CliRunner
from hypothesis import settings
from transformers import AutoTokenizer, RobertaConfig, RobertaModel

from causegraph import Extractor, Library
from causegraph.cli import main
from causegraph.models import networks
from causegraph.models.embedding.sentences import Embedder
from causegraph.models.generator.config import GeneratorConfig
from causegraph.models.ilif.config import IlifConfig
from causegraph.models.networks import Networks
from causegraph.models.text.words import lemmas
from causegraph.records.signed_graph import unit

if "PYTEST_XDIST_WORKER" in os.environ:  # Threads that spin would starve the other worker.
    os.environ["OMP_WAIT_POLICY"] = "PASSIVE"
    torch.set_num_threads(1)

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def _own_environment(tmp_path_factory):
    """No test can reach the developer's own library or server."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [
            name
            for name in os.environ
            if name.startswith(
                ("NEO4J_", "CAUSEGRAPH_LLM_", "CAUSEGRAPH_GRAPH_", "CAUSEGRAPH_KIND_")
            )
        ]:
            patch.delenv(name)
        # These servers live for minutes, so Java's second compiler would only take their time.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        patch.setenv("CAUSEGRAPH_HOME", str(tmp_path_factory.mktemp("home") / "bibliothèque 1"))
        yield


def pytest_collection_modifyitems(items):
    """A test is quick unless it is marked slow, or has a fixture that loads a real model."""
    for item in items:
        is_heavy = {"extractor", "tiny_base", "tiny_writers"} & set(item.fixturenames)
        if not (is_heavy or item.get_closest_marker("slow")):
            item.add_marker("quick")


def _word_vectors(_, texts):
    """Stands in for the sentence model: texts are alike as far as they share words."""
    vectors = {}
    for text in texts:
        seeds = [zlib.crc32(word.encode()) for word in lemmas(text) or [text]]
        words = [np.random.default_rng(seed).standard_normal(Embedder.dimension) for seed in seeds]
        vectors[text] = unit(np.sum(words, 0).astype(np.float32))
    return vectors


@pytest.fixture(autouse=True)
def _no_real_weights_if_quick(request, monkeypatch):
    if request.node.get_closest_marker("quick"):
        monkeypatch.setattr(Embedder, "_encode", _word_vectors)
        refuse = property(lambda _: pytest.fail("This test loads a real model. Mark it slow."))
        monkeypatch.setattr(Networks, "ilif", refuse)


@pytest.fixture(autouse=True)
def _tiny_models_stay_in_pytorch(request, monkeypatch):
    """To compile each would take half a minute. A test can still ask for int8 by name."""
    if "tiny_base" in request.fixturenames:
        usual = networks.reading_precision
        monkeypatch.setattr(
            networks,
            "reading_precision",
            lambda device, wanted: usual(device, "float32" if wanted == "auto" else wanted),
        )


@pytest.fixture(autouse=True)
def _own_notices(monkeypatch):
    """A command sends the package's notices to the terminal, and that must end with its test."""
    log = logging.getLogger("causegraph")
    monkeypatch.setattr(log, "handlers", [])
    monkeypatch.setattr(log, "propagate", True)


@pytest.fixture(scope="session")
def server(_own_environment):
    server = Library().server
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
    folder = tmp_path_factory.mktemp("tiny")
    tokenizer = AutoTokenizer.from_pretrained(IlifConfig().base)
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
    torch.manual_seed(0)
    t5, bpe = (
        hf.AutoTokenizer.from_pretrained(each().base) for each in (GeneratorConfig, IlifConfig)
    )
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
