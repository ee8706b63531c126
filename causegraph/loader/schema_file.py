"""Schemas as people write them: a TOML table each, with links as chains of arrows."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

import tomli_w
from pydantic import ConfigDict

from causegraph.errors import InputError
from causegraph.loader.records import validated
from causegraph.records.arrows import parse_chain, relation_of
from causegraph.records.base import Record, Text
from causegraph.records.event_types import parents
from causegraph.records.graph_parts import Role
from causegraph.records.schema import Schema, SchemaLink, Step


class _SchemaTable(Record):
    model_config = ConfigDict(extra="forbid")

    name: Text = ""
    description: Text = ""
    links: list[Text] = []
    steps: dict[Text, list[Text] | Text] = {}
    kinds: dict[Text, list[Text] | Text] = {}
    roles: dict[Text, Role] = {}
    requires: list[Text] = []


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
    keys = dict.fromkeys([*(end for e in links for end in (e.source, e.target)), *table.roles])
    if not keys:
        raise InputError('it has no links; add some, as in links = ["rain -ENABLES-> flood"]')
    for unused in sorted({*table.steps, *table.kinds, *table.requires} - keys.keys()):
        raise InputError(
            f"no link has the step {unused!r}; check its spelling, give it a role, or remove it"
        )
    steps = []
    for key in keys:
        label, *examples = _listed(table.steps.get(key) or key)
        steps.append(
            Step(
                id=key,
                label=label,
                examples=examples,
                type=key if key in parents() else None,
                kinds=_listed(table.kinds.get(key, [])),
                role=table.roles.get(key),
                required=key in table.requires,
            )
        )
    fields = table.model_dump(include={"name", "description"})
    return Schema(id=id, **fields, source=source, nodes=steps, edges=links)


def _listed(given: list[str] | str) -> list[str]:
    return [given] if isinstance(given, str) else given


def schemas_text(schemas: Iterable[Schema]) -> str:
    """What `parse_schemas` reads. It has no counts, documents or vectors."""
    return tomli_w.dumps({schema.id: _table(schema) for schema in schemas})


def _table(schema: Schema) -> dict[str, object]:
    linked = {end for link in schema.edges for end in (link.source, link.target)}
    keys = _terms(step.id for step in schema.nodes)
    steps = {keys[step.id]: step for step in schema.nodes}
    return _SchemaTable(
        name=schema.name,
        description=schema.description,
        links=[f"{keys[e.source]} -{e.relation}-> {keys[e.target]}" for e in schema.edges],
        steps={key: [step.label, *step.examples] for key, step in steps.items()},
        kinds={key: [*step.kinds] for key, step in steps.items() if step.kinds},
        roles={k: s.role or "step" for k, s in steps.items() if s.role or s.id not in linked},
        requires=[key for key, step in steps.items() if step.required],
    ).model_dump(exclude_defaults=True)


def _terms(ids: Iterable[str]) -> dict[str, str]:
    """An id that would not read as one term of a chain gives way to a number."""
    is_plain = re.compile(r"[^<>\s](?:[^<>]*[^<>\s])?").fullmatch
    return {id: id if is_plain(id) else f"step {at}" for at, id in enumerate(ids, 1)}


def starter_schemas() -> list[Schema]:
    return parse_schemas(Path(__file__).with_name("starter.toml").read_text("utf-8"), "starter")
