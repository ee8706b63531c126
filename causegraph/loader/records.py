"""One line of JSON Lines as a document or a graph."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, TypeVar

from pydantic import ValidationError

from causegraph.errors import InputError
from causegraph.graph import Document, Graph, Record
from causegraph.loader.corpora.resin import resin_schemas
from causegraph.loader.corpora.torquestra import torquestra_graphs
from causegraph.schema import Schema

R = TypeVar("R", bound=Record)
_GRAPH_KEYS = {*Graph.model_fields, "record"} - {"origin"}


def text_id(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def validated(kind: type[R], fields: dict[str, Any]) -> R:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        message = fault["msg"].removeprefix("Value error, ")
        raise InputError(f"{place}: {message}" if place else message) from error


def _fields(line: str) -> dict[str, Any]:
    """The line's object, with keys that mean nothing here moved into its metadata."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not JSON ({error}); put one whole object on each line") from error
    if not isinstance(record, dict):
        raise InputError('not a JSON object; write each line as {"id": ..., "text": ...}')
    if record.get("record") == "schema":
        return record
    fields = {key: value for key, value in record.items() if key in _GRAPH_KEYS}
    others = {key: value for key, value in record.items() if key not in _GRAPH_KEYS}
    if others and isinstance(metadata := fields.get("metadata") or {}, dict):
        fields["metadata"] = others | metadata
    return fields


def parse_document(line: str, origin: str, fallback_id: str | None) -> Document:
    fields = _fields(line)
    text = fields.get("text")
    if not isinstance(text, str) or not text.strip():
        raise InputError('no text; give the document as a string under "text"')
    if fields.get("id") in (None, ""):
        fields["id"] = fallback_id or text_id(text)
    return validated(Document, fields | {"origin": origin})


def parse_graph(line: str, origin: str, _fallback_id: str | None) -> Graph | Schema:
    fields = _fields(line)
    if fields.get("record") == "schema":
        return validated(Schema, {"source": origin} | fields)
    if "nodes" not in fields and "edges" not in fields and fields.get("text"):
        raise InputError("a text with no graph; use `causegraph ingest` to extract one")
    return validated(Graph, fields | {"origin": origin})


def parse_corpus(data: bytes, origin: str) -> Sequence[Graph | Schema]:
    """The graphs of a .json file in Torquestra's layout, or the schemas of one in RESIN-11's."""
    try:
        corpus = json.loads(data)
        if isinstance(corpus, dict):
            return list(resin_schemas(corpus))
        return [graph.model_copy(update={"origin": origin}) for graph in torquestra_graphs(corpus)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            "not in Torquestra's layout or RESIN-11's; "
            "if it is a graph file, give it the extension .jsonl"
        ) from error
