import hashlib
import socket
import stat
import subprocess
import sys
import time
import urllib.request

import psutil
import pytest
from stories import flood

from causegraph import Library
from causegraph.errors import DatabaseError
from causegraph.server import jars
from causegraph.server.memory import allowance
from causegraph.server.private import PrivateServer, is_listening


def test_the_server_is_private(server):
    running = server.status()
    listening = [
        c.laddr for c in psutil.Process(running.pid).net_connections() if c.status == "LISTEN"
    ]
    assert {address.port for address in listening} == {running.bolt, running.http}
    assert all(address.ip.endswith("127.0.0.1") for address in listening)
    assert stat.S_IMODE(server.password_file.stat().st_mode) == 0o600


def test_it_reports_no_usage_and_serves_browser(server, library):
    setting = "SHOW SETTINGS 'dbms.usage_report.enabled' YIELD value"
    assert library.query(setting) == [{"value": "false"}]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(server.status().browser) as page:
        assert b"Neo4j Browser" in page.read()


@pytest.mark.slow
def test_two_starts_get_one_server_and_a_killed_one_heals(tmp_path, monkeypatch, cli):
    monkeypatch.setenv("CAUSEGRAPH_HOME", str(tmp_path))
    server = PrivateServer()
    command = [sys.executable, "-m", "causegraph", "db", "start", "--format", "json"]
    try:
        starts = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
        first, second = (start.communicate()[0] for start in starts)
        assert first == second and b"running" in first
        with Library() as library:
            library.import_graphs(flood())
        killed = server.status()
        psutil.Process(killed.pid).kill()
        while server.status() or is_listening(killed.bolt):
            time.sleep(0.1)
        assert "stopped" in cli("db", "status").stdout
        with socket.create_server(("127.0.0.1", killed.bolt)), Library() as library:
            assert library.show("flood") == flood()
        assert "Stopped" in cli("db", "stop").stderr
        assert "not running" in cli("db", "stop").stderr
    finally:
        server.stop()


def test_an_outside_server_is_chosen_by_the_environment(
    server, library, tmp_path, monkeypatch, cli
):
    library.import_graphs(flood())
    monkeypatch.setenv("CAUSEGRAPH_HOME", str(tmp_path / "unused"))
    monkeypatch.setenv("NEO4J_URI", server.status().uri)
    monkeypatch.setenv("NEO4J_PASSWORD", server.password)
    assert "Spring flood" in cli("list").stdout
    assert cli("db", "stop").exit_code == 1
    assert not (tmp_path / "unused").exists()
    monkeypatch.setenv("NEO4J_PASSWORD", "a-wrong-secret")
    result = cli("list")
    assert "refused the login" in result.stderr and "a-wrong-secret" not in result.output


def test_an_unreachable_or_misspelt_address_is_explained():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(DatabaseError, match="Cannot reach"):
            Library(uri=f"bolt://{address}").stats()
        for uri in f"bolt://neo4j:secret@{address}", f"http://{address}", f"bolt://{address}x":
            with pytest.raises(DatabaseError, match="Write NEO4J_URI as bolt") as error:
                Library(uri=uri).stats()
            assert "secret" not in str(error.value)


def test_a_download_is_kept_only_if_its_checksum_is_right(tmp_path, monkeypatch):
    listing, served = tmp_path / "jars.txt", [b"cut sh", b"whole", b"whole"]
    listing.write_text(f"{hashlib.sha256(b'whole').hexdigest()} group:name:1:\n")

    def download(_, folder):
        (folder / "name.jar").write_bytes(served.pop(0))
        return folder / "name.jar"

    monkeypatch.setenv("CAUSEGRAPH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(jars, "_download", download)
    with pytest.raises(DatabaseError, match="damaged"):
        jars.fetch(listing)
    assert not list(tmp_path.rglob("*.jar"))
    [jar] = jars.fetch(listing).glob("*.jar")
    assert jars.fetch(listing) == jar.parent and len(served) == 1
    jar.write_bytes(b"rotted")
    jars.fetch(listing)
    assert jar.read_bytes() == b"whole"


def test_the_server_s_memory_follows_the_library_within_the_machine(server):
    small, large, cramped = allowance(1, 24_000), allowance(2000, 24_000), allowance(90_000, 8000)
    assert small.heap < large.heap and small.page_cache < 2000 < large.page_cache
    assert sum(cramped) <= 3000
    conf = (server.folder / "conf" / "neo4j.conf").read_text()
    assert f"pagecache.size={server.memory().page_cache}m" in conf
