"""The docs show what the product really prints. `make docs` rewrites what has gone stale."""

import os
import re
import shlex
import shutil

import click
import pytest
from helpers import ROOT

from causegraph import Library
from causegraph.cli import main
from causegraph.commands.printing import output

IS_REWRITING = bool(os.environ.get("CAUSEGRAPH_REWRITE_DOCS"))
TUTORIAL = ROOT / "docs/tutorial.md"
PAGES = list(dict.fromkeys([TUTORIAL, *ROOT.glob("*.md"), *sorted(ROOT.glob("[dl]*/*.md"))]))
WIDE = {"terminal_width": 110, "max_content_width": 110}
SHOWN = re.compile(r"(?ms)^```console\n(.*?)^```$")
CORRECTION = re.compile(r"\b[0-9a-f]{8}\b")  # Its id is a hash of the document's whole path.
DECIMAL = re.compile(r"\d+\.\d+")


def helps(command, name="causegraph", parent=None):
    context = click.Context(command, parent, name, **main.context_settings, **WIDE)
    lines = command.get_help(context).splitlines()
    shown = "\n".join(line.rstrip() for line in lines if "Show this message" not in line)
    shown = shown.removesuffix("Options:").rstrip()
    yield f"\n## {context.command_path}\n\n```text\n{shown}\n```\n"
    for each in sorted(getattr(command, "commands", ())):
        yield from helps(command.commands[each], each, context)


def test_the_command_reference_is_the_commands_own_help():
    page = ROOT / "docs/commands.md"
    wanted = page.read_text().partition("\n## ")[0] + "".join(helps(main))
    if IS_REWRITING:
        page.write_text(wanted)
    assert page.read_text() == wanted, "Run: make docs"


def printed(cli, block):
    lines = []
    for command in re.findall(r"(?m)^\$ causegraph (.*)$", block):
        said = cli(*shlex.split(command)).output.strip("\n").splitlines()
        passing = ("So far:", "Preparing the encoder", "Downloading")
        own = "\n".join(line.rstrip() for line in said if not line.startswith(passing))
        lines += [f"$ causegraph {command}", own.strip("\n")]
    return "\n".join(lines) + "\n"


def steady_words(text):
    return DECIMAL.sub("0", CORRECTION.sub("id", text)).replace("─", "").split()


@pytest.mark.slow
def test_each_command_prints_what_its_page_shows(new_library, cli, tmp_path, monkeypatch):
    """The pages are followed in order, on one library.

    They are written and checked in float32, because int8 can round a close call either way,
    depending on the machine.
    """
    monkeypatch.setattr("causegraph.models.networks.reading_precision", lambda *_: "float32")
    monkeypatch.chdir(tmp_path)
    for folder in "examples", "docs", "labels/held-out":
        shutil.copytree(ROOT / folder, folder)
    escaped = output._escaped
    monkeypatch.setattr(output, "_escaped", lambda text: escaped(text.replace(f"{tmp_path}/", "")))
    monkeypatch.setattr(output, "_PIPED_WIDTH", 116)
    blocks = 0

    def check(shown):
        nonlocal blocks
        blocks, real = blocks + 1, printed(cli, shown[1])
        if not IS_REWRITING:
            cure = "Run `make docs`. If the page stays the same, choose a clearer example."
            assert steady_words(shown[1]) == steady_words(real), f"{cure}\n{real}"
            ours, theirs = ([*map(float, DECIMAL.findall(text))] for text in (shown[1], real))
            assert ours == pytest.approx(theirs, abs=0.1, rel=0.1)
        return f"```console\n{real}```"

    for page in PAGES:
        fresh = SHOWN.sub(check, page.read_text())
        if IS_REWRITING:
            page.write_text(fresh)
    assert blocks > 15
    for program in re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text()):
        exec(program, {})


def test_the_library_has_every_call_that_its_page_lists():
    listed = set(re.findall(r"`(\w+)\(", (ROOT / "docs/python.md").read_text()))
    calls = {name for name in vars(Library) if not name.startswith("_")}
    assert {name for name in listed if name.islower()} == calls


def test_every_link_between_pages_leads_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
                slugs = [
                    re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
                ]
                assert anchor in slugs, (page.name, path, anchor)
