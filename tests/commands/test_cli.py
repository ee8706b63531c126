import csv
import io
import json
import re
import shlex
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from helpers import ROOT
from stories import flood, story

from causegraph.cli import main
from causegraph.commands.flags import FLAGS

pytestmark = pytest.mark.slow

KILN = "The kiln cracked because the thermostat stuck."


def test_ingest_names_a_bad_file_takes_the_rest_and_answers(library, cli, tmp_path):
    (tmp_path / "bad.txt").write_bytes(b"\x00\x01\x02")
    (tmp_path / "kiln.txt").write_text(KILN)
    result = cli("ingest", tmp_path)
    assert result.exit_code == 1
    assert "bad.txt: a binary file" in result.stderr and "1 added" in result.stderr
    [chain] = json.loads(cli("why", "the kiln cracked", "--format", "json").stdout)
    assert "stuck" in chain["nodes"][0] and (chain["sign"], chain["quotes"]) == (1, [KILN])
    assert KILN in cli("why", "the kiln cracked").stdout
    assert KILN in cli("show", "kiln.txt").stdout
    assert cli("delete", tmp_path / "kiln.txt").exit_code == 0
    assert "library is empty" in cli("list").stderr


def test_extract_piped_to_import_is_an_ingest(library, cli):
    graphs = cli("extract", "-", "--format", "jsonl", input=KILN).stdout
    assert cli("import", "-", input=graphs).exit_code == 0
    assert cli("export").stdout == graphs
    [counts] = json.loads(cli("ingest", "-", "--format", "json", input=KILN).stdout)
    assert counts == {"added": 0, "replaced": 0, "unchanged": 1, "failed": 0}


def test_standard_input_may_be_json_lines(cli):
    result = cli("extract", "-", input=json.dumps({"id": "k", "text": KILN}) + "\n{broken\n")
    assert (json.loads(result.stdout)["id"], result.exit_code) == ("k", 1)
    assert "line 2" in result.stderr


def test_nothing_close_is_said_and_json_stays_an_array(library, cli):
    library.import_graphs(flood())
    result = cli("effects", "a violin concerto", "--format", "json")
    assert (json.loads(result.stdout), result.exit_code) == ([], 0)
    assert "No document tells of" in result.stderr


def test_users_text_stays_text(library, cli):
    hostile = "=cmd() \x1b[2J [red]x[/nope] exploded"
    library.import_graphs(story("h", (hostile, "ENABLES", "the fire", 1), title=hostile))
    for command in (
        ["why", "the fire"],
        ["show", "h"],
        ["list"],
        ["effects", hostile],
        ["show", "\x1b"],
    ):
        said = cli(*command, color=True).output
        assert "\x1b" not in said and "\\x1b" in said
    assert "[red]x[/nope]" in cli("list").stdout
    [row] = csv.DictReader(io.StringIO(cli("why", "the fire", "--format", "csv").stdout))
    assert row["chain"].startswith("'=cmd()")
    assert json.loads(cli("list", "--format", "json").stdout)[0]["title"] == hostile


def test_query_takes_parameters_and_needs_leave_to_write(library, cli):
    query = "RETURN $n + 1 AS n, $s AS s, date('2020-01-02') AS d"
    result = cli("query", query, "--param", "n=1", "--param", "s=a=b", "--format", "json")
    assert json.loads(result.stdout) == [{"n": 2, "s": "a=b", "d": "2020-01-02"}]
    refused = cli("query", "CREATE (:Note)")
    assert refused.exit_code == 1 and "--write" in refused.stderr
    assert cli("query", "CREATE (:Note)", "--write").exit_code == 0


def test_db_status_names_the_password_file_but_not_the_password(server, cli):
    result = cli("db", "start", "--format", "json")
    [status] = json.loads(result.stdout)
    assert (status["status"], status["pid"]) == ("running", server.status().pid)
    assert server.password not in result.output


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def test_every_command_has_an_example():
    assert [name for name, each in commands(main) if f"causegraph {name}" not in each.help] == []


def test_only_the_commands_speak_of_flags_and_each_keyword_has_its_flag():
    flags = {flag for _, each in commands(main) for param in each.params for flag in param.opts}
    assert set(FLAGS.values()) <= flags
    for path in (ROOT / "causegraph").rglob("*.py"):
        if "commands" not in path.parts:
            assert not flags & set(re.findall(r"--[a-z-]+", path.read_text())), path


def test_the_examples_in_the_help_work(new_library, cli, tmp_path, monkeypatch):
    """Those of the commands that need nothing but the examples, in an order that suits them."""
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(ROOT / "examples")
    first, last = ["ingest", "match", "cluster"], ["schemas delete", "delete"]
    apart = ("train", "evaluate", "datasets", "db stop", "db backup", "db restore", "kinds import")
    helps = {name: each.help for name, each in commands(main) if not name.startswith(apart)}
    said = {}
    for name in [*first, *(name for name in helps if name not in first + last), *last]:
        for line in re.findall(r"^ *causegraph ([^|\n]+?)(?: > \S+)?$", helps[name], re.MULTILINE):
            result = cli(*shlex.split(line))
            assert result.exit_code == 0 and result.output.strip(), (line, result.output)
            said.setdefault(name, result.stdout)
    answers = {
        "why": "levee on the Tessel River breached",
        "effects": "rejected every connection",
        "stops": "firefighters",
        "chains": "levee-breach-flood.txt",
        "similar": "barriers-hold-back-flood.md",
        "match": "Flood (flood)",
        "cookbook": "never repaired it",
        "induce": "commonest causes",
        "export": '"relation": "BLOCKS"',
    }
    assert [name for name, words in answers.items() if words not in said[name]] == []
    assert (
        "levee-breach-flood" not in cli("list").stdout and "election" not in cli("schemas").stdout
    )


def test_an_empty_library_says_what_to_do(library, cli):
    for command in (
        "list",
        "stats",
        "cluster",
        "motifs",
        "report",
        "why rain",
        "show x",
        "conflicts",
    ):
        assert "causegraph ingest" in cli(*command.split()).stderr, command


def test_shell_completion(cli):
    words = {"COMP_WORDS": "causegraph why x --su", "COMP_CWORD": "3"}
    result = cli(prog_name="causegraph", env=words | {"_CAUSEGRAPH_COMPLETE": "bash_complete"})
    assert result.stdout.split() == ["plain,--summary"]


@pytest.mark.parametrize("format", ["table", "csv"])
def test_output_is_utf8_whatever_the_locale(library, format):
    command = ["query", "RETURN $name AS name", "--param", "name=Zoë 洪水", "--format", format]
    result = CliRunner(charset="ascii").invoke(main, command, catch_exceptions=False)
    assert "Zoë 洪水" in result.stdout_bytes.decode()
