"""The project's own labels, joined to the public texts that they point into."""

import hashlib
import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from causegraph.errors import InputError
from causegraph.graph import Graph
from causegraph.training.sources import read_source

_POSTMORTEM_PASSAGE = re.compile(r"^(postmortem-.+)-\d+$")


def _records(paths: list[Path]) -> Iterator[dict[str, Any]]:
    for path in paths:
        with path.open(encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def read_labels(labels: Path, data: Path) -> Iterator[Graph]:
    """Every training passage as a graph, with its source document's name in `metadata`."""
    source = cache(read_source)
    for record in _records([data / "real-prose/train.jsonl"]):
        yield Graph(**record, metadata={"document": _POSTMORTEM_PASSAGE.sub(r"\1", record["id"])})
    for record in _records(sorted(labels.glob("offsets/*.jsonl"))):
        text = source(record["source"], data)[record["document"]][record["start"] : record["end"]]
        if hashlib.sha256(text.encode()).hexdigest() != record["sha256"]:
            raise InputError(
                f"The text of {record['id']} in {data} is not the text that was labelled. "
                "Use the copies that labels/README.md lists."
            )
        for node in record["nodes"]:
            phrase = node["mentions"][0]["phrase"]
            node["label"] = text[phrase["start"] : phrase["end"]]
        document = f"{record['source']}-{record['document']}"
        yield Graph(**record, text=text, metadata={"document": document})
    for record in _records(sorted(labels.glob("written/*.jsonl"))):
        yield Graph(**record)
