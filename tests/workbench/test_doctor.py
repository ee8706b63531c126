import pytest
import torch

from causegraph.models import extractor
from causegraph.models.embedding import sentences
from causegraph.workbench import doctor

pytestmark = pytest.mark.slow


def test_every_check_passes_on_a_cpu(library, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    rows = {row["check"]: row for row in library.doctor()}
    assert {row["status"] for row in rows.values()} == {"ok"}
    assert rows["device"]["detail"].endswith("in int8")


def test_with_a_gpu_it_also_fetches_what_the_cpu_and_the_generator_need(monkeypatch):
    loaded = []
    monkeypatch.setattr(doctor, "device_type", lambda: "cuda")
    monkeypatch.setattr(doctor, "reading_precision", lambda _: "bfloat16")
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "a card")
    monkeypatch.setattr(sentences, "_twin", lambda: loaded.append("twin"))
    monkeypatch.setattr(sentences, "_original", lambda name: loaded.append("original"))
    monkeypatch.setattr(
        extractor.Extractor, "__call__", lambda self, _: loaded.append((self.name, self.folder))
    )
    assert doctor._device() == "cuda (a card), in bfloat16"
    assert loaded == ["twin", "original", ("both", extractor.folder.SHIPPED)]
