"""A command imports only what it needs."""

import subprocess
import sys

import pytest
from helpers import EXAMPLES

import causegraph
from causegraph import Document
from causegraph.cli import main
from causegraph.commands.catalogue import SUMMARIES

pytestmark = pytest.mark.slow


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "causegraph", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}


def test_help_questions_and_unchanged_files_import_nothing_heavy(library, extractor):
    library.ingest(
        [EXAMPLES / "bank-run.md", Document(id="k", text="Rain fell.")], extractor=extractor
    )
    heavy = {
        "torch",
        "scipy",
        "networkx",
        "transformers",
        "sentence_transformers",
        "sklearn",
        "ray",
    }
    assert not imported_by("--help") & {"neo4j", "numpy", "pydantic", "rich", *heavy}
    assert not (imported_by("train", "--help") | imported_by("evaluate", "--help")) & heavy
    assert not imported_by("ingest", EXAMPLES / "bank-run.md") & {"onnxruntime", *heavy}
    new = imported_by("ingest", EXAMPLES / "levee-breach-flood.txt", "--device", "cpu")
    assert new & heavy == {"networkx"}
    assert imported_by("why", "rain") & {"onnxruntime", *heavy} == {"onnxruntime"}


def test_the_catalogue_lists_every_command_and_the_package_every_name():
    for module, names in SUMMARIES.items():
        listed = {main.commands[name] for name in names}
        assert listed == set(sys.modules[f"causegraph.commands.{module}"].COMMANDS)
    assert all(getattr(causegraph, name).__name__ == name for name in causegraph.__all__)
    with pytest.raises(AttributeError):
        causegraph.nothing  # noqa: B018
