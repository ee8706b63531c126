"""Nothing is lost when a process is killed, and a fault is one clear line."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import neo4j
import psutil
import pytest
from stories import flood, story, told

from causegraph import Document, Graph, Library
from causegraph.cypher import connection
from causegraph.errors import CausegraphError, DatabaseError, ModelError
from causegraph.server.private import PrivateServer

FIXTURES = Path(__file__).parent / "fixtures"
CAUSEGRAPH = [sys.executable, "-m", "causegraph"]
COUNTS = """MATCH (n) WITH count(n) AS nodes MATCH ()-[r]->()
            RETURN nodes, type(r) AS type, count(r) AS links ORDER BY type"""


def reports(numbers):
    """Each is long enough to be committed with few others."""
    text = "The kiln {} cracked because the thermostat stuck." + " " * 8000
    return [Document(id=f"r{n:03}", text=text.format(n)) for n in numbers]


def written(path, documents):
    path.write_text("".join(each.model_dump_json() + "\n" for each in documents))
    return path


def kill(server):
    psutil.Process(server.status().pid).kill()
    while server.status():
        time.sleep(0.05)


def start_ingest(library, path):
    """Returns once it has committed more than the library had."""
    before = library.stats()["documents"]
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    process = subprocess.Popen([*CAUSEGRAPH, "ingest", path], stderr=subprocess.PIPE, text=True)
    signal.signal(signal.SIGINT, usual)
    while library.stats()["documents"] == before:
        assert process.poll() is None, process.communicate()[1]
        time.sleep(0.02)
    return process


def test_an_ingest_goes_on_after_ctrl_c_and_kills(library, server, extractor, tmp_path):
    path = written(tmp_path / "reports.jsonl", documents := reports(range(90)))
    process = start_ingest(library, path)
    process.send_signal(signal.SIGINT)
    assert "Interrupted after" in process.communicate()[1] and process.returncode == 130

    process = start_ingest(library, path)
    process.kill()
    process.communicate()

    process = start_ingest(library, path)
    finished = library.stats()["documents"]
    kill(server)
    message = process.communicate()[1].splitlines()
    assert process.returncode == 1 and "Repeat the command" in message[-1]
    assert not any("Traceback" in line for line in message)

    library.close()
    held = library.list()
    assert finished <= len(held) < len(documents) and all(row["links"] == 1 for row in held)
    report = library.ingest(path, extractor=extractor)
    assert (report.unchanged, report.added) == (len(held), len(documents) - len(held))


def test_four_writers_with_readers_end_as_one_would(library):
    graphs = [
        told(f"g{n}", f"rain -ENABLES-> flood {n % 3} -BLOCKS-> the harvest").model_copy(
            update={"metadata": {"n": n}}
        )
        for n in range(24)
    ]
    library.import_graphs(graphs)
    expected = library.query(COUNTS), list(library.export())
    library.delete([graph.id for graph in graphs])

    def write(start):
        with Library() as own:
            return sum(own.import_graphs(g).added for g in (graphs * 2)[start : start + 15])

    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write, start) for start in range(0, 24, 6)]
        while not all(writer.done() for writer in writers):
            assert all(row["links"] == 2 for row in library.list())
            assert all(len(chain.links) == 2 for chain in library.why("the harvest"))
    assert sum(writer.result() for writer in writers) == 24
    assert (library.query(COUNTS), list(library.export())) == expected


def test_a_failed_extraction_keeps_the_old_graph(library, extractor, monkeypatch):
    def fail(*_):
        raise ModelError("out of memory")

    library.import_graphs(flood())
    monkeypatch.setattr(type(extractor), "_graphs", fail)
    with pytest.raises(CausegraphError):
        library.ingest(Document(id="flood", text="Other words."), extractor=extractor)
    assert library.show("flood") == flood()


def test_a_server_that_is_too_old_is_named(server, monkeypatch):
    monkeypatch.setattr(neo4j.ServerInfo, "agent", "Neo4j/4.4.30")
    with pytest.raises(DatabaseError, match=r"version 4\.4, and 5\.26"):
        Library().stats()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_one_line_on_export(library):
    library.import_graphs(flood())
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*CAUSEGRAPH, "export"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode and done.stderr.count(b"\n") == 1 and b"No space" in done.stderr


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs Linux")
def test_a_server_that_cannot_write_says_so_and_loses_nothing(library, server, cli):
    library.import_graphs(flood())
    psutil.Process(server.status().pid).rlimit(psutil.RLIMIT_FSIZE, (1, 1))
    result = cli("import", "-", input=told("more", "a -ENABLES-> b").to_json())
    library.close()
    kill(server)
    assert result.exit_code == 1 and result.stderr.count("\n") == 1 and "disk" in result.stderr
    assert list(library.export()) == [flood()]


def test_a_first_run_with_no_network_is_one_line_and_a_later_one_works(extractor, tmp_path):
    extractor([Document(id="fills the cache", text="Rain fell.")])

    def extract(**environment):
        return subprocess.run(
            [*CAUSEGRAPH, "extract", "-"],
            input="The kiln cracked because the thermostat stuck.",
            env=os.environ | {"HF_HUB_OFFLINE": "1"} | environment,
            capture_output=True,
            text=True,
        )

    first = extract(
        HF_HOME=str(tmp_path), HF_HUB_CACHE=str(tmp_path), CAUSEGRAPH_CACHE=str(tmp_path)
    )
    assert first.stderr.count("\n") == 1 and "first use needs a connection" in first.stderr
    assert json.loads(extract().stdout)["edges"]


def test_a_slow_query_is_ended(library, monkeypatch):
    monkeypatch.setattr(connection, "QUERY_SECONDS", 0.1)
    endless = "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b RETURN sum(a % b)"
    monkeypatch.setattr(connection, "cypher", lambda _: endless)
    with pytest.raises(DatabaseError, match="Narrow"):
        library.stats()


def test_odd_strings_stay_data_everywhere(library, cli):
    odd = "'\"`/\\ a:b* AND (c~ ${x} \x1b[2J fire " + "z" * 40_000
    graph = story(odd, (odd, "ENABLES", "the fire", 1), title=odd, metadata={odd: odd})
    graph.nodes[0].type = odd
    library.import_graphs([graph, flood()])
    assert library.show(odd) == graph and library.why("the fire")[0].nodes[0] == odd
    for command in (
        ["effects", odd[:5000], "--summary"],
        ["why", "the fire", "--type", odd, "--source", odd, "--exclude", odd],
        ["similar", odd],
        ["match", odd],
        ["show", odd, "--schema"],
        ["review", odd, "--accept", graph.edges[0].id],
        ["delete", odd],
    ):
        result = cli(*command, color=True)
        assert result.exit_code == 0 and "\x1b" not in result.output
    assert "10,000 characters" in cli("why", odd).stderr


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.setenv("CAUSEGRAPH_HOME", str(tmp_path / "home"))
    with Library() as library:
        yield library
    PrivateServer().stop()


def test_the_frozen_format_1_library_opens_and_a_backup_round_trips(elsewhere, cli, tmp_path):
    frozen = [Graph(**json.loads(line)) for line in (FIXTURES / "format-1.jsonl").open()]
    assert cli("db", "restore", FIXTURES / "format-1.dump").exit_code == 0
    assert [g.model_dump() for g in elsewhere.export()] == [g.model_dump() for g in frozen]
    assert "rain" in " ".join(elsewhere.why("the town flooded")[0].nodes)
    assert elsewhere.match("levee-breach-flood")[0].id == "flood"
    assert elsewhere.query("MATCH (c:Concept) RETURN c LIMIT 1")

    before, backup = elsewhere.query(COUNTS), tmp_path / "my library.dump"
    elsewhere.close()
    assert cli("db", "backup", backup).exit_code == 0
    elsewhere.delete(frozen[0].id)
    elsewhere.close()
    assert "--replace" in cli("db", "restore", backup).stderr
    cut = shutil.copy(backup, tmp_path / "cut.dump")
    os.truncate(cut, backup.stat().st_size // 2)
    assert "unchanged" in cli("db", "restore", cut, "--replace").stderr
    assert f"Restored {len(frozen)}" in cli("db", "restore", backup, "--replace").stderr
    assert elsewhere.query(COUNTS) == before and elsewhere.similar(frozen[0].id)
