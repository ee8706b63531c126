"""JSON as documents, graphs and schemas."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, TypeVar

from pydantic import ValidationError

from causegraph.errors import InputError
from causegraph.limits import NESTING
from causegraph.loader.corpora.resin import resin_schemas
from causegraph.loader.corpora.torquestra import torquestra_graphs
from causegraph.loader.dates import date_in_opening
from causegraph.loader.paths import STDIN
from causegraph.loader.text import check_prose, plain_headings
from causegraph.records.base import Record
from causegraph.records.graph import Document, Graph
from causegraph.records.schema import Schema

R = TypeVar("R", bound=Record)
_GRAPH_KEYS = {*Graph.model_fields, "record"} - {"origin"}
_TOO_DEEP = f"nested more than {NESTING} deep; flatten it"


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


def checked_document(fields: dict[str, Any], date_order: str | None = None) -> Document:
    """One with no date or no headings takes what its text shows."""
    check_prose(text := fields["text"])
    found: dict[str, Any] = {"headings": fields.get("headings", plain_headings(text))}
    if not fields.get("date") and (date := date_in_opening(text, date_order)):
        found |= {"date": date, "date_source": "text"}
    file = None if fields["origin"] == STDIN else fields["origin"]
    return validated(Document, fields | found | {"text_file": file})


def parse_json(text: str, cure: str) -> Any:
    try:
        parsed = json.loads(text)
    except ValueError as error:
        raise InputError(f"not JSON ({error}); {cure}") from error
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    level = [parsed]
    for _ in range(NESTING):
        if not (boxes := [each for each in level if isinstance(each, dict | list)]):
            return parsed
        level = [item for box in boxes for item in (box.values() if isinstance(box, dict) else box)]
    raise InputError(_TOO_DEEP)


def parse_object(line: str) -> dict[str, Any]:
    record = parse_json(line, "put one whole object on each line")
    if not isinstance(record, dict):
        raise InputError('not a JSON object; write each line as {"id": ..., "text": ...}')
    return record


def record_fields(record: dict[str, Any]) -> dict[str, Any]:
    """Keys that mean nothing here are moved into the metadata."""
    headings = record.get("headings")
    are_offsets = isinstance(headings, list) and all(
        isinstance(each, dict) and {"start", "end"} <= each.keys() for each in headings
    )
    is_dated = record.get("date") and isinstance(record.get("date_source"), str)
    has_our_form = {"headings": are_offsets, "date_source": is_dated}
    own = {key for key in _GRAPH_KEYS if has_our_form.get(key, True)}
    fields = {key: value for key, value in record.items() if key in own}
    others = {key: value for key, value in record.items() if key not in own}
    if others and isinstance(metadata := fields.get("metadata") or {}, dict):
        fields["metadata"] = others | metadata
    return fields


def parse_graph(line: str, origin: str, _fallback_id: str | None) -> Graph | Schema:
    if (record := parse_object(line)).get("record") == "schema":
        return validated(Schema, {"source": origin} | record)
    fields = record_fields(record)
    if "nodes" not in fields and "edges" not in fields and fields.get("text"):
        raise InputError("a text with no graph; use `causegraph ingest` to extract one")
    graph = validated(Graph, fields | {"origin": origin})
    graph.text_file = graph.text_file or graph.evident_file()
    return graph


def parse_corpus(text: str, origin: str) -> Sequence[Graph | Schema]:
    """The graphs of a .json file in Torquestra's layout, or the schemas of one in RESIN-11's."""
    corpus = parse_json(text, "if it is a graph file, give it the extension .jsonl")
    try:
        if isinstance(corpus, dict):
            return list(resin_schemas(corpus))
        return [graph.model_copy(update={"origin": origin}) for graph in torquestra_graphs(corpus)]
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{fault['input']!r:.60}: {fault['msg']}; correct that value") from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(
            f"not in Torquestra's layout or RESIN-11's ({error!r}); "
            "if it is a graph file, give it the extension .jsonl"
        ) from error
