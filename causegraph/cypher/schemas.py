"""Write and read schemas, and the matches that join documents to them."""

from collections.abc import Iterable, Sequence

from causegraph.cypher.connection import Row, Run
from causegraph.cypher.keys import checksum, uid
from causegraph.cypher.rows import whole_vectors
from causegraph.records.schema import Instance, Schema
from causegraph.records.signed_graph import SignedGraph


def _step(schema: str, key: str) -> str:
    return f"step:{checksum(schema, key)[:32]}"


def _schema_row(schema: Schema, signed: SignedGraph, abstracts: str | None) -> Row:
    steps = [
        step.model_dump(
            include={"kind", "type", "negated", "examples", "kinds", "role", "required"}
        )
        | {"uid": _step(schema.id, step.id), "id": f"{schema.id}/{step.id}", "key": step.id}
        | {"name": step.label, "position": position}
        for position, step in enumerate(schema.nodes)
    ]
    return {
        "properties": schema.model_dump(
            include={"id", "name", "description", "source", "cohesion", "family"}
        )
        | {"uid": uid("schema", schema.id), "own_topic": bool(schema.text_embedding)},
        "vectors": whole_vectors(signed),
        "abstracts": abstracts and uid("graph", abstracts),
        "steps": [
            {"properties": step, "embedding": vector}
            for step, vector in zip(steps, signed.vectors.tolist(), strict=True)
        ],
    }


def write_schemas(
    run: Run, made: Sequence[tuple[Schema, SignedGraph, str | None]], model: str
) -> None:
    """Each schema comes with its vectors, and the document that it is an abstraction of, if any.

    It takes the place of any schema with its id.
    """
    if not made:
        return
    schemas = [schema for schema, _, _ in made]
    uids = [uid("schema", schema.id) for schema in schemas]
    links = [
        {
            "cause": _step(schema.id, link.source),
            "effect": _step(schema.id, link.target),
            "relation": link.relation,
            "properties": {"position": position},
        }
        for schema in schemas
        for position, link in enumerate(schema.edges)
    ]
    run("delete_schemas", uids=uids)
    run("write_schemas", rows=[_schema_row(*each) for each in made], model=model)
    run("write_links", rows=links)
    _write_matches(run, [(schema.id, each) for schema in schemas for each in schema.instances])
    run("refresh_support", uids=uids)


def _write_matches(run: Run, matches: Iterable[tuple[str, Instance]]) -> None:
    rows = {
        (schema, instance.document): {
            "graph": uid("graph", instance.document),
            "schema": uid("schema", schema),
            "score": instance.score,
            "founder": instance.founder,
            "roles": {
                node: [_step(schema, step) for step in dict.fromkeys(steps)]
                for node, steps in instance.steps().items()
            },
        }
        for schema, instance in matches
    }
    run("write_matches", rows=list(rows.values()))


def replace_matches(
    run: Run, documents: Iterable[str], matches: Sequence[tuple[str, Instance]]
) -> None:
    """`matches`, each with its schema's id, take the place of those that the documents had."""
    uids = [uid("graph", id) for id in documents]
    run("shift_support", uids=uids, by=-1)
    run("delete_matches", uids=uids)
    _write_matches(run, matches)
    run("shift_support", uids=uids, by=1)


def steps_by_node(roles: Iterable[Sequence[str]]) -> dict[str, list[str]]:
    """From the pairs of a node and a step that a query gives."""
    steps: dict[str, list[str]] = {}
    for node, step in roles:
        steps.setdefault(node, []).append(step)
    return steps


def read_schemas(run: Run, ids: Iterable[str], instances: bool = True) -> list[Schema]:
    rows = run("schemas", uids=[uid("schema", id) for id in ids], instances=instances)
    for row in rows:
        row["instances"] = [
            Instance.of(
                each["document"], each["score"], steps_by_node(each["roles"]), each["founder"]
            )
            for each in row["instances"]
        ]
        for part in (*row["nodes"], *row["edges"]) if row["instances"] else ():
            part["share"] = round((part["support"] or 0) / len(row["instances"]), 3)
    return [Schema.model_validate(row) for row in rows]


def read_instances(run: Run, documents: Iterable[str]) -> dict[str, dict[str, Instance]]:
    """The stored matches of the documents that have any, by the ids of their schemas."""
    found: dict[str, dict[str, Instance]] = {}
    for row in run("schema_matches", uids=[uid("graph", id) for id in documents]):
        instance = Instance.of(row["document"], row["score"], steps_by_node(row["roles"]))
        found.setdefault(row["document"], {})[row["id"]] = instance
    return found
