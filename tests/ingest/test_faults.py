"""Nothing is lost when a process is killed, and a fault is one clear line."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import huggingface_hub.constants
import neo4j
import psutil
import pytest
from stories import flood, story, told

from causegraph import Document, Extractor, Library, Link, Span
from causegraph.cypher import connection
from causegraph.errors import DatabaseError, ModelError
from causegraph.models.networks import Networks

pytestmark = pytest.mark.slow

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

    seen = set()
    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write, start) for start in range(0, 24, 6)]
        while not all(writer.done() for writer in writers):
            seen |= {row["links"] for row in library.list()}
            seen |= {len(chain.links) for chain in library.why("the harvest")}
    assert seen == {2}
    assert sum(writer.result() for writer in writers) == 24
    assert (library.query(COUNTS), list(library.export())) == expected


def test_a_failed_extraction_keeps_the_old_graph(library, extractor, monkeypatch):
    def fail(*_):
        raise ModelError("out of memory")

    library.import_graphs(flood())
    monkeypatch.setattr(Networks, "graphs", fail)
    with pytest.raises(ModelError, match="out of memory"):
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
    notice, error = first.stderr.splitlines()
    assert notice.startswith("Preparing") and "first use needs a connection" in error
    assert json.loads(extract().stdout)["edges"]


def test_a_slow_query_is_ended(library, monkeypatch):
    endless = "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b RETURN sum(a % b)"
    with monkeypatch.context() as patch, pytest.raises(DatabaseError, match="Narrow"):
        patch.setattr(connection, "QUERY_SECONDS", 0.1)
        patch.setattr(connection, "cypher", lambda _: endless)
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
        assert "\\x1b[2J" in result.output or command[0] in ("similar", "match"), command[0]
    assert [row["id"] for row in library.list()] == ["flood"]
    assert "10,000 characters" in cli("why", odd).stderr


def test_a_text_without_punctuation_has_short_quotes(library, extractor):
    text = "the kiln cracked because the thermostat stuck " + "and the yard was quiet " * 300
    library.ingest(Document(id="d", text=text), extractor=extractor)
    [chain] = library.why("the kiln cracked")
    assert all(len(quote) < 1000 and quote in text for quote in chain.quotes)
    assert "cracked because the thermostat stuck" in chain.quotes[0]


def test_a_graph_whose_every_link_quotes_all_of_a_long_text_is_stored(library):
    graph = story("d", *((f"a{n}", "ENABLES", f"b{n}", 1) for n in range(100)))
    graph.text += "word " * 40_000
    for edge in graph.edges:
        edge.evidence = [Span(start=0, end=len(graph.text))]
    library.import_graphs(graph)
    for link in Link.all_of(library.show("d")):
        [quote] = link.quotes
        assert f"{link.cause} enables {link.effect}." in quote and len(quote) < 1000


def test_with_everything_cached_no_connection_is_opened_but_to_neo4j(library, extractor, tmp_path):
    library.ingest(Document(id="fills the cache", text="Rain fell."), extractor=extractor)
    (tmp_path / "kiln.txt").write_text("The kiln cracked because the thermostat stuck.")
    program = f"""
import json, os, sys

def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"  # Its sockets are not Python's.
    if event in ("socket.connect", "socket.getaddrinfo"):
        address = arguments[1] if event == "socket.connect" else arguments
        seen.add(f"{{address[0]}}:{{address[1]}}")
        if address[0] != "127.0.0.1":
            raise OSError("refused")

seen = set()
sys.addaudithook(watch)
from causegraph import Extractor, Library

for precision in "int8", "float32":
    Library().ingest({str(tmp_path / "kiln.txt")!r}, extractor=Extractor(precision=precision))
assert Library().why("the kiln cracked")
print(json.dumps(sorted(seen)))"""
    hub = os.environ.get("HF_HUB_CACHE") or huggingface_hub.constants.HF_HUB_CACHE
    plain = {k: v for k, v in os.environ.items() if not k.endswith(("TELEMETRY", "OFFLINE"))}
    plain |= {"HF_HOME": str(tmp_path / "no other files"), "HF_HUB_CACHE": hub}
    Extractor(precision="float32").networks.ilif  # noqa: B018
    seen = json.loads(subprocess.check_output([sys.executable, "-c", program], env=plain))
    running = library.server.status()
    assert set(seen) == {f"127.0.0.1:{running.bolt}", f"127.0.0.1:{running.http}"}
