"""Which of the shipped models reads, and how one is named."""

import pickle
import shutil

import pytest
import torch

from causegraph import Extractor
from causegraph.errors import ModelError
from causegraph.models.backend import precision
from causegraph.models.folder import SHIPPED_BY_NAME

BASE, LARGE = SHIPPED_BY_NAME["base"], SHIPPED_BY_NAME["large"]


def test_a_gpu_gets_the_large_model_unless_told_otherwise(monkeypatch):
    monkeypatch.setattr(precision, "_fault_of", lambda device: None)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    on_cpu = Extractor()
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert (on_cpu.folder, Extractor().folder) == (BASE, LARGE)
    assert Extractor(device="cpu").folder == Extractor("base").folder == BASE
    # A worker with a GPU makes the model of the process that sent it the work.
    assert Extractor(**on_cpu.arguments).provenance == on_cpu.provenance


def test_a_gpu_that_pytorch_finds_but_cannot_use_is_passed_over(monkeypatch, caplog):
    def no_kernel(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nCompile with more")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    extractor = Extractor()
    assert (extractor.folder, extractor.networks.device) == (BASE, "cpu")
    assert caplog.text.count("no kernel image is available). The CPU is used.") == 1
    with pytest.raises(ModelError, match=r"cannot use this machine's GPU .* `device` cpu"):
        Extractor(device="cuda")


def test_a_users_model_wins_over_its_shipped_namesake(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "large").mkdir()
    assert Extractor("large").folder == LARGE
    for name in "config.json", "model.safetensors":
        shutil.copy(BASE / name, "large")
    assert Extractor("large").folder.resolve() == tmp_path.resolve() / "large"
    with pytest.raises(ModelError, match=r"no model huge\. Give base or large"):
        Extractor("huge")


def test_a_worker_gets_the_shipped_model_though_it_has_a_namesake(tmp_path, monkeypatch):
    sent = pickle.dumps(Extractor("large").arguments)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "large").mkdir()
    for name in "config.json", "model.safetensors":
        shutil.copy(BASE / name, "large")
    assert Extractor(**pickle.loads(sent)).folder == LARGE
