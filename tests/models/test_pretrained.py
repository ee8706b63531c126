"""Base models are pinned, and a hub's faults are explained. The hub is a mock on loopback."""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import torch
from safetensors.numpy import load_file, save_file
from stories import flood

from causegraph.errors import ModelError
from causegraph.models import folder
from causegraph.models.backend.hub import SHIPPED_REVISIONS
from causegraph.models.backend.trained_weights import save_network
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.models.ilif.config import IlifConfig
from causegraph.models.ilif.layers import Dropout
from causegraph.models.ilif.loading import new_network

pytestmark = pytest.mark.slow

ROBERTA = "FacebookAI/roberta-base"
LATEST = "f" * 40


class Hub(BaseHTTPRequestHandler):
    """Each file holds the revision that it is from."""

    def do_HEAD(self):
        self.revision = self.path.split("/")[-2].replace("main", LATEST)
        is_gone = self.server.fault == "gone" and self.revision != LATEST
        self.send_response(404 if is_gone else 200)
        self.send_header(*("X-Error-Code", "RevisionNotFound") if is_gone else ("ETag", '"a"'))
        self.send_header("X-Repo-Commit", self.revision)
        self.send_header("Content-Length", "40")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"" if self.server.fault == "dropped" else self.revision.encode())

    def log_message(self, *_):
        pass


def fetch(tmp_path, fault=None):
    program = f"""
import time
time.sleep = lambda seconds: None
from causegraph.models.backend.hub import hub_file
print(hub_file("{ROBERTA}", "config.json").read_text())"""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.fault = fault
        threading.Thread(target=hub.serve_forever, args=(0.01,)).start()
        own = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_OFFLINE": "0"}
        own |= {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "NO_PROXY": "127.0.0.1"}
        done = subprocess.run(
            [sys.executable, "-c", program], env=os.environ | own, capture_output=True, text=True
        )
        hub.shutdown()
    return done.stdout.strip(), done.stderr


def test_the_recorded_revision_is_fetched_though_there_is_a_later_one(tmp_path):
    assert fetch(tmp_path)[0] == SHIPPED_REVISIONS[ROBERTA]


def test_a_revision_that_the_hub_has_lost_is_named(tmp_path):
    content, messages = fetch(tmp_path, "gone")
    assert content == LATEST and "no longer has" in messages


def test_a_dropped_download_is_explained_and_can_be_repeated(tmp_path):
    last_line = fetch(tmp_path, "dropped")[1].splitlines()[-1]
    assert "ModelError" in last_line and "repeat the command" in last_line
    assert fetch(tmp_path)[0] == SHIPPED_REVISIONS[ROBERTA]


def test_a_trained_model_records_its_base_s_revision(tmp_path):
    save_network(new_network(IlifConfig(rank=1, adapted_layers=1)), tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    assert config["base_revision"] == SHIPPED_REVISIONS[ROBERTA]


@pytest.mark.parametrize("name", ["layers.1.views.weight", "enter.bias", "centre"])
@pytest.mark.parametrize("is_cut", [False, True])
def test_a_graph_model_that_lacks_part_of_a_layer_is_called_damaged(tmp_path, name, is_cut):
    shutil.copy(folder.SHIPPED_GAT / "config.json", tmp_path)
    weights = load_file(folder.SHIPPED_GAT / "model.safetensors")
    whole = weights.pop(name)
    save_file(weights | ({name: whole[:3]} if is_cut else {}), tmp_path / "model.safetensors")
    with pytest.raises(ModelError, match="damaged"):
        GraphEmbedder(tmp_path)([flood()])


def test_dropout_keeps_its_mask_on_the_device_of_its_input():
    """The meta device stands in for mps: neither can be multiplied by a CPU's tensor."""
    assert Dropout(0.5)(torch.ones(4, 4, device="meta")).device.type == "meta"
