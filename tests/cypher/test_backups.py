"""Libraries of earlier releases open whole, and nothing replaces a good backup."""

import json
import os
import shutil
import stat

import pytest
from helpers import ROOT

from causegraph import Graph, Library

pytestmark = pytest.mark.slow

FIXTURES = ROOT / "tests/fixtures"
COUNTS = """MATCH (n) WITH count(n) AS nodes MATCH ()-[r]->()
            RETURN nodes, type(r) AS type, count(r) AS links ORDER BY type"""


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    """A library that is not there yet."""
    monkeypatch.setenv("CAUSEGRAPH_HOME", str(tmp_path / "home"))
    with Library() as library:
        yield library
    library.server.stop()


def frozen_records(number):
    return list(map(json.loads, (FIXTURES / f"format-{number}.jsonl").read_text().splitlines()))


def test_the_frozen_format_1_library_opens_and_a_backup_round_trips(elsewhere, cli, tmp_path):
    frozen = [Graph(**record) for record in frozen_records(1)]
    assert cli("db", "restore", FIXTURES / "format-1.dump").exit_code == 0
    assert [g.model_dump() for g in elsewhere.export()] == [g.model_dump() for g in frozen]
    assert "rain" in " ".join(elsewhere.why("the town flooded")[0].nodes)
    assert elsewhere.match("levee-breach-flood")[0].id == "flood"
    assert elsewhere.query("MATCH (c:Concept) RETURN c LIMIT 1")

    before, backup = elsewhere.query(COUNTS), tmp_path / "my library.dump"
    elsewhere.close()
    assert cli("db", "backup", backup).exit_code == 0
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    elsewhere.delete(frozen[0].id)
    elsewhere.close()
    assert "--replace" in cli("db", "restore", backup).stderr
    cut = shutil.copy(backup, tmp_path / "cut.dump")
    os.truncate(cut, backup.stat().st_size // 2)
    assert "unchanged" in cli("db", "restore", cut, "--replace").stderr
    assert f"Restored {len(frozen)}" in cli("db", "restore", backup, "--replace").stderr
    assert elsewhere.query(COUNTS) == before and elsewhere.similar(frozen[0].id)


def test_the_frozen_format_2_library_opens_whole_and_its_table_is_followed(
    elsewhere, cli, extractor, tmp_path
):
    frozen = frozen_records(2)
    assert cli("db", "restore", FIXTURES / "format-2.dump").exit_code == 0
    assert list(map(json.loads, cli("export").stdout.splitlines())) == frozen
    assert [each.size for each in elsewhere.clusters()] == [5, 2]
    assert [row["stale"] for row in elsewhere.corrections()] == [False] * 4

    rows = [each for each in frozen if "incidents.csv" in each["id"]]
    lines = [f"{row['metadata']['site']},{row['date']},{row['text']}\n" for row in rows[:0:-1]]
    (table := tmp_path / "incidents.csv").write_text("".join(["site,date,narrative\n", *lines]))
    report = elsewhere.ingest(table, extractor=extractor)
    assert (report.moved, report.added, report.missing) == (4, 0, 1)
    tank = elsewhere.show(rows[1]["id"])
    assert tank.text == rows[1]["text"] and not elsewhere.why("the tank overflowed")
    elsewhere.undo("last", tank.id)
    assert elsewhere.why("the tank overflowed")[0].nodes[0] == "the valve jammed"


def test_reading_creates_no_library_and_an_empty_one_replaces_no_backup(elsewhere, cli, tmp_path):
    (good := tmp_path / "good.dump").write_text("precious")
    for command in (
        "list",
        "stats",
        "why rain",
        "show x",
        "conflicts",
        "export",
        "report",
        "browser",
    ):
        assert f"no library in {tmp_path}" in cli(*command.split()).stderr, command
    assert cli("db", "backup", good).exit_code == 1
    assert "bank-run" in cli("schemas").stdout
    assert list(tmp_path.iterdir()) == [good]

    cli("db", "start")
    assert "is empty" in cli("db", "backup", good).stderr
    assert good.read_text() == "precious"
