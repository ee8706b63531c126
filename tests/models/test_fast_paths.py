"""Each fast way gives the answers of the plain one."""

import numpy as np
import pytest
import torch
from helpers import ROOT
from sentence_transformers import SentenceTransformer
from stories import flood, told

from benchmarks.rounds import concatenating
from causegraph import Extractor
from causegraph.loader.files import read_documents
from causegraph.models import folder
from causegraph.models.backend.trained_weights import with_weights
from causegraph.models.embedding import gat
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.models.embedding.sentences import Embedder
from causegraph.models.ilif.pairs import Events
from causegraph.models.ilif.rounds import Ilif, IlifSettings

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
    assert fast.networks.ilif.is_compiled and fast(documents[2:3]) == graphs[2:3]
