"""The project's own labels, joined to the public texts that they point into."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from causegraph.errors import InputError
from causegraph.loader.files import read_documents
from causegraph.records.graph import Document, Graph
from causegraph.records.graph_parts import Mention, Span
from causegraph.training.sources import POSTMORTEMS, read_source

Labelled = dict[str, Any]

_POSTMORTEM_PASSAGE = re.compile(r"^(postmortem-.+)-\d+$")
_HELD_OUT_SOURCE = "faa"
_WORD = re.compile(r"[^\W_]+")


def _records(paths: Iterable[Path]) -> Iterator[Labelled]:
    for path in sorted(paths):
        with path.open(encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def read_labels(labels: Path, data: Path, held_out: bool = False) -> Iterator[Graph]:
    """The training texts, or the held-out ones, with each's source document in `metadata`.

    A passage is left out if its whole report is labelled.
    """
    source = cache(read_source)
    added: dict[str, Labelled] = defaultdict(dict)
    for each in _records([*labels.glob("names/*.jsonl"), *labels.glob("actors/*.jsonl")]):
        added[each["id"]] |= each

    def graphs(*kinds: str) -> Iterator[Graph]:
        for record in _records(path for kind in kinds for path in labels.glob(f"{kind}/*.jsonl")):
            if "text" in record:
                yield Graph(**record)
            elif kinds == ("held-out",) or (record["source"] == _HELD_OUT_SOURCE) == held_out:
                graph = _joined(record, source(record["source"], data)[record["document"]], added)
                if record["source"] == "markdown":
                    [loaded] = read_documents([data / POSTMORTEMS / record["document"]])
                    graph = _moved(graph, loaded)
                yield graph

    if held_out:
        yield from chain(graphs("held-out"), graphs("reports"))
        return
    reports = list(graphs("reports"))
    whole = {graph.metadata["document"] for graph in reports}
    shared = (
        _named(record, record["text"], _POSTMORTEM_PASSAGE.sub(r"\1", record["id"]), added)
        for record in _records([data / "real-prose/train.jsonl"])
    )
    yield from reports
    for graph in *shared, *graphs("offsets", "passages", "written"):
        if graph.metadata.get("document") not in whole:
            yield graph


def _joined(record: Labelled, document: str, added: dict[str, Labelled]) -> Graph:
    text = document[record["start"] : record["end"]]
    if hashlib.sha256(text.encode()).hexdigest() != record["sha256"]:
        raise InputError(
            f"The text of {record['id']} is not the text that was labelled. "
            "Use the copies that labels/README.md lists."
        )
    return _named(record, text, f"{record['source']}-{record['document']}", added)


def _named(record: Labelled, text: str, document: str, added: dict[str, Labelled]) -> Graph:
    """A name is a list of offsets and joining words. A node with none takes its first phrase."""
    more = added.get(record["id"], {})
    for node in record["nodes"]:
        for part, span in more.get("actors", {}).get(node["id"], {}).items():
            node[part] = text[slice(*span)]
        phrase = node["mentions"][0]["phrase"]
        name = more.get("names", {}).get(node["id"]) or node.get("name")
        parts = name or [[phrase["start"], phrase["end"]]]
        words = (part if isinstance(part, str) else text[slice(*part)] for part in parts)
        node["label"] = " ".join(" ".join(words).split())
    return Graph.model_validate(record | {"text": text, "metadata": {"document": document}})


def _moved(graph: Graph, loaded: Document) -> Graph:
    """A graph of a file's markup, in the text that the loader makes of it.

    A mention that the loader leaves out, as it does one in a log, is dropped.
    """
    old, new = (list(_WORD.finditer(text)) for text in (graph.text, loaded.text))
    matcher = SequenceMatcher(None, [w[0] for w in old], [w[0] for w in new], autojunk=False)
    places = {
        old[ours + n].start(): new[theirs + n].span()
        for ours, theirs, size in matcher.get_matching_blocks()
        for n in range(size)
    }

    def moved(span: Span | None) -> Span | None:
        found = span and [places[at] for at in range(span.start, span.end) if at in places]
        return Span(start=found[0][0], end=found[-1][1]) if found else None

    for node in graph.nodes:
        node.label = re.sub(r"[`*]", "", node.label)
        node.mentions = [
            Mention(**dict(trigger), phrase=moved(mention.phrase))
            for mention in node.mentions
            if (trigger := moved(mention))
        ]
    nodes = {node.id: node for node in graph.nodes if node.mentions}
    edges = [edge for edge in graph.edges if {edge.source, edge.target} <= set(nodes)]
    text = {"text": loaded.text, "headings": loaded.headings}
    return graph.model_copy(update=text | {"nodes": list(nodes.values()), "edges": edges})
