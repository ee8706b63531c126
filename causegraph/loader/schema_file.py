"""Schemas as people write them: a TOML table each, with links as chains of arrows."""

import tomllib
from pathlib import Path

from pydantic import ConfigDict, Field

from causegraph.errors import InputError
from causegraph.loader.records import validated
from causegraph.records.arrows import parse_chain, relation_of
from causegraph.records.base import Record, Text
from causegraph.records.event_types import parents
from causegraph.records.schema import Schema, SchemaLink, Step


class _SchemaTable(Record):
    model_config = ConfigDict(extra="forbid")

    name: Text = ""
    description: Text = ""
    links: list[Text] = Field(min_length=1)
    steps: dict[Text, list[Text] | Text] = {}


def parse_schemas(text: str, source: str) -> list[Schema]:
    try:
        tables = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not TOML ({error}); correct that line") from error
    if not tables or not all(id and isinstance(table, dict) for id, table in tables.items()):
        raise InputError("not a file of schemas; start each with its id in brackets: [my-schema]")
    schemas = []
    for id, table in tables.items():
        try:
            schemas.append(_schema(id, validated(_SchemaTable, table), source))
        except InputError as error:
            raise InputError(f"[{id}]: {error}") from error
    return schemas


def _schema(id: str, table: _SchemaTable, source: str) -> Schema:
    links = []
    for terms, arrows in map(parse_chain, table.links):
        for cause, effect, sign in arrows:
            if not sign:
                raise InputError("an arrow has no relation; write -ENABLES-> or -BLOCKS->")
            links.append(
                SchemaLink(source=terms[cause], target=terms[effect], relation=relation_of(sign))
            )
    keys = dict.fromkeys(end for link in links for end in (link.source, link.target))
    for unused in table.steps.keys() - keys:
        raise InputError(f"no link has the step {unused!r}; check its spelling, or remove it")
    steps = []
    for key in keys:
        names = table.steps.get(key) or key
        label, *examples = [names] if isinstance(names, str) else names
        type = key if key in parents() else None
        steps.append(Step(id=key, label=label, examples=examples, type=type))
    fields = table.model_dump(include={"name", "description"})
    return Schema(id=id, **fields, source=source, nodes=steps, edges=links)


def starter_schemas() -> list[Schema]:
    return parse_schemas(Path(__file__).with_name("starter.toml").read_text("utf-8"), "starter")
