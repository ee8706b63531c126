"""`ingest --ray` on a real local cluster, which reports no usage."""

import json
import os
import pickle
import re
import socket
import subprocess
import sys

import numpy as np
import psutil
import pytest
import ray
from helpers import EXAMPLES

from causegraph import Document, Extractor
from causegraph.errors import CausegraphError, ModelError
from causegraph.ingest.on_ray import cluster, workers
from causegraph.models.embedding.graphs import GraphEmbedder

pytestmark = pytest.mark.slow

VECTORS = """MATCH (n:CausalNode|InstanceGraph)
             RETURN n.uid AS uid, n.embedding AS vector ORDER BY uid"""
LINKS = "MATCH (a)-[r]->(b) RETURN a.uid, type(r), b.uid ORDER BY a.uid, type(r), b.uid"


@pytest.fixture(scope="module")
def address():
    with cluster.joined("local"):
        yield ray.get_runtime_context().gcs_address


@pytest.fixture
def folder(tmp_path):
    """Some examples, a bad file, a repeated id, and a table of several batches."""
    for example in sorted(EXAMPLES.glob("*.md"))[:3]:
        (tmp_path / example.name).write_bytes(example.read_bytes())
    (tmp_path / "bad.txt").write_bytes(b"\x00\x01")
    rows = [
        {"id": n % 29, "text": f"The kiln {n} cracked because the thermostat stuck." + " " * 8000}
        for n in range(30)
    ]
    (tmp_path / "kilns.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return tmp_path


def contents(library):
    vectors = np.array([row["vector"] for row in library.query(VECTORS)])
    return list(library.export()), library.query(LINKS), vectors


def actors():
    """Of this test's own cluster alone."""
    workers = psutil.Process().children(recursive=True)
    return [
        each
        for each in workers
        if each.status() != psutil.STATUS_ZOMBIE and "Replica" in " ".join(each.cmdline())
    ]


def test_the_library_equals_one_process_s_though_a_worker_is_killed(
    library, address, extractor, folder
):
    sources = [folder, Document(id="given", text="Rain broke the levee.")]
    alone = library.ingest(sources, extractor=extractor)
    graphs, links, vectors = contents(library)
    library.delete([graph.id for graph in graphs])
    killed = []

    def kill_once(report):
        if report.added and not killed:
            assert report.added < alone.added
            killed.extend(actors())
            for each in killed:
                each.kill()

    assert library.ingest(sources, ray=True, actors=2, progress=kill_once) == alone
    assert killed and alone.added == 33 and len(alone.failures) == 2
    assert contents(library)[:2] == (graphs, links)
    assert np.allclose(contents(library)[2], vectors, atol=1e-5)


def test_the_command_joins_a_cluster_relays_notices_and_skips_what_it_has(
    library, address, extractor, tmp_path
):
    (table := tmp_path / "t.csv").write_text("a,story\n1,The pump failed so the tank overflowed\n")
    library.ingest(table, extractor=extractor)
    command = [sys.executable, "-m", "causegraph", "ingest", "--ray", address, table]
    done = subprocess.run(command, capture_output=True, text=True)
    assert address.startswith("127.0.0.1:")
    passing = re.compile("^So far:|ray log level")  # A slow start brings a line of progress.
    assert [line for line in done.stderr.splitlines() if not passing.search(line)] == [
        "Joining Ray",
        f'{table}: taking the text from the column "story"',
        "Documents: 0 added, 0 replaced, 1 unchanged, 0 failed. Files: 1 read",
    ]


def test_a_path_after_the_flag_is_no_address(library, address, cli, tmp_path):
    result = cli("ingest", "--ray", tmp_path / "absent.txt")
    assert result.exit_code == 1 and "absent.txt: No such file" in result.stderr
    assert "with --ray" in cli("ingest", tmp_path, "--actors", "2").stderr


def test_a_wrong_address_is_one_clear_error(library, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        own = f"127.0.0.1:{silent.getsockname()[1]}"
        assert "No Ray cluster answers" in cli("ingest", tmp_path, "--ray", own).stderr
        assert "HOST:PORT" in cli("ingest", tmp_path, "--ray", f"ray://{own}").stderr


def test_a_gpu_that_is_not_cuda_s_is_not_counted():
    """The cluster claims two, as Ray would on a machine with Apple's or Intel's."""
    program = """import ray
from functools import partial
from causegraph.ingest.on_ray import cluster, stages
ray.init = partial(ray.init, num_gpus=2)
with cluster.joined("local"):
    stages.device_type = lambda: "cpu"
    print(ray.cluster_resources()["GPU"], stages.cuda_gpus())
    stages.device_type = lambda: "cuda"
    print(stages.cuda_gpus())"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.split()[-3:] == ["2.0", "0", "2"]


def test_a_worker_with_other_models_is_refused():
    models = workers.Models.of(Extractor(threshold=0.7), GraphEmbedder())
    assert models.make()[0].threshold == 0.7
    models.identity = models.identity[0] | {"weights": "other"}, models.identity[1]
    with pytest.raises(ModelError, match="every node"):
        list(workers.received(workers.Replica(models)(workers.pack([])), print))


def test_a_batch_that_always_kills_its_worker_ends_the_ingest(library, address, monkeypatch):
    class Fatal:
        def __reduce__(self):
            return os._exit, (1,)

    monkeypatch.setattr(workers, "pack", lambda batch: {"item": pickle.dumps(Fatal())})
    monkeypatch.setattr("causegraph.ingest.on_ray.stages._RETRIES", 1)
    with pytest.raises(CausegraphError, match="Ray gave up"):
        library.ingest(Document(id="d", text="Rain fell."), ray=True)
