"""Each fast way gives the answers of the plain one."""

import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import torch
from stories import flood, told

import causegraph
from benchmarks.rounds import concatenating
from causegraph import Document, Extractor
from causegraph.cli import main
from causegraph.commands.catalogue import SUMMARIES
from causegraph.cypher.store import Store
from causegraph.loader.files import read_documents
from causegraph.models import folder, gat
from causegraph.models.embedder import Embedder
from causegraph.models.graph_embedder import GraphEmbedder
from causegraph.models.ilif import Ilif, IlifSettings
from causegraph.models.pairs import Events
from causegraph.server.memory import allowance

EXAMPLES = sorted((Path(__file__).parent.parent / "examples").glob("*.txt"))


def test_the_onnx_twin_gives_the_sentence_model_s_vectors():
    from sentence_transformers import SentenceTransformer

    texts = ["rain", "Zoë's café burned", "", "洪水", "rain", EXAMPLES[0].read_text() * 9]
    exact = SentenceTransformer(Embedder.name, device="cpu").encode(texts)
    assert np.allclose(Embedder().array(texts), exact, atol=1e-5)


def test_numpy_gives_the_graph_network_s_vectors():
    config = gat.Config.model_validate_json(folder.read_config(folder.SHIPPED_GAT))
    network = folder.with_weights(gat.GraphEncoder(config), folder.SHIPPED_GAT).eval()
    unlinked = flood().model_copy(update={"edges": []})
    shapes = GraphEmbedder()([flood(), told("short", "rain -BLOCKS-> fire"), unlinked])
    exact = network(gat.GraphBatch(shapes)).detach()
    assert np.allclose([shape.whole["structure"] for shape in shapes], exact, atol=1e-5)


@torch.no_grad()
def test_the_rounds_give_the_logits_of_concatenated_pairs():
    torch.manual_seed(0)
    settings = IlifSettings(rounds=3, delta=-1, omega=0.1, mutual=True, spread=True)
    ilif, own = Ilif(16, 64, settings, 0).eval(), torch.randn(2, 70, 16)
    cause, effect = torch.randn(2, 64, 16)
    places = torch.arange(70).expand(2, -1)
    context = Events(places, places >= 0, places * 0 + 1), places // 5, torch.rand(2, 70, 70)
    ours = ilif(own, (own @ cause.T)[:, :, None] + (own @ effect.T)[:, None], *context).logits
    plain = concatenating(ilif, own, cause, effect)(own, None, *context).logits
    assert len(ours) == 4 and not torch.allclose(ours[0], ours[-1], atol=0.01)
    torch.testing.assert_close(ours, plain, atol=1e-3, rtol=1e-3)


def test_int8_finds_nearly_the_links_of_float32_whatever_the_batch():
    def links(graphs):
        starts = [{node.id: node.mentions[0].start for node in g.nodes} for g in graphs]
        return {
            (graph.id, at[edge.source], at[edge.target], edge.relation)
            for graph, at in zip(graphs, starts, strict=True)
            for edge in graph.edges
        }

    documents = list(read_documents(EXAMPLES[:6]))
    fast, full = (Extractor(device="cpu", precision=each) for each in ("int8", "float32"))
    ours, exact = links(graphs := fast(documents)), links(full(documents))
    assert 2 * len(ours & exact) / (len(ours) + len(exact)) > 0.85
    assert fast.network.is_compiled and fast(documents[2:3]) == graphs[2:3]


def test_a_batch_is_committed_while_the_next_is_prepared(library, monkeypatch):
    prepare, second, overlapped = Store.prepare, threading.Event(), []

    def watched(store, graphs, *others):
        commit = prepare(store, graphs, *others)
        if graphs[0].id == "1":
            second.set()
        return lambda: (overlapped.append(second.wait(20)), commit())[1]

    monkeypatch.setattr(Store, "prepare", watched)
    long = [causegraph.Graph(id=n, text="Rain. " * 5000) for n in range(2)]
    assert library.import_graphs(long).added == 2 and overlapped == [True, True]


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "causegraph", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}


def test_help_questions_and_unchanged_files_import_nothing_heavy(library, extractor):
    library.ingest([EXAMPLES[0], Document(id="k", text="Rain fell.")], extractor=extractor)
    heavy = {"torch", "transformers", "sentence_transformers", "sklearn", "ray"}
    assert not imported_by("--help") & {"neo4j", "numpy", "pydantic", "rich", *heavy}
    assert not imported_by("ingest", EXAMPLES[0]) & {"onnxruntime", *heavy}
    assert imported_by("why", "rain") & {"onnxruntime", *heavy} == {"onnxruntime"}


def test_the_catalogue_lists_every_command_and_the_package_every_name():
    for module, names in SUMMARIES.items():
        listed = {main.commands[name] for name in names}
        assert listed == set(sys.modules[f"causegraph.commands.{module}"].COMMANDS)
    assert all(getattr(causegraph, name).__name__ == name for name in causegraph.__all__)
    with pytest.raises(AttributeError):
        causegraph.nothing  # noqa: B018


def test_the_server_s_memory_follows_the_library_within_the_machine(server):
    small, large, cramped = allowance(1, 16_000), allowance(2000, 16_000), allowance(90_000, 8000)
    assert small.heap < large.heap and small.page_cache < 2000 < large.page_cache
    assert sum(cramped) <= 3000
    conf = (server.folder / "conf" / "neo4j.conf").read_text()
    assert f"pagecache.size={server.memory().page_cache}m" in conf
