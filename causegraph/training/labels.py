"""The project's own labels, joined to the public texts that they point into."""

import hashlib
import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from causegraph.errors import InputError
from causegraph.records.graph import Graph
from causegraph.training.sources import read_source

_POSTMORTEM_PASSAGE = re.compile(r"^(postmortem-.+)-\d+$")


def _records(paths: list[Path]) -> Iterator[dict[str, Any]]:
    for path in paths:
        with path.open(encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def read_labels(labels: Path, data: Path, held_out: bool = False) -> Iterator[Graph]:
    """The training passages, or the held-out ones, with each's source document in `metadata`."""
    if not held_out:
        for record in _records([data / "real-prose/train.jsonl"]):
            document = _POSTMORTEM_PASSAGE.sub(r"\1", record["id"])
            yield Graph(**record, metadata={"document": document})
    source = cache(read_source)
    for kind in ["held-out"] if held_out else ["offsets", "written"]:
        for record in _records(sorted(labels.glob(f"{kind}/*.jsonl"))):
            if "text" in record:
                yield Graph(**record)
            else:
                yield _joined(record, source(record["source"], data)[record["document"]])


def _joined(record: dict[str, Any], document: str) -> Graph:
    text = document[record["start"] : record["end"]]
    if hashlib.sha256(text.encode()).hexdigest() != record["sha256"]:
        raise InputError(
            f"The text of {record['id']} is not the text that was labelled. "
            "Use the copies that labels/README.md lists."
        )
    for node in record["nodes"]:
        phrase = node["mentions"][0]["phrase"]
        node["label"] = text[phrase["start"] : phrase["end"]]
    return Graph(
        **record, text=text, metadata={"document": f"{record['source']}-{record['document']}"}
    )
