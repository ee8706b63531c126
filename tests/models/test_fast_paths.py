"""Each fast way gives the answers of the plain one."""

import numpy as np
import pytest
import torch
from helpers import ROOT
from sentence_transformers import SentenceTransformer
from stories import flood, told

from benchmarks.rounds import concatenating
from causegraph import Extractor
from causegraph.errors import ModelError
from causegraph.loader.files import read_documents
from causegraph.models import folder
from causegraph.models.backend.trained_weights import with_weights
from causegraph.models.embedding import gat
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.models.embedding.sentences import Embedder
from causegraph.models.ilif.compiled import CompiledNetwork
from causegraph.models.ilif.config import IlifSettings
from causegraph.models.ilif.pairs import Events
from causegraph.models.ilif.reading import read
from causegraph.models.ilif.rounds import Ilif

pytestmark = pytest.mark.slow

EXAMPLES = sorted((ROOT / "examples").glob("*.txt"))


def test_the_onnx_twin_gives_the_sentence_model_s_vectors():
    texts = ["rain", "Zoë's café burned", "", "洪水", "rain", EXAMPLES[0].read_text() * 9]
    exact = SentenceTransformer(Embedder.name, device="cpu").encode(texts)
    assert np.allclose(Embedder().array(texts), exact, atol=1e-5)


def test_numpy_gives_the_graph_network_s_vectors():
    config = gat.GatConfig.model_validate_json(folder.read_config(folder.SHIPPED_GAT))
    network = with_weights(gat.GraphAttentionNetwork(config), folder.SHIPPED_GAT).eval()
    unlinked = flood().model_copy(update={"edges": []})
    shapes = GraphEmbedder()([flood(), told("short", "rain -BLOCKS-> fire"), unlinked])
    exact = network(gat.PackedGraphs(shapes, config.tags)).detach()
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


@pytest.fixture(scope="module")
def full():
    return Extractor(device="cpu", precision="float32")


@pytest.mark.parametrize(
    "text", ["It exploded", "Rain fell.", EXAMPLES[0].read_text() * 2], ids=len
)
def test_each_compiled_stage_gives_pytorch_s_answers_at_any_size(full, text, monkeypatch):
    """The windows' stage is in int8, so it is only near, and may choose other faint events."""
    eager, compiled = full.networks.ilif, Extractor(device="cpu").networks.ilif
    run, seen = eager.run, set()

    def both(stage, inputs):
        exact, ours = run(stage, inputs), compiled.run(stage, inputs)
        seen.add(stage)
        assert ours.keys() == exact.keys()
        if stage == "windows":
            assert ours["likely"].max() == pytest.approx(exact["likely"].max(), abs=0.15)
            for name in "meaning", "name_words", "actor_words":
                assert np.corrcoef(ours[name].ravel(), exact[name].ravel())[0, 1] > 0.95
        else:
            for name in exact:
                np.testing.assert_allclose(ours[name], exact[name], 1e-3, 1e-3, err_msg=name)
        return exact

    monkeypatch.setattr(eager, "groups", compiled.groups)
    monkeypatch.setattr(eager, "run", both)
    read(eager, [text])
    assert seen == {"windows", "actors", "name_choices", "name_step", "document"}


def test_a_batch_is_halved_when_memory_runs_out(full, monkeypatch):
    texts = [f"The {thing} cracked because the thermostat stuck." for thing in ("kiln", "pot")] * 3
    encoder, sizes, room = full.networks.ilif.network.encoder, [], 6

    def names():
        readings = read(full.networks.ilif, texts)
        return [[trigger.name for trigger in each.triggers.values()] for each in readings]

    def cramped(batch, forward=encoder.forward):
        sizes.append(len(batch.ids))
        if len(batch.ids) > room:
            raise torch.OutOfMemoryError
        return forward(batch)

    monkeypatch.setattr(encoder, "forward", cramped)
    expected, room = names(), 2
    assert names() == expected and "the thermostat stuck" in expected[0]
    assert sizes == [6, 6, 3, 1, 2, 1, 2]
    room = 0
    with pytest.raises(ModelError, match="too little free memory"):
        names()


def test_int8_finds_nearly_the_links_of_float32_whatever_the_batch(full):
    def links(graphs):
        starts = [{node.id: node.mentions[0].start for node in g.nodes} for g in graphs]
        return {
            (graph.id, at[edge.source], at[edge.target], edge.relation)
            for graph, at in zip(graphs, starts, strict=True)
            for edge in graph.edges
        }

    documents = list(read_documents(EXAMPLES[:6]))
    fast = Extractor(device="cpu", precision="int8")
    ours, exact = links(graphs := fast(documents)), links(full(documents))
    assert 2 * len(ours & exact) / (len(ours) + len(exact)) > 0.85
    assert isinstance(fast.networks.ilif, CompiledNetwork)
    assert fast(documents[2:3]) == graphs[2:3]
