"""The llm extractor against a real server. It runs where `llama-server` is on the PATH."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import gguf
import pytest
from huggingface_hub import snapshot_download
from safetensors.torch import load_file

from causegraph import Document, Extractor

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("llama-server"), reason="needs llama-server"),
]


def convert(target):
    """Write the model in llama.cpp's format."""
    folder = Path(snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_bytes())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    out = gguf.GGUFWriter(target, "llama")
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(heads["q_proj"])
    out.add_head_count_kv(heads["k_proj"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    vocabulary, special = tokenizer["model"]["vocab"], len(tokenizer["added_tokens"])
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(sorted(vocabulary, key=vocabulary.get))
    out.add_token_types([3] * special + [1] * (len(vocabulary) - special))
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(out)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weight in load_file(folder / "model.safetensors").items():
        if count := heads.get(name.split(".")[-2]):  # The two order a head's rotated pairs apart.
            weight = weight.view(count, 2, -1, weight.shape[1]).transpose(1, 2).flatten(0, 2)
        weight = weight.half() if weight.ndim > 1 else weight.float()
        out.add_tensor(names.get_name(name, (".weight",)), weight.numpy())
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


@pytest.fixture
def endpoint(tmp_path):
    convert(model := tmp_path / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = "--model", model, "--host", "127.0.0.1", "--port", str(port), "--ctx-size", "4096"
    with subprocess.Popen(["llama-server", *options]) as server:
        while server.poll() is None:
            with suppress(OSError):
                build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/health").close()
                break
            time.sleep(0.5)
        yield f"http://127.0.0.1:{port}/v1"
        server.terminate()


def test_a_small_model_writes_a_grounded_graph(endpoint):
    text = "Heavy rain caused the levee to break."
    llm = Extractor(name="llm", endpoint=endpoint, llm_model="small", concurrency=1)
    [graph] = llm([Document(id="levee", text=text)])
    assert graph.edges and all(node.mentions for node in graph.nodes)
    assert {(*edge.extractors, edge.evidence[0].of(text)) for edge in graph.edges} == {
        ("llm", text)
    }
