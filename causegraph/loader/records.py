"""JSON as documents, graphs and schemas."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, TypeVar

from pydantic import ValidationError

from causegraph.errors import InputError
from causegraph.graph import Document, Graph, Record
from causegraph.limits import NESTING
from causegraph.loader.corpora.resin import resin_schemas
from causegraph.loader.corpora.torquestra import torquestra_graphs
from causegraph.loader.grid import Table, folded
from causegraph.loader.tables import Columns
from causegraph.loader.text import check_prose
from causegraph.schema import Schema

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


def checked_document(fields: dict[str, Any]) -> Document:
    check_prose(fields["text"])
    return validated(Document, fields)


def _json(text: str, cure: str) -> Any:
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


def _object(line: str) -> dict[str, Any]:
    record = _json(line, "put one whole object on each line")
    if not isinstance(record, dict):
        raise InputError('not a JSON object; write each line as {"id": ..., "text": ...}')
    return record


def _fields(record: dict[str, Any]) -> dict[str, Any]:
    """Keys that mean nothing here are moved into the metadata."""
    fields = {key: value for key, value in record.items() if key in _GRAPH_KEYS}
    others = {key: value for key, value in record.items() if key not in _GRAPH_KEYS}
    if others and isinstance(metadata := fields.get("metadata") or {}, dict):
        fields["metadata"] = others | metadata
    return fields


def parse_document(
    line: str, origin: str, fallback_id: str | None, columns: Columns | None = None
) -> Document:
    record, columns = _object(line), columns or Columns()
    keys = {folded(key): key for key in record} | {key: key for key in record}

    def take(*names: str) -> list[Any]:
        held = (keys.get(name) or keys.get(folded(name)) for name in names)
        return [record.pop(key) for key in held if key in record]

    texts = [each for each in take(*columns.text or ["text"]) if isinstance(each, str)]
    if not (text := "\n\n".join(texts)).strip():
        raise InputError(
            'no text; give the document as a string under "text", '
            f"or give --text-column one of: {', '.join(dict.fromkeys(keys.values()))}"
        )
    for field, name in ("id", columns.id), ("date", columns.date), ("title", None):
        for value in take(name or field):
            record[field] = value
    fields = _fields(record) | {"text": text, "origin": origin}
    if fields.get("id") in (None, ""):
        fields["id"] = fallback_id or text_id(text)
    return checked_document(fields)


def json_table(text: str) -> Table:
    """A list of objects, one object, or an object that holds such a list."""
    parsed = _json(text, "if it has an object on each line, give it the extension .jsonl")
    if isinstance(parsed, dict):
        lists = [v for v in parsed.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        parsed = lists[0] if len(lists) == 1 and "text" not in parsed else [parsed]
    if not (isinstance(parsed, list) and parsed and all(isinstance(r, dict) for r in parsed)):
        raise InputError('not a list of objects; write it as [{"id": ..., "text": ...}, ...]')
    rows = [_own_metadata(row) | row for row in parsed]
    names = list(dict.fromkeys(key for row in rows for key in row))
    return Table(names, names, {n: [row.get(k) for k in names] for n, row in enumerate(rows, 1)})


def _own_metadata(row: dict[str, Any]) -> dict[str, Any]:
    return row.pop("metadata") if isinstance(row.get("metadata"), dict) else {}


def parse_graph(line: str, origin: str, _fallback_id: str | None) -> Graph | Schema:
    if (record := _object(line)).get("record") == "schema":
        return validated(Schema, {"source": origin} | record)
    fields = _fields(record)
    if "nodes" not in fields and "edges" not in fields and fields.get("text"):
        raise InputError("a text with no graph; use `causegraph ingest` to extract one")
    return validated(Graph, fields | {"origin": origin})


def parse_corpus(text: str, origin: str) -> Sequence[Graph | Schema]:
    """The graphs of a .json file in Torquestra's layout, or the schemas of one in RESIN-11's."""
    corpus = _json(text, "if it is a graph file, give it the extension .jsonl")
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
